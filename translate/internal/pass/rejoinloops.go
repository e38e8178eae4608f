package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// LLVM rotates a loop around a barrier. That copies its test to a guard, and makes its exit a join of paths with and
// without barriers. PoCL then adds barriers of its own, before the head and at each back edge. All of these places may
// move into the arms of a branch nearby at which items part, unless a Rejoin lies between.

// meetAroundLoops puts such Rejoins on the edges to a loop's head, and on those out of it. It stops at the first loop that
// needs any, and reports whether there was one.
func meetAroundLoops(f *ir.Func, d *uniform.Divergence) bool {
	flow := f.Flow()
	for _, l := range flow.Loops {
		if d.Divergent(l.Head) || !meetsIn(l) {
			continue
		}
		var list []*crossing
		for _, back := range []bool{false, true} {
			from := slices.DeleteFunc(slices.Clone(l.Head.Preds), func(p *ir.Block) bool { return flow.Contains(l, p) != back })
			if slices.ContainsFunc(from, func(p *ir.Block) bool { return partedBefore(d, p, map[*ir.Block]bool{}) }) {
				list = append(list, &crossing{join: l.Head, from: from})
			}
		}
		for _, b := range l.Blocks {
			for _, s := range b.Succs {
				if !flow.Contains(l, s) && partAfter(d, s, map[*ir.Block]bool{}) {
					list = append(list, &crossing{join: s, from: []*ir.Block{b}})
				}
			}
		}
		for _, c := range list {
			c.addGate(f)
		}
		if list != nil {
			return true
		}
	}
	return false
}

// partedBefore reports whether items may have parted between their last meeting and the end of b.
func partedBefore(d *uniform.Divergence, b *ir.Block, seen map[*ir.Block]bool) bool {
	if seen[b] {
		return false
	}
	seen[b] = true
	return parts(d, b) || !meets(b) && slices.ContainsFunc(b.Preds, func(p *ir.Block) bool { return partedBefore(d, p, seen) })
}

// partAfter reports whether items may part between the start of b and their next meeting.
func partAfter(d *uniform.Divergence, b *ir.Block, seen map[*ir.Block]bool) bool {
	if seen[b] || meets(b) {
		return false
	}
	seen[b] = true
	return parts(d, b) || slices.ContainsFunc(b.Succs, func(s *ir.Block) bool { return partAfter(d, s, seen) })
}

func parts(d *uniform.Divergence, b *ir.Block) bool { return b.Cond != nil && d.Varies(b.Cond) }
