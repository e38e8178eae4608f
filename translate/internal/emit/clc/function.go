package clc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// PrintFunction adds a section with a plain C function, for package software. The kernel's numbers are its parameters,
// and what the kernel stores through its one pointer is its result. Its float32 quotients and roots are estimates.
func (k *Kernel) PrintFunction(v *Variant) {
	v.Entry, k.FastMath = k.Symbol, true
	p := k.newPrinter(v)
	p.library, p.hidden, p.zeros, p.rotations = true, nil, nil, nil // operands are hidden only from NVIDIA, which lacks nothing
	var inputs []*ir.Value
	v.Func.MapLeaves(func(leaf *ir.Value) *ir.Value {
		if leaf.Op == ir.Input {
			inputs = append(inputs, leaf)
		}
		return leaf
	})
	slices.SortFunc(inputs, func(a, b *ir.Value) int { return cmp.Compare(v.Func.Inputs[a.Int].Offset, v.Func.Inputs[b.Int].Offset) })
	p.operands(inputs)
	params, result := slices.Clone(p.params), ir.Void
	for o, m := range p.memories {
		if o.Space == ir.Global {
			m.name, result = "result", m.elem
		}
	}
	p.blocks(p.routines())
	p.declareMemory()
	if len(p.params) > len(params) {
		panic("the function needs more than its operands: " + strings.Join(p.params, ", "))
	}
	head := fmt.Sprintf("%s %s(%s)", p.ctype(result), v.Entry, strings.Join(params, ", "))
	if slices.Contains(p.helpers, "d_mul") { // so that a kernel has one copy of each long formula
		head = "__attribute__((noinline)) " + head
	}
	routines, starts := p.context()
	lines := slices.Concat(p.prologue, starts, []string{p.storedType(result) + " result[1];"})
	code := fmt.Sprintf("%s%s\n{\n\t%s\n%sdone:\n\treturn result[0];\n}\n", routines, head, strings.Join(lines, "\n\t"), &p.body)
	k.Sections = append(k.Sections, format.Section{Name: v.Entry, Uses: p.helpers, Code: code})
}
