package quirk

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// NVIDIA's assembler clears a 64-bit register with an instruction that takes 12 cycles. If a write under a predicate comes
// next, it waits only for that. So where the predicate is false, a prompt read finds the register's old bits.
//
//	x = 0                        CS2R R6, SRZ
//	if c { x = int64(a) * 3 }    @P0 IMAD.WIDE R6, R14, 3, RZ
//	y = x + b                    IADD3 R14, R25, R6            // 5 cycles after the first

// HiddenZeros returns the 64-bit zeros that a phi or a select may choose, which must be an [UnknownZero]. A counter keeps
// its start, so that its loop can be unrolled. A zero that stands in for a load stays too: reads wait for loads in another
// way, and hiding it slows a sort by a tenth.
func HiddenZeros(f *ir.Func) map[Operand]bool {
	flow, hidden := f.Flow(), map[Operand]bool{}
	for v := range f.Values() {
		if v.Op != ir.Phi && v.Op != ir.Select || v.Type.Size() != 8 || isCounter(flow, v) ||
			!slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return a.Type == v.Type && isWork(a) }) {
			continue
		}
		for _, a := range v.Args {
			if a.Op == ir.Const && a.Type == v.Type && a.Int == 0 {
				hidden[Operand{v, a}] = true
			}
		}
	}
	return hidden
}

// isWork reports whether v is anything but a zero or a load from global memory.
func isWork(v *ir.Value) bool {
	if v.Op == ir.Load {
		return slices.ContainsFunc(v.Args[0].Targets, func(o *ir.Object) bool { return o.Space != ir.Global })
	}
	return v.Op != ir.Const || v.Int != 0
}

func isCounter(flow *ir.Flow, v *ir.Value) bool {
	l := flow.Loop(v.Block)
	if l == nil || v.Op != ir.Phi {
		return false
	}
	trend := loops.TrendOf(flow, l, v)
	return trend == loops.Rising || trend == loops.Falling
}
