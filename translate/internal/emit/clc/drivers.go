package clc

import (
	"fmt"

	"github.com/gokernel/gokernel/translate/internal/emit/quirk"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// This file prints what goes through a workaround of package quirk.

// include makes the variant depend on a helper, and returns its name.
func (p *printer) include(h quirk.Helper) string {
	var uses []string
	for _, u := range h.Uses {
		uses = append(uses, p.include(u))
	}
	p.reads[h.Name] = h.Reads
	return p.use(h.Name, h.Code, uses...)
}

func (p *printer) cast(to ir.Type, operand string) string {
	if to.IsInt() && to.Size() < 4 {
		return p.include(quirk.Narrow(p.ctype(to))) + "(" + operand + ")"
	}
	return fmt.Sprintf("(%s)%s", p.ctype(to), operand)
}

func (p *printer) barrier(v *ir.Value) {
	if v.Op == ir.Rejoin {
		p.printf("$0;", p.include(quirk.Rejoin))
		return
	}
	p.printf("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);")
	if p.gaps[v] {
		p.printf("$0;", p.include(quirk.Gap))
	}
}

func (p *printer) fence(v *ir.Value) {
	if v.Int == ir.FenceDevice {
		p.printf("$0;", p.include(quirk.DeviceFence))
	} else {
		p.printf("mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);")
	}
}

// compared returns x as an operand of v, and hides it if it is the zero of a clamp.
func (p *printer) compared(v, x *ir.Value) string {
	if p.clamps[quirk.Operand{Of: v, Value: x}] {
		return p.unknown(x.Type, p.expression(x))
	}
	return p.expression(x)
}

// opaque returns x, an operand of a comparison, behind an optimisation barrier.
func (p *printer) opaque(comparison, x *ir.Value) string {
	t, text := x.Type, p.compared(comparison, x)
	if quirk.BoundsMagnitude(comparison) {
		return "as_float(" + p.include(quirk.UnknownCounter("int", p.launch())) + "(as_int(" + text + ")))"
	}
	if t.IsFloat() {
		return p.include(quirk.Opaque(p.ctype(t))) + "(" + text + ")"
	}
	if t.Size() < 4 {
		t = ir.I32 // as C would promote it
	}
	return p.include(quirk.UnknownCounter(p.ctype(t), p.launch())) + "(" + text + ")"
}

// choice returns x as an argument of a phi or a select. That is what plain gives, unless x is a zero to hide.
func (p *printer) choice(of, x *ir.Value, plain func(*ir.Value) string) string {
	if !p.zeros[quirk.Operand{Of: of, Value: x}] {
		return plain(x)
	}
	zero, ctype := p.include(quirk.UnknownZero(p.launch())), p.ctype(x.Type)
	if x.Type.IsFloat() {
		return "as_" + ctype + "(" + zero + "(ulong))"
	}
	return zero + "(" + ctype + ")"
}

// unknown returns a float that the driver cannot find to be a constant.
func (p *printer) unknown(t ir.Type, operand string) string {
	if p.library { // its float32s are never out of range
		return operand
	}
	return p.include(quirk.Unknown(p.ctype(t), ctypes[t.Unsigned()], p.launch())) + "(" + operand + ")"
}

// ownCopy returns the qualifier of a variable that is assigned in several places.
func (p *printer) ownCopy() string {
	if !p.resumes {
		return ""
	}
	return p.include(quirk.OwnCopy) + " "
}

// definition returns the expression that v's variable is set to.
func (p *printer) definition(v *ir.Value) string {
	if !p.longSums[v] {
		return p.compute(v)
	}
	return p.include(quirk.HideSum(p.ctype(v.Type))) + "(" + p.compute(v) + ")"
}

// condition returns the condition of a branch or a check.
func (p *printer) condition(c *ir.Value) string {
	if !p.countable[c] {
		return p.expression(c)
	}
	return p.include(quirk.Uncounted) + "(" + p.expression(c) + ")"
}

// negation returns the opposite of condition.
func (p *printer) negation(c *ir.Value) string {
	if !p.countable[c] {
		return "!" + p.operand(c)
	}
	return "!" + p.condition(c)
}
