package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// threadJumps sends an edge past a branch whose outcome it decides. An inlined function that returns a bool or an error
// then leaves the same conditions dominating the code after it as if it had been written in place.
//
//	a:                                          a:
//		goto join                                   goto no
//	join:                                =>     join:
//		ok bool = phi a:false b:c                   if c goto yes else no
//		if ok goto yes else no
func threadJumps(f *ir.Func) (changed bool) {
	flow, r := f.Flow(), newRepair(f)
	for _, b := range f.Blocks {
		rest := b.Values[len(b.Phis()):]
		if b.Cond == nil || b.Cond.Block != b || flow.Reentered(b) || len(rest) > tuning.ThreadedBlock ||
			slices.ContainsFunc(rest, func(v *ir.Value) bool { return !v.Op.IsPure() }) {
			continue
		}
		for _, p := range slices.Clone(b.Preds) {
			if truth := outcome(f, b.Cond, b, b.PredIndex(p)); truth != nil && truth.Op == ir.Const && len(b.Preds) > 1 {
				bypass(f, r, p, b, b.Succs[1-truth.Int])
				changed = true
			}
		}
	}
	if changed {
		r.finish()
	}
	return changed
}

// outcome returns what v is when b is entered by that edge, or nil if it does not simplify.
func outcome(f *ir.Func, v *ir.Value, b *ir.Block, edge int) *ir.Value {
	switch {
	case v.Block != b:
		return v
	case v.Op == ir.Phi:
		return v.Args[edge]
	}
	copied := *v
	copied.Args = nil
	for _, a := range v.Args {
		w := outcome(f, a, b, edge)
		if w == nil || w.Op != ir.Const && w.Object() == nil {
			return nil
		}
		copied.Args = append(copied.Args, w)
	}
	w, _ := (&ir.Builder{Func: f, Block: new(ir.Block)}).Simplify(&copied)
	return w
}

// bypass gives the edge from p its own copy of b, which goes straight to next.
func bypass(f *ir.Func, r repair, p, b, next *ir.Block) {
	edge, c := b.PredIndex(p), f.CloneBlocks([]*ir.Block{b})
	own := c.Blocks[b]
	for i, phi := range own.Phis() {
		phi.Args = []*ir.Value{b.Values[i].Args[edge]}
	}
	own.Preds, own.Succs, own.Cond = nil, nil, nil
	p.Redirect(b, own)
	own.Link(next)
	for _, phi := range next.Phis() {
		phi.Args = append(phi.Args, phi.Args[next.PredIndex(b)])
	}
	for _, v := range b.Values {
		r.define(v, own, c.Of(v))
	}
}
