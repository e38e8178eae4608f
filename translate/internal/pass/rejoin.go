package pass

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Where a path that has passed a barrier joins one that has not, PoCL copies the rest of the kernel for each edge
// into the join. It then runs a whole group along the copy that its first item took. So items that have parted must
// meet again before such a join, at a Rejoin: a barrier that only PoCL sees.
//
//	                        rejoin
//	if uniform {            if uniform {
//		barrier                 rejoin; barrier
//		if varying { … }        if varying { … }
//	}                           rejoin
//	                        }
//	                        rejoin
//
// The first and the last keep LLVM from threading jumps, which would mix these branches with those at which items part.
//
// PoCL also adds barriers of its own, at the start of an arm that leads to one, and those have the same effect. Each
// place that it may choose gets a Rejoin first, so that the joins after it are seen to.

// A crossing is the edges into one join, from the blocks whose latest barrier is in one block.
type crossing struct {
	barrier *ir.Block
	join    *ir.Block // nil for the kernel's end
	from    []*ir.Block
}

// rejoin puts a Rejoin on each crossing and approach. It reports false, and leaves none, if only some
// items of a group may take one of them.
func rejoin(f *ir.Func, analyse func() *uniform.Divergence) bool {
	gates := map[*ir.Block]bool{}
	for starts := approaches(f, analyse()); ; {
		for _, b := range starts {
			meet(f, b)
		}
		met := meetAroundLoops(f, analyse())
		met = meetBeforeBranches(f, analyse()) || met
		list, d := crossings(f, gates), analyse()
		if slices.ContainsFunc(list, func(c *crossing) bool { return d.Divergent(c.join) }) ||
			slices.ContainsFunc(starts, func(b *ir.Block) bool { return d.Divergent(b) }) {
			for _, b := range f.Blocks {
				b.Values = slices.DeleteFunc(b.Values, isRejoin)
			}
			return false
		}
		for _, c := range list {
			gates[c.addGate(f)] = true
		}
		flow := f.Flow()
		for _, c := range list {
			if c.join != nil && !meets(c.join) && !flow.Reentered(c.join) { // no jump is threaded through a loop's head
				meet(f, c.join)
			}
		}
		// These are barriers too, and may have approaches and crossings of their own.
		if starts = approaches(f, analyse()); starts == nil && list == nil && !met {
			return true
		}
	}
}

// meet puts a Rejoin at the start of b.
func meet(f *ir.Func, b *ir.Block) {
	b.Values = slices.Insert(b.Values, len(b.Phis()), f.NewValue(ir.Value{Op: ir.Rejoin, Block: b}))
}

// meetBeforeBranches puts a Rejoin before each branch of a whole group that decides on a barrier. Without one, LLVM may copy
// the branch into the arms of one at which items part, as it does when it unswitches a loop. PoCL would add its barrier to
// the first copy alone. The head of a loop around a barrier is left to meetAroundLoops.
func meetBeforeBranches(f *ir.Func, d *uniform.Divergence) (changed bool) {
	flow := f.Flow()
	for _, b := range f.Blocks[1:] {
		switch {
		case b.Cond == nil || parts(d, b) || d.Divergent(b) || meets(b):
		case flow.Reentered(b) && meetsIn(flow.Loop(b)):
		case slices.ContainsFunc(b.Succs, func(arm *ir.Block) bool { return isApproach(flow, d, b, arm) }):
			b.Values, changed = append(b.Values, f.NewValue(ir.Value{Op: ir.Rejoin, Block: b})), true
		}
	}
	return changed
}

// meets reports whether b holds what PoCL takes for a barrier.
func meets(b *ir.Block) bool { return hasBarrier(b) || slices.ContainsFunc(b.Values, isRejoin) }

func meetsIn(l *ir.Loop) bool { return slices.ContainsFunc(l.Blocks, meets) }

func isRejoin(v *ir.Value) bool { return v.Op == ir.Rejoin }

// addGate leads the crossing's edges through a new block with a Rejoin, and returns that.
func (c *crossing) addGate(f *ir.Func) *ir.Block {
	gate := f.NewBlock()
	if c.join != nil {
		for _, phi := range c.join.Phis() {
			merged := f.NewPhi(gate, phi.Type)
			merged.Targets = phi.Targets
			for _, b := range c.from {
				merged.Args = append(merged.Args, phi.Args[c.join.PredIndex(b)])
			}
			phi.Args = append(phi.Args, merged)
		}
		gate.Link(c.join)
	}
	for _, b := range c.from {
		if c.join == nil {
			b.Link(gate)
		} else {
			b.Redirect(c.join, gate)
		}
	}
	meet(f, gate)
	return gate
}

// approaches returns the first block of each arm that leads to a barrier that the other arm may skip, unless it has a
// Rejoin. PoCL chooses among the arms that must come to the barrier, but it does so after LLVM has removed and merged
// branches, so any that may come to it counts.
func approaches(f *ir.Func, d *uniform.Divergence) (starts []*ir.Block) {
	flow := f.Flow()
	var intoLoops [][2]*ir.Block
	for _, b := range f.Blocks {
		for _, arm := range b.Succs {
			switch {
			case slices.ContainsFunc(arm.Values, isRejoin) || slices.Contains(starts, arm) || !isApproach(flow, d, b, arm):
			case flow.Reentered(arm):
				intoLoops = append(intoLoops, [2]*ir.Block{b, arm})
			default:
				starts = append(starts, arm)
			}
		}
	}
	for _, e := range intoLoops {
		starts = append(starts, f.SplitEdge(e[0], e[1]))
	}
	return starts
}

// isApproach reports whether b branches to arm, and may come to a barrier that way before its arms join.
func isApproach(flow *ir.Flow, d *uniform.Divergence, b, arm *ir.Block) bool {
	return b.Cond != nil && flow.Before(b, arm) && leadsToBarrier(flow, arm, map[*ir.Block]bool{d.Postdominator(b): true})
}

// leadsToBarrier reports whether a barrier lies on a path from b that passes no block of seen, and takes no back edge.
func leadsToBarrier(flow *ir.Flow, b *ir.Block, seen map[*ir.Block]bool) bool {
	if seen[b] {
		return false
	}
	seen[b] = true
	return meets(b) || slices.ContainsFunc(b.Succs, func(s *ir.Block) bool { return flow.Before(b, s) && leadsToBarrier(flow, s, seen) })
}

// crossings returns those that do not come from a gate already.
func crossings(f *ir.Func, gates map[*ir.Block]bool) (list []*crossing) {
	flow := f.Flow()
	latest := map[*ir.Block]*ir.Block{}
	var beforeEnd *ir.Block // the last block that all ends have passed
	for _, b := range f.Blocks {
		if len(b.Succs) == 0 {
			beforeEnd = flow.Common(b, cmp.Or(beforeEnd, b))
		}
	}
	for _, l := range flow.Loops {
		if meetsIn(l) { // PoCL puts one of its own at the head
			latest[l.Head] = l.Head
		}
	}
	for i, b := range f.Blocks {
		if meets(b) {
			latest[b] = b
		} else if i > 0 && latest[b] == nil {
			latest[b] = latest[flow.Dominator(b)]
		}
		barrier := latest[b]
		if barrier == nil {
			continue
		}
		cross := func(join *ir.Block) {
			if gates[b] {
				return
			}
			i := slices.IndexFunc(list, func(c *crossing) bool { return c.barrier == barrier && c.join == join })
			if i < 0 {
				i, list = len(list), append(list, &crossing{barrier: barrier, join: join})
			}
			list[i].from = append(list[i].from, b)
		}
		if len(b.Succs) == 0 && !flow.Dominates(barrier, beforeEnd) {
			cross(nil)
		}
		for _, s := range b.Succs {
			if flow.Before(b, s) && !flow.Dominates(barrier, s) {
				cross(s)
				latest[s] = s // each copy of it follows a barrier
			}
		}
	}
	return list
}
