package pass

import (
	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// VersionLoops copies each counted loop whose bounds the guard cannot know, as a sparse matrix's rows have. Each item
// tests its own bounds once, and takes the copy if they are in range. The copy still has the checks of its counter:
// it is for the range analysis to drop them, from that test.
//
//	for j := lo; j < hi; j++ {            if 0 <= lo && hi <= len(a) {
//		s += a[j]                    =>       for j := lo; j < hi; j++ { s += a[j] }
//	}                                     } else {
//	                                          for j := lo; j < hi; j++ { s += a[j] }
//	                                      }
func VersionLoops(f *ir.Func) (changed bool) {
	flow, r := f.Flow(), newRepair(f)
	for _, l := range flow.Loops {
		c, counted := loops.Counted(flow, l)
		if !counted || l.Inner || loops.Size(l) > tuning.VersionedSize || loops.Has(l, isBarrier) {
			continue
		}
		if lengths, late := c.Lengths(flow, l), postponable(flow, l, c); lengths != nil || late != nil {
			from, _ := loops.Edges(flow, l)
			version(f, r, l, from, c, lengths, late)
			changed = true
		}
	}
	if changed {
		r.finish()
	}
	return changed
}

func version(f *ir.Func, r repair, l *ir.Loop, from *ir.Block, c loops.Counter, lengths []*ir.Value, late *ir.Value) {
	in := l.Head.PredIndex(from)
	b := &ir.Builder{Func: f, Block: f.SplitEdge(from, l.Head), Pos: c.Phi.Pos}
	ok := f.Bool(true)
	require := func(op ir.Op, x, y *ir.Value) {
		ok = b.Binary(ir.And, ok, b.Binary(op, b.Convert(ir.I64, x), b.Convert(ir.I64, y)))
	}
	require(ir.Le, f.Int(0), c.Start)
	for _, n := range lengths {
		require(ir.Le, c.Limit, n)
	}
	if late != nil {
		_, length := indexCheck(late)
		require(ir.Lt, f.Int(0), length)
		// No check of the counter may fail in the copy, or its fault would take the place of an earlier one.
		if c.Tested().Type == ir.U64 {
			require(ir.Le, f.Int(0), c.Limit)
		}
		if c.Tested() == c.Next { // nothing tests the first iteration
			require(ir.Lt, c.Start, c.Limit)
		}
	}
	copied := copyLoop(f, r, l)
	b.Block.Cond, b.Block.Succs = ok, []*ir.Block{copied.Blocks[l.Head], l.Head}
	if late != nil {
		postpone(f, l, copied, copied.Of(late), in)
	}
}
