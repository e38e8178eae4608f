package ir

import "slices"

// A Copy maps blocks and values to their clones.
type Copy struct {
	Blocks map[*Block]*Block
	Values map[*Value]*Value
}

// Of returns v's clone, or v if it has none.
func (c Copy) Of(v *Value) *Value {
	if w := c.Values[v]; w != nil {
		return w
	}
	return v
}

// Duplicate returns a new value like v, in no block.
func (f *Func) Duplicate(v *Value) *Value {
	w := f.NewValue(*v)
	w.Args, w.Block = slices.Clone(v.Args), nil
	return w
}

// CloneBlocks copies blocks into f, with the edges among them. An edge to or from another block is kept at the
// clone's end alone, for the caller to finish.
func (f *Func) CloneBlocks(blocks []*Block) Copy {
	c := Copy{map[*Block]*Block{}, map[*Value]*Value{}}
	for _, b := range blocks {
		c.Blocks[b] = f.NewBlock()
		for _, v := range b.Values {
			c.Values[v] = f.Duplicate(v)
			c.Blocks[b].Append(c.Values[v])
		}
	}
	value := func(v *Value) *Value {
		if v.Op.IsLeaf() {
			return f.intern(leaf{v.Op, v.Type, v.Int, v.Obj})
		}
		return c.Of(v)
	}
	edges := func(ends []*Block) []*Block {
		ends = slices.Clone(ends)
		for i, b := range ends {
			if clone := c.Blocks[b]; clone != nil {
				ends[i] = clone
			}
		}
		return ends
	}
	for _, b := range blocks {
		clone := c.Blocks[b]
		clone.Preds, clone.Succs = edges(b.Preds), edges(b.Succs)
		if b.Cond != nil {
			clone.Cond = value(b.Cond)
		}
		for _, v := range clone.Values {
			for i, a := range v.Args {
				v.Args[i] = value(a)
			}
		}
	}
	return c
}

// Clone returns a copy of f in the same unit.
func (f *Func) Clone() *Func {
	g := &Func{Unit: f.Unit, Stage: f.Stage, leaves: map[leaf]*Value{}}
	g.CloneBlocks(f.Blocks)
	return g
}
