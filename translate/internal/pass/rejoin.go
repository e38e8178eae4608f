package pass

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Where a path that has passed a barrier joins one that has not, PoCL copies the rest of the kernel for each edge
// into the join. It then runs a whole group along the copy that its first item took. So items that have parted must
// meet again before such a join, at a barrier that cannot be merged into it.

// A crossing is the edges into one join, from the blocks whose latest barrier is in one block.
type crossing struct {
	barrier *ir.Block
	join    *ir.Block // nil for the kernel's end
	from    []*ir.Block
}

// rejoin puts a barrier for PoCL on each crossing and each approach. It reports false, and changes nothing, if only
// some items of a group may take a crossing.
func rejoin(f *ir.Func, d *divergence) bool {
	starts := approaches(f, d)
	list := crossings(f, starts)
	if slices.ContainsFunc(list, func(c *crossing) bool { return d.blocks[c.join] }) {
		return false
	}
	meeting := func(b *ir.Block) *ir.Value { return f.NewValue(ir.Value{Op: ir.Rejoin, Block: b}) }
	for _, b := range f.Blocks {
		if starts[b] {
			b.Values = slices.Insert(b.Values, len(b.Phis()), meeting(b))
		}
	}
	for _, c := range list {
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
		gate.Append(meeting(gate))
	}
	f.Order()
	return true
}

// approaches returns the first block of each arm of a branch that leads to a barrier. PoCL needs one there too, and
// its own search for the place fails once its optimiser has merged branches.
func approaches(f *ir.Func, d *divergence) map[*ir.Block]bool {
	flow, leads, starts := f.Flow(), map[*ir.Block]bool{}, map[*ir.Block]bool{}
	for _, b := range slices.Backward(f.Blocks[1:]) {
		if leads[b] || hasBarrier(b) {
			above := flow.Dominator(b)
			leads[above], starts[b] = true, len(b.Preds) == 1 && above.Cond != nil && d.after[above] != b && !d.blocks[b]
		}
	}
	return starts
}

func crossings(f *ir.Func, starts map[*ir.Block]bool) (list []*crossing) {
	flow := f.Flow()
	latest := map[*ir.Block]*ir.Block{}
	var beforeEnd *ir.Block // the last block that all ends have passed
	for _, b := range f.Blocks {
		if len(b.Succs) == 0 {
			beforeEnd = flow.Common(b, cmp.Or(beforeEnd, b))
		}
	}
	for _, l := range flow.Loops {
		if loopHas(l, isBarrier) { // PoCL puts one of its own at the head
			latest[l.Head] = l.Head
		}
	}
	for i, b := range f.Blocks {
		if hasBarrier(b) || starts[b] {
			latest[b] = b
		} else if i > 0 && latest[b] == nil {
			latest[b] = latest[flow.Dominator(b)]
		}
		barrier := latest[b]
		if barrier == nil {
			continue
		}
		cross := func(join *ir.Block) {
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
