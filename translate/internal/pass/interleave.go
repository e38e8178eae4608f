package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// An interleaver builds the interleaved copy of a function for [Coarsening.Apply].
type interleaver struct {
	*Coarsening
	forms  affine.Analysis
	counts [2]int
	places [2][]*ir.Value // of the items
	copies map[itemValue]*ir.Value
	index  map[*ir.Value]bool // the values that index something
}

// interleave replaces the function by that copy, which is right for a thread whose items are all in range.
func interleave(c *Coarsening, per [3]int) {
	f, original := c.f, slices.Clone(c.f.Blocks)
	w := &interleaver{Coarsening: c, forms: affine.Analysis{}, counts: [2]int(per[:2]), copies: map[itemValue]*ir.Value{}, index: map[*ir.Value]bool{}}
	for v := range f.Values() {
		if v.Op == ir.Elem {
			w.index[v.Args[1]] = true
		}
	}
	entry := &ir.Builder{Func: f, Block: newEntry(f)}
	for dim, n := range w.counts {
		for i := range n {
			w.places[dim] = append(w.places[dim], entry.Emit(plus(f, f.Leaf(ir.GlobalID, ir.I32, int64(dim)), i)))
		}
	}
	entry.Block.Link(w.copyBlocks(original))
}

// step returns by how much v grows from one item to the next in a dimension, if that is a small constant.
func (w *interleaver) step(v *ir.Value, dim int) (int, bool) {
	p := w.forms.Of(v)
	step, linear := p.Step(dim)
	n, constant := step.Constant()
	return int(n), linear && constant && max(n, -n) <= tuning.AdjacentStep &&
		!p.Has(func(x *ir.Value) bool { return x.Op != ir.GlobalID && w.along[dim].Varies(x) })
}

// copyFor returns v's copy for an item. An index is written as a neighbour's plus a constant where it can be, which
// shows that their elements are adjacent.
func (w *interleaver) copyFor(v *ir.Value, it item) (copied *ir.Value, finished bool) {
	if !w.index[v] || v.Type != ir.I32 || w.regions[v.Block] != nil {
		return w.f.Duplicate(v), false
	}
	for dim := range it {
		if by, ok := w.step(v, dim); ok && it[dim] > 0 {
			steps := it[dim]
			it[dim] = 0
			return w.f.NewValue(plus(w.f, w.of(v, it), by*steps)), true
		}
	}
	return w.f.Duplicate(v), false
}

// turns divides a block's values into those that one item computes before the next item does. That is a single value,
// but for stores to the parts of one record, such as a pixel. They go together, where the last of them was: [Widen]
// could not join them across another item's, which for all it knows overlap them.
func (w *interleaver) turns(b *ir.Block) (turns [][]*ir.Value) {
	open := -1 // the turn of the latest stores, while they may still move down
	for _, v := range b.Values {
		turn := []*ir.Value{v}
		switch {
		case v.Op == ir.Store:
			if open >= 0 && sameRecord(turns[open][0], v) {
				turn = append(turns[open], v)
				turns = slices.Delete(turns, open, open+1)
			}
			open = len(turns)
		case v.Op.HasEffect(), v.Op.Accesses() && (v.Accessed() == nil || !w.unwritten(v.Accessed())):
			open = -1
		}
		turns = append(turns, turn)
	}
	return turns
}

// sameRecord reports whether two accesses are a constant distance apart in one object.
func sameRecord(a, b *ir.Value) bool {
	x, _ := splitOffset(a)
	y, _ := splitOffset(b)
	return a.Args[0] == b.Args[0] && x == y
}

// inOrder returns the items in the order in which v's copies go: for a store, those that are adjacent in memory together.
func (w *interleaver) inOrder(v *ir.Value) []item {
	items := itemsOf(w.counts)
	if v.Op != ir.Store {
		return items
	}
	if base, _ := splitOffset(v); base.Op == ir.Elem {
		if _, across := w.step(base.Args[1], 0); !across {
			slices.SortStableFunc(items, func(a, b item) int { return a[0] - b[0] })
		}
	}
	return items
}

// An item is a place among a thread's items, along X and Y.
type item [2]int

type itemValue struct {
	v  *ir.Value
	of item
}

type itemBlock struct {
	b  *ir.Block
	of item
}

func itemsOf(counts [2]int) (all []item) {
	for y := range counts[1] {
		for x := range counts[0] {
			all = append(all, item{x, y})
		}
	}
	return all
}

// owner returns the first item for which v is the same as for it.
func (w *interleaver) owner(v *ir.Value, it item) item {
	for dim, d := range w.along {
		if !d.Varies(v) {
			it[dim] = 0
		}
	}
	return it
}

func (w *interleaver) of(v *ir.Value, it item) *ir.Value {
	switch {
	case v.Op == ir.GlobalID && v.Int < 2:
		return w.places[v.Int][it[v.Int]]
	case v.Op.IsLeaf():
		return v
	}
	return w.copies[itemValue{v, w.owner(v, it)}]
}

// copyBlocks returns the copy's entry. A block outside the regions has one copy, filed under the first item.
func (w *interleaver) copyBlocks(original []*ir.Block) *ir.Block {
	items := itemsOf(w.counts)
	blocks := map[itemBlock]*ir.Block{}
	var order []itemBlock
	block := func(b *ir.Block, it item) *ir.Block {
		if w.regions[b] == nil {
			it = item{}
		}
		key := itemBlock{b, it}
		if blocks[key] == nil {
			blocks[key], order = w.f.NewBlock(), append(order, key)
		}
		return blocks[key]
	}
	var made []itemValue
	for _, b := range original {
		for _, it := range items {
			block(b, it)
		}
		for _, turn := range w.turns(b) {
			for _, it := range w.inOrder(turn[0]) {
				for _, v := range turn {
					if w.owner(v, it) != it {
						continue
					}
					copied, finished := w.copyFor(v, it)
					if w.copies[itemValue{v, it}] = copied; !finished {
						made = append(made, itemValue{v, it})
					}
					block(b, it).Append(copied)
				}
			}
		}
	}
	for _, m := range made {
		for i, a := range m.v.Args {
			w.copies[m].Args[i] = w.of(a, m.of)
		}
	}
	for _, key := range order {
		b, copied, rank := key.b, blocks[key], key.of[1]*w.counts[0]+key.of[0]
		r := w.regions[b]
		for _, s := range b.Succs {
			switch {
			case r == nil || w.regions[s] == r:
				copied.Succs = append(copied.Succs, block(s, key.of))
			case rank+1 < len(items):
				copied.Succs = append(copied.Succs, block(r.blocks[0], items[rank+1]))
			default:
				copied.Succs = append(copied.Succs, block(s, item{}))
			}
		}
		for _, p := range b.Preds {
			switch {
			case r != nil && w.regions[p] == r:
				copied.Preds = append(copied.Preds, block(p, key.of))
			case rank > 0:
				copied.Preds = append(copied.Preds, block(r.blocks[len(r.blocks)-1], items[rank-1]))
			default:
				copied.Preds = append(copied.Preds, block(p, items[len(items)-1]))
			}
		}
		if b.Cond != nil {
			copied.Cond = w.of(b.Cond, key.of)
		}
	}
	return block(original[0], item{})
}
