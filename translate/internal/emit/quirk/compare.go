package quirk

import (
	"slices"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// NVIDIA's compiler gets three kinds of comparison wrong.
//
//   - It leaves a constant expression that overflows or divides by zero unfolded, and takes that to equal itself,
//     though it may be NaN.
//   - It takes `x < 0 ? x : 0` for a minimum, which keeps the sign of -0. Its assembler takes `|x| >= 0` for true in such a
//     choice, though x may be NaN.
//   - It counts the iterations of a loop on a < b or a <= b as if each brought a nearer to b. That is wrong if the two
//     move apart, as in `for i < n { i-- }`, even where the loop does not run at all, or if the step is zero.
//
// Its own optimiser decides which comparisons come to end a loop. So all counters go through an optimisation barrier,
// except where they are sure to approach their bound.

// An Operand is an argument of one value.
type Operand struct{ Of, Value *ir.Value }

// OpaqueOperands orders f's blocks, and returns the operands to hide: floats for [Opaque], integers for [UnknownCounter].
func OpaqueOperands(f *ir.Func) map[Operand]bool {
	flow, opaque := f.Flow(), map[Operand]bool{}
	counts := possibleCounters(f, flow)
	use := func(v *ir.Value, harmless bool) {
		if harmless || !v.Op.IsCompare() {
			return
		}
		switch x, y := v.Args[0], v.Args[1]; {
		case x.Type.IsFloat() && v.Op != ir.Lt && x.Op != ir.Const && y.Op != ir.Const:
			opaque[Operand{v, x}] = true
		case x.Type.IsFloat() && (v.Op == ir.Lt || v.Op == ir.Le):
			for _, a := range v.Args {
				opaque[Operand{v, a}] = mayBeZero(a) || a.Op == ir.Const && BoundsMagnitude(v)
			}
		case ordersIntegers(v) && counts[v]:
			opaque[Operand{v, x}], opaque[Operand{v, y}] = counts[x], counts[y]
		}
	}
	for _, b := range f.Blocks {
		l := flow.Loop(b)
		for _, v := range b.Values {
			for i, a := range v.Args {
				use(a, isCheck(v) && i == 0 && plainCheck(flow, l, a))
			}
		}
		if b.Cond != nil {
			use(b.Cond, plainExit(flow, l, b))
		}
	}
	return opaque
}

// mayBeZero reports whether a float is a constant zero, or is one on some path.
func mayBeZero(v *ir.Value) bool {
	isZero := func(a *ir.Value) bool { return a.Op == ir.Const && a.Type == v.Type && a.Float() == 0 }
	return isZero(v) || (v.Op == ir.Phi || v.Op == ir.Select) && slices.ContainsFunc(v.Args, isZero)
}

// BoundsMagnitude reports whether v compares a float32's magnitude, or its negation, with a constant that only a NaN fails.
// That constant must be hidden from the assembler too.
func BoundsMagnitude(v *ir.Value) bool {
	isMagnitude := func(a *ir.Value) bool {
		f, ok := a.Aux.(*ir.Function)
		return ok && a.Type == ir.F32 && strings.HasPrefix(f.C, "fabs(")
	}
	x, y := v.Args[0], v.Args[1]
	return x.Op == ir.Const && isMagnitude(y) && (x.Float() < 0 || x.Float() == 0 && v.Op == ir.Le) ||
		y.Op == ir.Const && x.Op == ir.Neg && isMagnitude(x.Args[0]) && y.Float() >= 0
}

// possibleCounters returns the values that the driver may find to change regularly in a loop that is not plain.
func possibleCounters(f *ir.Func, flow *ir.Flow) map[*ir.Value]bool {
	exposed, counts := map[*ir.Block]bool{}, map[*ir.Value]bool{}
	for _, l := range flow.Loops {
		plain := plainLoop(flow, l)
		for _, b := range l.Blocks {
			exposed[b] = exposed[b] || !plain
		}
	}
	for v := range f.Values() {
		if exposed[v.Block] {
			counts[v] = v.Op == ir.Phi || followsCounters(v, counts)
		}
	}
	return counts
}

// followsCounters reports whether v is computed from counters, or is read from an array that a driver may turn into some.
func followsCounters(v *ir.Value, counts map[*ir.Value]bool) bool {
	return v.Op.IsLoad() && slices.ContainsFunc(v.Args[0].Targets, isPrivate) ||
		v.Op.IsPure() && slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return counts[a] })
}

func isPrivate(o *ir.Object) bool { return o.Space == ir.Private }

func isCheck(v *ir.Value) bool { return v.Op == ir.Check || v.Op == ir.Report }

func ordersIntegers(v *ir.Value) bool {
	return (v.Op == ir.Lt || v.Op == ir.Le) && v.Args[0].Type.IsInt()
}

// plainLoop reports whether l has one way out, a plain one, so that no other comparison can come to end it.
func plainLoop(flow *ir.Flow, l *ir.Loop) bool {
	exits := slices.DeleteFunc(slices.Clone(l.Blocks), func(b *ir.Block) bool { return !flow.Leaves(l, b) })
	return len(exits) == 1 && plainExit(flow, l, exits[0]) && !loops.Has(l, isCheck)
}

// plainExit reports whether b leaves l once a counter, which moves towards a bound, has reached it.
func plainExit(flow *ir.Flow, l *ir.Loop, b *ir.Block) bool {
	if l == nil || !ordersIntegers(b.Cond) {
		return false
	}
	switch gain(flow, l, b.Cond) {
	case loops.Rising:
		return !flow.Contains(l, b.Succs[1])
	case loops.Falling:
		return !flow.Contains(l, b.Succs[0])
	default:
		return false
	}
}

// plainCheck reports whether c, which must hold for l to go on, tests a counter that moves towards its bound, or an
// index that does not move steadily away from its length.
func plainCheck(flow *ir.Flow, l *ir.Loop, c *ir.Value) bool {
	if l == nil || !ordersIntegers(c) {
		return false
	}
	g := gain(flow, l, c)
	return g == loops.Rising || c.Op == ir.Lt && g != loops.Falling
}

// gain returns the trend of a comparison's left operand less its right one.
func gain(flow *ir.Flow, l *ir.Loop, c *ir.Value) loops.Trend {
	return loops.TrendOf(flow, l, c.Args[0]).Plus(loops.TrendOf(flow, l, c.Args[1]).Reversed())
}
