package ordering

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Rivals returns, for each of some atomics, those of them that another item may be applying to the same word at the same
// time. Disjoint says that no written argument overlaps another.
func Rivals(f *ir.Func, atomics []*ir.Value, disjoint bool) map[*ir.Value][]*ir.Value {
	s, phases := &search{Func: f, sets: alias.Analyze(f), disjoint: disjoint}, phases(f)
	parted := func(x, y *ir.Value) bool { // by a barrier, which only a group's own items pass together
		return phases != nil && !slices.ContainsFunc(s.objects(x), func(o *ir.Object) bool { return o.Space != ir.Local }) &&
			!slices.ContainsFunc(phases[x], func(barrier int64) bool { return slices.Contains(phases[y], barrier) })
	}
	rivals := map[*ir.Value][]*ir.Value{}
	for _, x := range atomics {
		for _, y := range atomics {
			if s.overlap(x, y) && !parted(x, y) {
				rivals[x] = append(rivals[x], y)
			}
		}
	}
	return rivals
}

// phases returns, for each atomic, the barriers that may be the last before it. The start counts as barrier -1. If there
// are no others, it returns nil.
func phases(f *ir.Func) map[*ir.Value][]int64 {
	if !f.Has(ir.Barrier) {
		return nil
	}
	last := map[*ir.Value][]int64{}
	var follow func(barrier int64, b *ir.Block, from int, seen map[*ir.Block]bool)
	follow = func(barrier int64, b *ir.Block, from int, seen map[*ir.Block]bool) {
		for _, v := range b.Values[from:] {
			if v.Op == ir.Barrier {
				return
			}
			if v.Op == ir.Atomic {
				last[v] = append(last[v], barrier)
			}
		}
		for _, next := range b.Succs {
			if !seen[next] {
				seen[next] = true
				follow(barrier, next, 0, seen)
			}
		}
	}
	follow(-1, f.Blocks[0], 0, map[*ir.Block]bool{})
	for _, b := range f.Blocks {
		for i, v := range b.Values {
			if v.Op == ir.Barrier {
				follow(v.Int, b, i+1, map[*ir.Block]bool{})
			}
		}
	}
	return last
}
