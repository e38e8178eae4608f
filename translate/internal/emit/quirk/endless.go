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

// sureExit reports whether b ends l whatever LLVM learns of the bound, which may be any constant in some copy. An odd step
// leads a counter through every value of its type, and one of those fails a strict comparison. Any other step or
// comparison needs a bound that is far from the type's ends.
func sureExit(f *ir.Func, flow *ir.Flow, l *ir.Loop, b *ir.Block) bool {
	if !ordersIntegers(b.Cond) {
		return false
	}
	// The loop goes on while the counter is below the bound, or above it if it is not rising.
	counter, bound, strict, rising := b.Cond.Args[0], b.Cond.Args[1], b.Cond.Op == ir.Lt, true
	if flow.Contains(l, b.Succs[1]) {
		strict, rising = !strict, false
	}
	if loops.TrendOf(flow, l, counter) == loops.Constant {
		counter, bound, rising = bound, counter, !rising
	}
	switch step := stepOf(flow, l, counter); {
	case step == nil || loops.TrendOf(flow, l, bound) != loops.Constant:
		return false
	case step.Op != ir.Const:
		return strict && rising && isSize(f, step) // for all that LLVM knows, it is 1
	case step.Int == 0 || rising != (step.Int<<(64-step.Type.Bits()) > 0):
		return false
	default:
		return strict && step.Int%2 != 0 || isSmall(step) && isSmall(bound) && (rising || bound.Type.IsSigned())
	}
}

// stepOf returns what each iteration adds to a counter, or to one plus an offset. It is nil for any other value.
func stepOf(flow *ir.Flow, l *ir.Loop, v *ir.Value) *ir.Value {
	terms := func(v *ir.Value) (changing, fixed *ir.Value) {
		for i, a := range v.Args {
			if v.Op == ir.Add && loops.TrendOf(flow, l, a) == loops.Constant {
				return v.Args[1-i], a
			}
		}
		return v, nil
	}
	phi, _ := terms(v)
	if _, latch := loops.Edges(flow, l); latch != nil && phi.Op == ir.Phi && phi.Block == l.Head {
		if from, step := terms(phi.Args[l.Head.PredIndex(latch)]); from == phi {
			return step
		}
	}
	return nil
}

// isSize reports whether v is the size of the group or of the range.
func isSize(f *ir.Func, v *ir.Value) bool {
	for v.Op == ir.Convert && v.Type.IsInt() {
		v = v.Args[0]
	}
	return v.Op == ir.Input && (f.Inputs[v.Int].Kind == format.GroupSize || f.Inputs[v.Int].Kind == format.GridSize)
}

func isSmall(v *ir.Value) bool {
	return v.Op == ir.Const && v.Type.Size() >= 4 && v.Int < 1<<29 && (v.Int >= 0 || v.Type.IsSigned() && v.Int > -1<<29)
}
