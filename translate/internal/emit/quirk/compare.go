package quirk

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// NVIDIA's compiler gets two kinds of comparison wrong, when it can relate their operands.
//
//   - It leaves a constant expression that overflows or divides by zero unfolded, and takes that to equal itself,
//     though it may be NaN.
//   - It miscounts the iterations of a loop that goes on while a <= b, if the two start a constant apart and then move
//     away from each other, as in `for i := start; i >= start; i++`.
//
// What it can relate depends on its own optimiser, so one operand of every such comparison goes through an
// optimisation barrier. That takes no instruction.

// OpaqueOperands orders f's blocks, and returns, for each comparison that needs it, the operand for [Opaque].
func OpaqueOperands(f *ir.Func) map[*ir.Value]*ir.Value {
	flow, opaque := f.Flow(), map[*ir.Value]*ir.Value{}
	exposed := map[*ir.Block]bool{}
	for _, l := range flow.Loops {
		plain := plainLoop(flow, l)
		for _, b := range l.Blocks {
			exposed[b] = exposed[b] || !plain
		}
	}
	counts := map[*ir.Value]bool{} // the driver may find it to be a loop's counter
	for v := range f.Values() {
		if exposed[v.Block] {
			counts[v] = v.Op == ir.Phi || v.Op.IsLoad() && slices.ContainsFunc(v.Args[0].Targets, isPrivate) ||
				v.Op.IsPure() && slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return counts[a] })
		}
	}
	for _, b := range f.Blocks {
		use := func(v *ir.Value, harmless bool) {
			if harmless || !v.Op.IsCompare() || v.Args[0].Op == ir.Const || v.Args[1].Op == ir.Const {
				return
			}
			x, y := v.Args[0], v.Args[1]
			if x.Type.IsFloat() && v.Op != ir.Lt || x.Type.IsInt() && (v.Op == ir.Lt || v.Op == ir.Le) && counts[v] {
				if opaque[v] = x; counts[x] {
					opaque[v] = y
				}
			}
		}
		for _, v := range b.Values {
			for i, a := range v.Args {
				use(a, (v.Op == ir.Check || v.Op == ir.Report) && i == 0 && a.Op == ir.Lt)
			}
		}
		if b.Cond != nil {
			use(b.Cond, plainExit(flow, flow.Loop(b), b))
		}
	}
	return opaque
}

func isPrivate(o *ir.Object) bool { return o.Space == ir.Private }

// plainLoop reports whether l has one way out, a plain one, so that no other comparison can come to end it.
func plainLoop(flow *ir.Flow, l *ir.Loop) bool {
	var exits []*ir.Block
	for _, b := range l.Blocks {
		if slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.Check || v.Op == ir.Report }) {
			return false
		}
		if slices.ContainsFunc(b.Succs, func(s *ir.Block) bool { return !flow.Contains(l, s) }) {
			exits = append(exits, b)
		}
	}
	return len(exits) == 1 && plainExit(flow, l, exits[0])
}

// plainExit reports whether b stays in l only while x < y, or while a counter that rises to a limit has not passed it.
func plainExit(flow *ir.Flow, l *ir.Loop, b *ir.Block) bool {
	c, stay, leave := b.Cond, b.Succs[0], b.Succs[1]
	if l == nil || c.Op != ir.Lt && c.Op != ir.Le || !c.Args[0].Type.IsInt() {
		return false
	}
	if c.Op == ir.Le && !flow.Contains(l, stay) {
		return true
	}
	if flow.Contains(l, leave) {
		return false
	}
	i := c.Args[0]
	return c.Op == ir.Lt || i.Op == ir.Phi && i.Block == l.Head && len(i.Args) == 2 && !flow.Contains(l, c.Args[1].Block) &&
		slices.ContainsFunc(i.Args, func(next *ir.Value) bool { return next.Increments(i) })
}
