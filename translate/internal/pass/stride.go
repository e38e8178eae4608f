package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

const (
	stride     = 4
	maxStrided = 40 // values in a turn
)

// Stride puts before each short, counted loop over an argument a loop that makes several turns at a time. Their
// loads are then in flight together, and adjacent ones can be joined. The original makes the last turns.
func Stride(f *ir.Func) (changed bool) {
	flow, r := f.Flow(), newRepair(f)
	for _, l := range flow.Loops {
		from, size, branches := entrance(flow, l), 0, 0
		for _, b := range l.Blocks {
			size, branches = size+len(b.Values), branches+len(b.Succs)-1
		}
		if from == nil || branches != 1 || size > maxStrided || loopHas(l, func(v *ir.Value) bool { return v.Op.HasEffect() }) ||
			!loopHas(l, func(v *ir.Value) bool { return accessed(v) != nil && accessed(v).Space == ir.Global }) {
			continue
		}
		counter, end := counted(flow, l)
		if counter == nil || counter.Type != ir.I32 || end.Type != ir.I32 || slices.ContainsFunc(l.Blocks, testsUnsigned) {
			continue
		}
		if next := counter.Args[1-l.Head.PredIndex(from)]; next.Increments(counter) {
			takeStrides(f, r, l, f.SplitEdge(from, l.Head), counter, end)
			changed = true
		}
	}
	if changed {
		r.finish()
	}
	return changed
}

// testsUnsigned reports whether b, which can end only in its loop's test, takes a negative counter for a large one.
func testsUnsigned(b *ir.Block) bool { return b.Cond != nil && !b.Cond.Args[0].Type.IsSigned() }

func takeStrides(f *ir.Func, r repair, l *ir.Loop, before *ir.Block, counter, end *ir.Value) {
	// The limit stops short of the end, without passing the least integer.
	b := &ir.Builder{Func: f, Block: before, Pos: counter.Pos}
	short := int64(stride)
	if l.Head.Cond != nil && l.Head.Cond.Args[0] == counter {
		short-- // the original tests before its first turn, so it need not be left one
	}
	limit := b.Binary(ir.Sub, b.Binary(ir.Max, end, f.Const(ir.I32, -1<<31+short)), f.Const(ir.I32, short))
	head := f.SplitEdge(before, l.Head)
	in, phis := l.Head.PredIndex(head), l.Head.Phis()
	var outer []*ir.Value
	for _, phi := range phis {
		outer = append(outer, f.NewPhi(head, phi.Type, phi.Args[in]))
		phi.Args[in] = outer[len(outer)-1]
		phi.Args[in].Name = phi.Name
	}
	for range stride {
		c := peel(f, r, l)
		for _, original := range l.Blocks {
			if original.Cond != nil {
				c.Blocks[original].Take(0)
			}
		}
	}
	last := l.Head.Preds[in]
	for i, phi := range phis {
		outer[i].Args, phi.Args[in] = append(outer[i].Args, phi.Args[in]), outer[i]
	}
	last.Succs, l.Head.Preds[in] = []*ir.Block{head}, head
	head.Preds, head.Succs = append(head.Preds, last), append(head.Succs, l.Head)
	b.Block = head
	head.Cond = b.Binary(ir.Lt, outer[slices.Index(phis, counter)], limit)
}
