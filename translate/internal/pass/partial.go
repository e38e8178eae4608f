package pass

import (
	"math"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// UnrollPartially puts before each short, counted loop over an argument a loop that makes several iterations at a
// time. Their loads are then in flight together, and adjacent ones can be widened. The original runs the remainder.
//
//	for ; i < n; i++ { s += a[i] }   =>   for ; i < n-3; i += 4 { s += a[i]; s += a[i+1]; s += a[i+2]; s += a[i+3] }
//	                                      for ; i < n; i++ { s += a[i] }
func UnrollPartially(f *ir.Func) (changed bool) {
	flow, r := f.Flow(), newRepair(f)
	for _, l := range flow.Loops {
		c, counted := loops.Counted(flow, l)
		// An unsigned test would take a negative counter for a large one.
		if !counted || c.Phi.Type != ir.I32 || c.Limit.Type != ir.I32 || !c.Tested().Type.IsSigned() || !c.Next.Increments(c.Phi) ||
			slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool { return b.Cond != nil && b != c.Test }) ||
			loops.Size(l) > tuning.PartialSize || loops.Has(l, func(v *ir.Value) bool { return v.Op.HasEffect() }) ||
			!loops.Has(l, func(v *ir.Value) bool { return v.Accessed() != nil && v.Accessed().Space == ir.Global }) {
			continue
		}
		from, _ := loops.Edges(flow, l)
		addUnrolledLoop(f, r, l, f.SplitEdge(from, l.Head), c)
		changed = true
	}
	if changed {
		r.finish()
	}
	return changed
}

func addUnrolledLoop(f *ir.Func, r repair, l *ir.Loop, before *ir.Block, c loops.Counter) {
	// The limit stops short of the end, without passing the least integer.
	b := &ir.Builder{Func: f, Block: before, Pos: c.Phi.Pos}
	short := int64(tuning.PartialFactor)
	if c.Test == l.Head && c.Tested() == c.Phi {
		short-- // the original tests before its first iteration, so it need not be left one
	}
	limit := b.Binary(ir.Sub, b.Binary(ir.Max, c.Limit, f.Const(ir.I32, math.MinInt32+short)), f.Const(ir.I32, short))
	head := f.SplitEdge(before, l.Head)
	in, phis := l.Head.PredIndex(head), l.Head.Phis()
	var outer []*ir.Value
	for _, phi := range phis {
		outer = append(outer, f.NewPhi(head, phi.Type, phi.Args[in]))
		phi.Args[in] = outer[len(outer)-1]
		phi.Args[in].Name = phi.Name
	}
	for range tuning.PartialFactor {
		peel(f, r, l).Blocks[c.Test].Take(0)
	}
	last := l.Head.Preds[in]
	for i, phi := range phis {
		outer[i].Args, phi.Args[in] = append(outer[i].Args, phi.Args[in]), outer[i]
	}
	last.Succs, l.Head.Preds[in] = []*ir.Block{head}, head
	head.Preds, head.Succs = append(head.Preds, last), append(head.Succs, l.Head)
	b.Block = head
	head.Cond = b.Binary(ir.Lt, outer[slices.Index(phis, c.Phi)], limit)
}
