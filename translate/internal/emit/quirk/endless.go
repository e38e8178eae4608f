package quirk

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// LLVM copies a loop for each outcome of a condition that the loop does not change, and one copy may have no way out:
//
//	for i < n { if ready { i++ } }
//
// PoCL then takes every later barrier for one that a group may skip, and sends the whole group the way of its first item,
// even if no item ever enters that copy. So in a kernel with barriers, a loop that might be found endless has an exit
// that cannot be folded.

// Endable is a macro that gives a condition back.
var Endable = helper("go_endable", `// PoCL gets later barriers wrong if it finds a path on which a loop never ends. This it cannot see through.
#ifdef POCL_DEVICE_ADDRESS_BITS
bool $name(bool c) { volatile bool kept = c; return kept; }
#else
#define $name(c) (c)
#endif
`)

// EndableBranches returns the blocks whose condition must be [Endable]. LLVM never copies a loop that holds a barrier.
func EndableBranches(f *ir.Func) map[*ir.Block]bool {
	if !f.Has(ir.Barrier) {
		return nil
	}
	flow, hidden := f.Flow(), map[*ir.Block]bool{}
	for _, l := range flow.Loops {
		if loops.Has(l, func(v *ir.Value) bool { return v.Op == ir.Barrier }) {
			continue
		}
		switch exits := regularExits(flow, l); {
		case slices.ContainsFunc(exits, func(b *ir.Block) bool { return sureExit(f, flow, l, b) }):
		case len(exits) > 0:
			hidden[exits[0]] = true
		default: // each exit lies behind another branch
			for _, b := range l.Blocks {
				hidden[b] = b.Cond != nil
			}
		}
	}
	return hidden
}

// regularExits returns the blocks that may leave l, and that every iteration passes.
func regularExits(flow *ir.Flow, l *ir.Loop) []*ir.Block {
	return slices.DeleteFunc(slices.Clone(l.Blocks), func(b *ir.Block) bool {
		return !flow.Leaves(l, b) ||
			slices.ContainsFunc(l.Head.Preds, func(p *ir.Block) bool { return flow.Contains(l, p) && !flow.Dominates(b, p) })
	})
}

// sureExit reports whether b leaves l once a counter has reached a bound that it cannot pass by wrapping.
func sureExit(f *ir.Func, flow *ir.Flow, l *ir.Loop, b *ir.Block) bool {
	if !ordersIntegers(b.Cond) {
		return false
	}
	low, high := b.Cond.Args[0], b.Cond.Args[1] // while the loop goes on
	if flow.Contains(l, b.Succs[1]) {
		low, high = high, low
	}
	switch x, y := pace(f, flow, l, low), pace(f, flow, l, high); {
	case x == loops.Rising && y == loops.Constant:
		return !mayBeHuge(high, map[*ir.Value]bool{})
	case x == loops.Constant && y == loops.Falling:
		return low.Type.IsSigned() && !mayBeHuge(low, map[*ir.Value]bool{})
	}
	return false
}

// pace is the trend of a counter of at least 32 bits, whose step may also be one of the launch's sizes.
func pace(f *ir.Func, flow *ir.Flow, l *ir.Loop, v *ir.Value) loops.Trend {
	trend := loops.TrendOf(flow, l, v)
	switch {
	case trend == loops.Constant:
		return trend
	case v.Type.Size() < 4:
		return loops.Unknown
	case v.Op == ir.Convert && v.Args[0].Type.IsInt():
		return pace(f, flow, l, v.Args[0])
	case v.Op == ir.Add:
		return pace(f, flow, l, v.Args[0]).Plus(pace(f, flow, l, v.Args[1]))
	case v.Op != ir.Phi || v.Block != l.Head:
		return loops.Unknown
	}
	if _, latch := loops.Edges(flow, l); latch != nil {
		next := v.Args[l.Head.PredIndex(latch)]
		if i := slices.Index(next.Args, v); next.Op == ir.Add && i >= 0 && isSize(f, next.Args[1-i]) {
			return loops.Rising
		}
	}
	return trend
}

// isSize reports whether v is a multiple of the size of the group or of the range, which is never zero.
func isSize(f *ir.Func, v *ir.Value) bool {
	if v.Op == ir.Convert && v.Type.Size() >= 4 || v.Op == ir.Mul && v.Args[1].Op == ir.Const && v.Args[1].Int > 0 {
		return isSize(f, v.Args[0])
	}
	return v.Op == ir.Input && (f.Inputs[v.Int].Kind == format.GroupSize || f.Inputs[v.Int].Kind == format.GridSize)
}

// mayBeHuge reports whether v is, on some path, a constant near an end of a counter's range.
func mayBeHuge(v *ir.Value, seen map[*ir.Value]bool) bool {
	if v.Op == ir.Const {
		return v.Int >= 1<<30 || v.Int <= -1<<30 || v.Int < 0 && !v.Type.IsSigned()
	}
	first := !seen[v]
	seen[v] = true
	return first && (v.Op == ir.Phi || v.Op == ir.Select || v.Op == ir.Convert) &&
		slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return mayBeHuge(a, seen) })
}
