package pass

import "github.com/gokernel/gokernel/translate/internal/ir"

// A weaver builds the interleaved copy of a function for [Fusion.Apply].
type weaver struct {
	*Fusion
	counts [2]int
	copies map[woven]*ir.Value
}

// An item is a place among a thread's items, along X and Y.
type item [2]int

type woven struct {
	v  *ir.Value
	of item
}

type wovenBlock struct {
	b  *ir.Block
	of item
}

func (w *weaver) place(dim, n int) *ir.Value { return w.f.Leaf(ir.GlobalID, ir.I32, int64(dim+3*n)) }

func (w *weaver) items() (all []item) {
	for y := range w.counts[1] {
		for x := range w.counts[0] {
			all = append(all, item{x, y})
		}
	}
	return all
}

// owner returns the first item for which v is the same as for it.
func (w *weaver) owner(v *ir.Value, it item) item {
	for dim, d := range w.along {
		if !d.varies(v) {
			it[dim] = 0
		}
	}
	return it
}

func (w *weaver) of(v *ir.Value, it item) *ir.Value {
	switch {
	case v.Op == ir.GlobalID && v.Int < 2:
		return w.place(int(v.Int), it[v.Int])
	case v.Op.IsLeaf():
		return v
	}
	return w.copies[woven{v, w.owner(v, it)}]
}

// weave returns the copy's entry. A block outside the regions has one copy, filed under the first item.
func (w *weaver) weave(original []*ir.Block) *ir.Block {
	items := w.items()
	blocks := map[wovenBlock]*ir.Block{}
	var order []wovenBlock
	block := func(b *ir.Block, it item) *ir.Block {
		if w.regions[b] == nil {
			it = item{}
		}
		key := wovenBlock{b, it}
		if blocks[key] == nil {
			blocks[key], order = w.f.NewBlock(), append(order, key)
		}
		return blocks[key]
	}
	var made []woven
	for _, b := range original {
		for _, it := range items {
			block(b, it)
		}
		for _, v := range b.Values {
			for _, it := range items {
				if w.owner(v, it) == it {
					w.copies[woven{v, it}], made = w.f.Duplicate(v), append(made, woven{v, it})
					block(b, it).Append(w.copies[woven{v, it}])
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
		b, copied, turn := key.b, blocks[key], key.of[1]*w.counts[0]+key.of[0]
		r := w.regions[b]
		for _, s := range b.Succs {
			switch {
			case r == nil || w.regions[s] == r:
				copied.Succs = append(copied.Succs, block(s, key.of))
			case turn+1 < len(items):
				copied.Succs = append(copied.Succs, block(r.blocks[0], items[turn+1]))
			default:
				copied.Succs = append(copied.Succs, block(s, item{}))
			}
		}
		for _, p := range b.Preds {
			switch {
			case r != nil && w.regions[p] == r:
				copied.Preds = append(copied.Preds, block(p, key.of))
			case turn > 0:
				copied.Preds = append(copied.Preds, block(r.blocks[len(r.blocks)-1], items[turn-1]))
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
