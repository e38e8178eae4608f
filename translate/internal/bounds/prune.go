package bounds

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

const conditionDepth = 4

func (a *analysis) holds(cond *ir.Value, truth bool, at *fact) *term {
	return a.root.holds(cond, truth, at, conditionDepth)
}

// Prune removes the checks that no launch can fail and the branches that none can take, and marks the operations
// that are safe in C. It reports whether it removed anything.
func Prune(f *ir.Func) bool {
	a := analyze(f)
	proved, decided := map[*ir.Value]bool{}, map[*ir.Block]bool{}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == ir.Check && a.holds(v.Args[0], true, a.places[v.ID]).always.Within(natural) {
				proved[v] = true
			} else if t, within := a.safety(v); t != nil && t.always.Within(within) {
				v.NoWrap = true
			}
		}
		for _, truth := range []bool{true, false} {
			if b.Cond != nil && a.holds(b.Cond, truth, a.ends[b.ID]).always.Within(natural) {
				decided[b] = truth
			}
		}
	}
	apply(f, proved, decided)
	return len(proved)+len(decided) > 0
}

func apply(f *ir.Func, proved map[*ir.Value]bool, decided map[*ir.Block]bool) {
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return proved[v] })
		if truth, ok := decided[b]; ok {
			b.Cond = f.Bool(truth)
		}
	}
}

// safety returns a term, and the interval in which it must lie for v to be NoWrap. The term is nil if that means nothing.
func (a *analysis) safety(v *ir.Value) (*term, guard.Interval) {
	operand := a.root.operands(v)
	switch {
	case v.NoWrap || !v.Type.IsInt():
	case v.Op == ir.Shl || v.Op == ir.Shr:
		return operand(v.Args[1]), guard.Interval{Lo: 0, Hi: v.Type.Bits() - 1}
	case !v.Type.IsSigned():
	case v.Op == ir.Div || v.Op == ir.Rem:
		return operand(v.Args[1]), natural
	case v.Op == ir.Add || v.Op == ir.Sub || v.Op == ir.Mul:
		within := typeRange(v.Type)
		within.Lo = max(within.Lo, -within.Hi) // Unknown means that it may have overflowed
		return a.root.result(v, operand), within
	}
	return nil, guard.Interval{}
}

// Reserved returns, for each Reserve, the most elements that it can ask for in any launch, and whether the guard
// can compute the number.
func Reserved(f *ir.Func) (most map[*ir.Value]int64, fixed map[*ir.Value]bool) {
	a := analyze(f)
	most, fixed = map[*ir.Value]int64{}, map[*ir.Value]bool{}
	for v := range f.Values() {
		if v.Op == ir.Reserve {
			most[v], fixed[v] = max(0, a.root.rangeAt(v.Args[0], a.places[v.ID]).always.Hi), a.root.fixed(v.Args[0])
		}
	}
	return most, fixed
}
