package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// This file holds the part of the lifetime analysis that tells what can run after what, within one call of a routine.

func place(v *ir.Value) int { return slices.Index(v.Block.Values, v) }

// following returns a test for the values that can run after any of from, before stop does. That may be nil.
func (t *lifetimes) following(stop *ir.Value, from ...*ir.Value) func(*ir.Value) bool {
	blocked := func(v *ir.Value) bool { return stop != nil && stop.Block == v.Block && place(stop) > place(v) }
	var left []*ir.Block
	within := map[*ir.Block][]*ir.Value{}
	for _, v := range from {
		if within[v.Block] = append(within[v.Block], v); !blocked(v) {
			left = append(left, v.Block)
		}
	}
	blocks := t.reach(stop, left...)
	return func(v *ir.Value) bool {
		return blocks[v.Block.ID] && (stop == nil || v.Block != stop.Block || place(v) <= place(stop)) ||
			slices.ContainsFunc(within[v.Block], func(w *ir.Value) bool { return place(v) > place(w) && (!blocked(w) || place(v) <= place(stop)) })
	}
}

// reach marks, by ID, the blocks that can follow any of from without passing stop's. A path may end there.
func (t *lifetimes) reach(stop *ir.Value, from ...*ir.Block) []bool {
	seen := make([]bool, t.NumBlocks())
	for work := slices.Clone(from); len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for _, s := range b.Succs {
			if !seen[s.ID] && (stop == nil || s != stop.Block) {
				work = append(work, s)
			}
			seen[s.ID] = true
		}
	}
	return seen
}
