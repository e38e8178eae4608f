package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// entrance returns the one block from which a loop is entered, or nil.
func entrance(flow *ir.Flow, l *ir.Loop) *ir.Block {
	if len(l.Head.Preds) != 2 || flow.Irreducible {
		return nil
	}
	return l.Head.Preds[slices.IndexFunc(l.Head.Preds, func(p *ir.Block) bool { return !flow.Contains(l, p) })]
}

func loopHas(l *ir.Loop, test func(*ir.Value) bool) bool {
	return slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Values, test) })
}

// LoopsOverArguments reports whether a loop of f reads or writes an argument.
func LoopsOverArguments(f *ir.Func) bool {
	return slices.ContainsFunc(f.Flow().Loops, func(l *ir.Loop) bool {
		return loopHas(l, func(v *ir.Value) bool {
			return accessed(v) != nil && accessed(v).Space == ir.Global
		})
	})
}

// Hoist moves what a loop's test computes and loads anew on every turn, such as `j < start[i+1]`, before the loop.
// The test runs at least once, so nothing runs that would not have.
func Hoist(f *ir.Func, unwritten func(*ir.Object) bool) (changed bool) {
	flow := f.Flow()
	for _, l := range flow.Loops {
		from := entrance(flow, l)
		if from == nil || l.Inner {
			continue
		}
		writes := loopHas(l, func(v *ir.Value) bool { return v.Writes() || v.Op == ir.Atomic || v.Op == ir.Barrier })
		var before *ir.Block
		values, checked := l.Head.Values, false
		l.Head.Values = nil
		for _, v := range values {
			steady := v.Op.IsPure() || v.Op.IsLoad() && (!writes || accessed(v) != nil && unwritten(accessed(v)))
			if checked = checked || v.Op == ir.Check; checked || !steady ||
				slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return flow.Contains(l, a.Block) }) {
				l.Head.Append(v)
				continue
			}
			if before == nil {
				before, changed = f.SplitEdge(from, l.Head), true
			}
			before.Append(v)
		}
	}
	return changed
}
