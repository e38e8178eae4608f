package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Seeks reports whether what is in the arguments' memory may decide if a loop ends, as when it follows a list.
func Seeks(f *ir.Func) bool {
	flow := f.Flow()
	d := diverge(f, func(v *ir.Value) bool {
		o := accessed(v)
		return v.Op.Accesses() && v.Op != ir.Store && (o == nil || o.Space != ir.Constant)
	})
	return flow.Irreducible || slices.ContainsFunc(flow.Loops, func(l *ir.Loop) bool {
		return !countsUp(flow, l, d) && slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool {
			return b.Cond != nil && d.varies(b.Cond) && (!flow.Contains(l, b.Succs[0]) || !flow.Contains(l, b.Succs[1]))
		})
	})
}

// countsUp reports whether each turn of the loop tests that a counter is below a limit, and adds one to it.
// A limit from memory must be narrow, or else the counter must index a slice.
func countsUp(flow *ir.Flow, l *ir.Loop, d *divergence) bool {
	if len(l.Head.Preds) != 2 {
		return false
	}
	back := slices.IndexFunc(l.Head.Preds, func(p *ir.Block) bool { return flow.Contains(l, p) })
	return slices.ContainsFunc(l.Head.Phis(), func(counter *ir.Value) bool {
		next := counter.Args[back]
		return next.Increments(counter) && slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool {
			return b.Cond != nil && b.Cond.Op == ir.Lt && (b.Cond.Args[0] == counter || b.Cond.Args[0] == next) &&
				!flow.Contains(l, b.Succs[1]) && flow.Dominates(b, l.Head.Preds[back]) &&
				(!d.varies(b.Cond.Args[1]) || unconverted(b.Cond.Args[1]).Type.Size() <= 4 || indexed(flow, l, unconverted(counter)) != nil)
		})
	})
}
