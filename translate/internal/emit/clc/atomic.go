package clc

import (
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// For each atomic operation: OpenCL's name, and the new value of an item's own variable.
var atomicForms = map[int64][2]string{
	ir.AtomicSwap: {"xchg", "v"}, ir.AtomicAdd: {"add", "($0)(($1)old + ($1)v)"}, ir.AtomicAnd: {"and", "old & v"},
	ir.AtomicOr: {"or", "old | v"}, ir.AtomicXor: {"xor", "old ^ v"}, ir.AtomicMin: {"min", "min(old, v)"},
	ir.AtomicMax: {"max", "max(old, v)"}, ir.AtomicCompareAndSwap: {"cmpxchg", "old == expected ? v : old"},
}

func (p *printer) atomic(v *ir.Value) string {
	t := v.Moved()
	return p.among(v.Args[0], v.Pos, func(o *ir.Object) string {
		m, op, operands := p.memoryAt(v.Args[0], o), v.Int, p.operands(v.Args[2:])
		pointer := p.pointer(m, v.Args[1], t)
		if op == ir.AtomicLoad {
			if m.space != "global " && m.space != "local " { // it is not written, unless through another argument
				return p.dereference(m, pointer, t, p.mayChange(o))
			}
			op, operands = ir.AtomicAdd, []string{"0"}
		}
		for i, x := range operands {
			operands[i] = "(" + p.ctype(t) + ")" + x
		}
		function := p.atomicFunction
		if m.space == "" || t.Size() == 8 && o.Space == ir.Heap && !slices.ContainsFunc(v.Args[0].Targets, isResult) {
			function = p.ownAtomic
		}
		call := function(v, op, t, strings.TrimSpace(m.space)) + "(" + pointer + ", " + strings.Join(operands, ", ") + ")"
		if op == ir.AtomicCompareAndSwap {
			return call + " == " + operands[0]
		}
		return call
	})
}

func isResult(o *ir.Object) bool { return o.IsResult }

// ownAtomic returns the function for an operation on memory that no other item sees.
func (p *printer) ownAtomic(_ *ir.Value, op int64, t ir.Type, space string) string {
	form, ctype := atomicForms[op], p.ctype(t)
	name, params, pointer := "go_"+form[0]+"_private_"+ctype, "$0 v", p.aliased(ctype)+"*"
	if space != "" {
		name, pointer = "go_"+form[0]+"_own_"+ctype, space+" "+pointer
	}
	if op == ir.AtomicCompareAndSwap {
		params = "$0 expected, $0 v"
	}
	if t.IsFloat() {
		form[1] = p.floatUpdate(op, t)
	}
	return p.use(name, expand("$0 $2($3 p, "+params+") { $0 old = *p; *p = "+form[1]+"; return old; }\n", ctype, ctypes[t.Unsigned()], name, pointer))
}

// atomicFunction returns the function for an operation on shared memory, which is all or part of v.
func (p *printer) atomicFunction(v *ir.Value, op int64, t ir.Type, space string) string {
	switch {
	case t.IsFloat():
		return p.floatAtomic(v, op, t, space)
	case t.Size() == 8:
		return p.wideAtomic(v, op, p.ctype(t), space)
	}
	return "atomic_" + atomicForms[op][0]
}

var floatUpdates = map[int64]ir.Op{ir.AtomicAdd: ir.Add, ir.AtomicMin: ir.Min, ir.AtomicMax: ir.Max}

// floatUpdate returns the new value of a float, from the variables old and v.
func (p *printer) floatUpdate(op int64, t ir.Type) string {
	return p.floatArithmetic(floatUpdates[op], t, "old", "v")
}

func (p *printer) floatAtomic(v *ir.Value, op int64, t ir.Type, space string) string {
	add, swap := p.atomicFunction(v, ir.AtomicAdd, t.Unsigned(), space), p.atomicFunction(v, ir.AtomicCompareAndSwap, t.Unsigned(), space)
	name, next, native := "go_"+atomicForms[op][0]+"_"+space+"_"+p.ctype(t), p.floatUpdate(op, t), ""
	if t == ir.F64 {
		p.noteSoftware(v, format.Float64)
	}
	if op == ir.AtomicAdd && space == "global" && t == ir.F32 {
		native = `#ifdef __NV_CL_C_VERSION
	// This instruction flushes subnormals, which cannot matter beside so large a v.
	if (fabs(v) >= 0x1p-100f) {
		float old;
		asm volatile("atom.global.add.f32 %0, [%1], %2;" : "=f"(old) : "l"(p), "f"(v) : "memory");
		return old;
	}
#endif
`
	}
	return p.use(name, expand(`// OpenCL 1.2 has atomic arithmetic only for integers.
$0 $1($2 $0* p, $0 v)
{
`+native+`	volatile $2 $3* word = (volatile $2 $3*)p;
	$3 seen = $4(word, ($3)0), expected;
	do {
		expected = seen;
		$0 old = as_$0(expected);
		$3 next = as_$3(`+next+`);
		if (next == expected) break;
		seen = $5(word, expected, next);
	} while (seen != expected);
	return as_$0(seen);
}
`, p.ctype(t), name, space, ctypes[t.Unsigned()], add, swap))
}
