package clc

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/software"
	"github.com/gokernel/gokernel/translate/internal/emit/quirk"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// This file prints what not every device has. Each operation goes through a name that the generated file defines as the
// hardware's, and that package software defines for the other devices. There a float64 is a ulong, so C's own operators
// and casts must never meet one.

const float64Code = `#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double f64;
#define as_f64(x) as_double(x)
#define F64(x) (x)
`

// replaceable returns a name that software may define otherwise. The helpers that its definition uses go with it.
func (p *printer) replaceable(name, definition string, helpers ...quirk.Helper) string {
	p.need(software.NeedOf(name))
	direct := slices.Clone(p.helpers)
	var uses []string
	for _, h := range helpers {
		uses = append(uses, p.include(h))
	}
	p.helpers = direct
	return p.use(name, "#define "+name+definition+"\n", uses...)
}

// macro returns a call of a replaceable name, which stands for a template in $0, $1 and $2.
func (p *printer) macro(name, template string, args ...string) string {
	params := strings.Join([]string{"a", "b", "c"}[:len(args)], ", ")
	return p.replaceable(name, "("+params+") ("+expand(template, "(a)", "(b)", "(c)")+")") + "(" + strings.Join(args, ", ") + ")"
}

// optional returns the expression for an operation on float64s, or for an exact one on float32s. Otherwise it returns "".
func (p *printer) optional(v *ir.Value) string {
	wide := v.Type == ir.F64 || slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return a.Type == ir.F64 })
	switch {
	case !wide && (v.Op == ir.Div && v.Type == ir.F32 || v.IsSingleRoot() || v.Aux == ir.InverseRoot) && !p.FastMath:
		p.noteSoftware(v, format.ExactDivision)
		return p.exactSingle(v)
	case !wide || v.Op < ir.Add || v.Op > ir.Builtin || v.Op == ir.Select || v.Op == ir.Bitcast:
		return ""
	}
	p.ctype(ir.F64)
	if v.Op == ir.Builtin {
		return p.wideBuiltin(v)
	}
	p.noteSoftware(v, format.Float64)
	if v.Op == ir.Convert {
		return p.wideConversion(v.Type, v.Args[0])
	}
	var args []string
	for _, a := range v.Args {
		text := p.compared(v, a)
		if p.hidden[quirk.Operand{Of: v, Value: a}] {
			barrier := quirk.Opaque("double")
			text = p.replaceable("d_opaque", " "+barrier.Name, barrier) + "(" + text + ")"
		}
		args = append(args, text)
	}
	return p.floatArithmetic(v.Op, ir.F64, args...)
}

func (p *printer) exactSingle(v *ir.Value) string {
	switch x := p.expression(v.Args[0]); {
	case v.Op == ir.Div:
		return p.exactQuotient(x, p.expression(v.Args[1]))
	case v.Aux == ir.InverseRoot:
		return p.inverseRoot(x)
	default:
		return p.exactRoot(x)
	}
}

func (p *printer) exactQuotient(x, y string) string { return p.macro("f_div", "$0 / $1", x, y) }
func (p *printer) exactRoot(x string) string        { return p.macro("f_sqrt", "sqrt($0)", x) }

func (p *printer) wideConversion(to ir.Type, x *ir.Value) string {
	promoted := func(t ir.Type) string {
		if t.Size() < 4 {
			return "int"
		}
		return ctypes[t]
	}
	switch t := promoted(to); {
	case to == ir.F64:
		return p.macro("d_from"+promoted(x.Type), "(double)$0", p.expression(x))
	case to == ir.F32:
		return p.macro("d_tofloat", "(float)$0", p.expression(x))
	case to.Size() < 4:
		return fmt.Sprintf("convert_%s_sat(%s)", ctypes[to], p.wideConversion(ir.I32, x))
	default:
		return p.macro("d_to"+t, "convert_"+t+"_sat($0)", p.unknown(ir.F64, p.expression(x)))
	}
}

// plainCall matches a built-in that is applied to its operands as they are.
var plainCall = regexp.MustCompile(`^(\w+)\(\$0(, \$1(, \$2)?)?\)$`)

// longForms are the software's names for the rows of package mapping that are more than one call.
var longForms = map[string]string{"Max": "greater", "Min": "lesser", "Pow": "power"}

func (p *printer) wideBuiltin(v *ir.Value) string {
	f, _ := v.Aux.(*ir.Function)
	template, name := strings.ReplaceAll(f.C, "(double)", ""), "d_"+longForms[f.Name]
	if m := plainCall.FindStringSubmatch(template); m != nil && f.Name != "min" && f.Name != "max" { // OpenCL's are not Go's
		name = "d_" + m[1]
	}
	mixed := v.Type != ir.F64 || slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return a.Type != ir.F64 })
	if mixed || !p.library && !software.Has(name) {
		p.noteHardware(v, format.Use{Need: format.Float64, What: "the built-in " + f.Name + " on float64", Instead: "float32, or its Go body"})
		return ""
	}
	p.noteSoftware(v, format.Float64)
	return p.macro(name, template, p.builtinOperands(v)...)
}

// A Halving says how a device without 64-bit atomics applies one. The zero value says that it cannot.
type Halving uint8

// The ways.
const (
	Halved  Halving = iota + 1 // to each half in turn
	Checked                    // likewise, but the item faults if it changes the upper half, which others are reading
)

var wideAtomics = quirk.Helper{Name: "go_atomics64", Code: `#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
`}

var atomicWords = map[int64]string{ir.AtomicSwap: "store or swap", ir.AtomicCompareAndSwap: "compare-and-swap"}

// wideAtomic returns the function for a 64-bit operation on integers that items share, which is all or part of v.
func (p *printer) wideAtomic(v *ir.Value, op int64, ctype, space string) string {
	verb := atomicForms[op][0]
	function, helpers := "atom_"+verb, []quirk.Helper{wideAtomics}
	if space == "local" && op != ir.AtomicCompareAndSwap {
		h := quirk.WideLocalAtomic(verb, ctype)
		function, helpers = h.Name, append(helpers, h)
	}
	if p.v.Halves[v] != 0 {
		p.noteSoftware(v, format.Atomics64)
		return p.replaceable("w_"+verb+"_"+space+"_"+ctype, " "+function, helpers...)
	}
	what := "a 64-bit atomic " + atomicForms[v.Int][0]
	switch {
	case v.Type.IsFloat():
		what = "an atomic " + atomicForms[v.Int][0] + " of float64s"
	case atomicWords[op] != "":
		what = "a 64-bit atomic " + atomicWords[op]
	case op <= ir.AtomicXor:
		what += " on a word that other items read or change in another way"
	}
	p.noteHardware(v, format.Use{Need: format.Atomics64, What: what, Instead: "32 bits"})
	for _, h := range helpers {
		p.include(h)
	}
	return function
}

var carried = &ir.Site{Parts: []format.Part{{
	Text: "a 64-bit atomic add changed the upper half of a word that items read, which a device without 64-bit atomics cannot do; " +
		"use 32 bits, leave the results unused, or open the queue with runtime.Fallback",
}}}

// checkCarry follows an add that is [Checked]. With 64-bit atomics it comes to nothing.
func (p *printer) checkCarry(v *ir.Value) {
	p.noteHardware(v, format.Use{Need: format.Atomics64, What: "a 64-bit atomic add to a word that items read", Instead: "32 bits", Checked: true})
	faults := p.faults
	p.printf("if ($0($1, $2)) (void)$3;", p.replaceable("w_carries", "(old, v) false"), p.name(v), p.expression(v.Args[2]), p.noteFault(v.Pos, carried))
	p.faults, p.carries = faults, true
}
