package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// copyLoop clones a loop, joins the clone's exits to the original's, and tells r of its values.
func copyLoop(f *ir.Func, r repair, l *ir.Loop) ir.Copy {
	c := f.CloneBlocks(l.Blocks)
	for _, b := range l.Blocks {
		for _, s := range b.Succs {
			if c.Blocks[s] == nil {
				s.Preds = append(s.Preds, c.Blocks[b])
				for _, phi := range s.Phis() {
					phi.Args = append(phi.Args, c.Of(phi.Args[s.PredIndex(b)]))
				}
			}
		}
		for _, v := range b.Values {
			r.define(v, c.Blocks[b], c.Of(v))
		}
	}
	return c
}

// peel puts a copy of one iteration before a loop that has one entrance and one latch.
func peel(f *ir.Func, r repair, l *ir.Loop) ir.Copy {
	c, head := copyLoop(f, r, l), l.Head
	in := slices.IndexFunc(head.Preds, func(p *ir.Block) bool { return c.Blocks[p] == nil })
	first, before, latch := c.Blocks[head], head.Preds[in], c.Blocks[head.Preds[1-in]]
	before.Succs[slices.Index(before.Succs, head)] = first
	for i, phi := range head.Phis() {
		phi.Args[in] = first.Values[i].Args[1-in]
	}
	first.DropPred(latch)
	latch.Succs[slices.Index(latch.Succs, first)] = head
	head.Preds[in] = latch
	return c
}

// newEntry adds a block, and makes it the function's entry.
func newEntry(f *ir.Func) *ir.Block {
	entry := f.NewBlock()
	f.Blocks = slices.Insert(f.Blocks[:len(f.Blocks)-1], 0, entry)
	return entry
}
