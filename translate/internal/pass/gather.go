package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A branch for each loaded index keeps a GPU from starting the next turn's loads. In a loop that only reads, the
// check can wait: a bad index is read as 0, the first one is remembered, and the item faults on it after the loop.

// gather returns the one check of a loaded index in a loop that has one way out, and no other effect than checks
// of its counter. Otherwise it returns nil.
func gather(flow *ir.Flow, l *ir.Loop, counter *ir.Value) (late *ir.Value) {
	exits := 0
	for _, b := range l.Blocks {
		if slices.ContainsFunc(b.Succs, func(s *ir.Block) bool { return !flow.Contains(l, s) }) {
			exits++
		}
	}
	straight := len(l.Blocks) == 1 || len(l.Blocks) == 2 && (l.Blocks[0].Cond == nil || l.Blocks[1].Cond == nil)
	if exits != 1 || !straight || !endsAnyway(flow, l, counter) || loopHas(l, func(v *ir.Value) bool {
		if !v.Op.HasEffect() {
			return false
		}
		if v.Op != ir.Check || v.Aux.String() != "index" || v.Args[0].Op != ir.Lt || v.Args[0].Args[0].Type != ir.U64 {
			return true
		}
		index, length := unconverted(v.Args[0].Args[0]), unconverted(v.Args[0].Args[1])
		if index != counter && (late != nil || !index.Op.IsLoad() || index.Block != v.Block || unconverted(v.Args[1]) != index) {
			return true
		}
		if index != counter {
			late = v
		}
		return flow.Contains(l, length.Block)
	}) {
		return nil
	}
	return late
}

// endsAnyway reports whether the counter goes up by one, and is tested in its own type before each use. Then the loop
// ends, and passes the counter's checks, whatever it loads.
func endsAnyway(flow *ir.Flow, l *ir.Loop, counter *ir.Value) bool {
	next := counter.Args[slices.IndexFunc(l.Head.Preds, func(p *ir.Block) bool { return flow.Contains(l, p) })]
	return next.Increments(counter) && slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool {
		checks := slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.Check })
		return b.Cond != nil && b.Cond.Op == ir.Lt && (b.Cond.Args[0] == next || b.Cond.Args[0] == counter && b == l.Head && !checks)
	})
}

// postpone moves a check out of the copy c of a loop, which is entered by edge number in, and only if 0 is in range.
func postpone(f *ir.Func, l *ir.Loop, c ir.Copy, check *ir.Value, in int) {
	head, block := c.Blocks[l.Head], check.Block
	index, length := unconverted(check.Args[0].Args[0]), unconverted(check.Args[0].Args[1])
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
			v.Op, v.Args = ir.Select, []*ir.Value{inRange(loaded), loaded, zero}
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
