package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Hoist moves the invariant part of a loop's head, such as the load in `j < start[i+1]`, before the loop. The head
// runs at least once, so up to its first check nothing runs that would not have.
//
//	loop:                                           n i32 = load &start at
//		j i32 = phi entry:0 body:next           loop:
//		n i32 = load &start at           =>         j i32 = phi entry:0 body:next
//		more bool = lt j n                          more bool = lt j n
func Hoist(f *ir.Func, unwritten func(*ir.Object) bool) (changed bool) {
	flow := f.Flow()
	for _, l := range flow.Loops {
		from, _ := loops.Edges(flow, l)
		if from == nil || l.Inner {
			continue
		}
		// After an atomic operation or a barrier, a load may see what another item wrote.
		writes := loops.Has(l, func(v *ir.Value) bool { return v.Writes() || v.Op == ir.Atomic || v.Op == ir.Barrier })
		var before *ir.Block
		values, checked := l.Head.Values, false
		l.Head.Values = nil
		for _, v := range values {
			repeatable := v.Op.IsPure() || v.Op.IsLoad() && (!writes || v.Accessed() != nil && unwritten(v.Accessed()))
			if checked = checked || v.Op == ir.Check; checked || !repeatable ||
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
