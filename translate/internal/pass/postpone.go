package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A branch for each loaded index keeps a GPU from starting the next iteration's loads. In a loop that only reads, the
// check can wait: a bad index is read as 0, the first one is remembered, and the item faults on it after the loop.
//
//	for j := lo; j < hi; j++ {            for j := lo; j < hi; j++ {
//		k := col[j]                           k := col[j]
//		check k < len(x)             =>       if first < len(x) { first = k }
//		s += x[k]                             s += x[k < len(x) ? k : 0]
//	}                                     }
//	                                      check first < len(x)

// postponable returns the one check of a loaded index in a loop that counts up to its only branch, and has no other
// effect than checks of its counter. Otherwise it returns nil.
func postponable(flow *ir.Flow, l *ir.Loop, c loops.Counter) (late *ir.Value) {
	if len(l.Blocks) > 2 || !c.CountsUp(flow, l) {
		return nil
	}
	for _, b := range l.Blocks {
		if b.Cond != nil && b != c.Test {
			return nil
		}
		for _, v := range b.Values {
			if !v.Op.HasEffect() {
				continue
			}
			switch index, length := indexCheck(v); {
			case index == nil || flow.Contains(l, length.Block):
				return nil
			case c.Tested() == c.Phi && (c.Test != l.Head || b == l.Head):
				return nil // a check comes before the test, and so sees the counter at its limit
			case index == c.Phi:
			case late == nil && index.Op.IsLoad() && index.Block == b && loops.Unconverted(v.Args[1]) == index:
				late = v
			default:
				return nil
			}
		}
	}
	return late
}

// indexCheck returns what v compares, if it is the check of an index.
func indexCheck(v *ir.Value) (index, length *ir.Value) {
	if v.Op != ir.Check || v.Aux.String() != "index" || v.Args[0].Op != ir.Lt || v.Args[0].Args[0].Type != ir.U64 {
		return nil, nil
	}
	return loops.Unconverted(v.Args[0].Args[0]), loops.Unconverted(v.Args[0].Args[1])
}

// postpone moves a check out of the copy c of a loop, which is entered by edge number in, and only if 0 is in range.
func postpone(f *ir.Func, l *ir.Loop, c ir.Copy, check *ir.Value, in int) {
	head, block := c.Blocks[l.Head], check.Block
	index, length := indexCheck(check)
	b := &ir.Builder{Func: f, Block: block, Pos: check.Pos}
	inRange := func(i *ir.Value) *ir.Value { return b.Binary(ir.Lt, b.Convert(ir.U64, i), b.Convert(ir.U64, length)) }
	zero := f.Const(index.Type, 0)
	first := f.NewPhi(head, index.Type, zero, zero)
	values := block.Values
	block.Values = nil
	for _, v := range values {
		if v == index {
			// The load's own value becomes the safe one, so that every use sees that.
			loaded := f.Duplicate(v)
			block.Append(loaded)
			first.Args[1-in] = b.Select(inRange(first), loaded, first)
			v.Op, v.Aux, v.Args = ir.Select, nil, []*ir.Value{inRange(loaded), loaded, zero}
		}
		if v != check {
			block.Append(v)
		}
	}
	for i, original := range l.Blocks {
		for j, s := range original.Succs {
			if c.Blocks[s] != nil {
				continue
			}
			bad := first.Args[1-in]
			if i < slices.IndexFunc(l.Blocks, func(b *ir.Block) bool { return c.Blocks[b] == block }) {
				bad = first
			}
			b.Block = f.SplitEdge(c.Blocks[original], c.Blocks[original].Succs[j])
			b.Emit(ir.Value{Op: ir.Check, Aux: check.Aux, Args: []*ir.Value{inRange(bad), b.Convert(ir.I64, bad), b.Convert(ir.I64, length)}})
		}
	}
}
