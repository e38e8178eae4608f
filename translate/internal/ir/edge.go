package ir

import "slices"

// Phis returns the block's phis.
func (b *Block) Phis() []*Value {
	n := 0
	for n < len(b.Values) && b.Values[n].Op == Phi {
		n++
	}
	return b.Values[:n:n]
}

// Append moves values to the end of the block.
func (b *Block) Append(values ...*Value) {
	for _, v := range values {
		v.Block = b
	}
	b.Values = append(b.Values, values...)
}

// PredIndex returns the number of the edge from p.
func (b *Block) PredIndex(p *Block) int { return slices.Index(b.Preds, p) }

// Link adds an edge to s. The caller extends the phis there.
func (b *Block) Link(s *Block) {
	b.Succs = append(b.Succs, s)
	s.Preds = append(s.Preds, b)
}

// DropPred forgets the edge from p, at this end alone.
func (b *Block) DropPred(p *Block) {
	i := b.PredIndex(p)
	b.Preds = slices.Delete(b.Preds, i, i+1)
	for _, phi := range b.Phis() {
		phi.Args = slices.Delete(phi.Args, i, i+1)
	}
}

// Take turns a branch into a jump to its successor number i.
func (b *Block) Take(i int) {
	b.Succs[1-i].DropPred(b)
	b.Succs, b.Cond = []*Block{b.Succs[i]}, nil
}

// End removes the block's way out.
func (b *Block) End() {
	for _, s := range b.Succs {
		s.DropPred(b)
	}
	b.Succs, b.Cond = nil, nil
}

// Redirect makes the edge to from go to another block. The caller extends the phis there.
func (b *Block) Redirect(from, to *Block) {
	from.DropPred(b)
	b.Succs[slices.Index(b.Succs, from)] = to
	to.Preds = append(to.Preds, b)
}

// MoveExit gives the block's way out to another, which has none.
func (b *Block) MoveExit(to *Block) {
	to.Succs, to.Cond = b.Succs, b.Cond
	b.Succs, b.Cond = nil, nil
	for _, s := range to.Succs {
		s.Preds[s.PredIndex(b)] = to
	}
}

// SplitEdge puts a new block on the edge from p to s.
func (f *Func) SplitEdge(p, s *Block) *Block {
	b := f.NewBlock()
	b.Preds, b.Succs = []*Block{p}, []*Block{s}
	p.Succs[slices.Index(p.Succs, s)] = b
	s.Preds[s.PredIndex(p)] = b
	return b
}

// Order drops the blocks that cannot be reached, and sorts the rest so that only loops' edges go backward.
func (f *Func) Order() {
	seen := make([]bool, f.blocks)
	order := make([]*Block, 0, len(f.Blocks))
	var visit func(*Block)
	visit = func(b *Block) {
		seen[b.ID] = true
		for i := len(b.Succs) - 1; i >= 0; i-- {
			if s := b.Succs[i]; !seen[s.ID] {
				visit(s)
			}
		}
		order = append(order, b)
	}
	visit(f.Blocks[0])
	for _, b := range f.Blocks {
		if !seen[b.ID] {
			b.End()
		}
	}
	slices.Reverse(order)
	f.Blocks = order
}
