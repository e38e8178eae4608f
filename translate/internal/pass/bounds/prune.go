package bounds

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/ranges"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Prune removes the checks that no launch can fail and the branches that none can take, and marks the operations
// that cannot wrap. It reports whether it removed anything.
//
//	i i64 = and x 7
//	ok bool = lt i 8
//	check ok              // removed
//	j i64 = add i 1       // marked nowrap
func Prune(f *ir.Func) bool {
	a := ranges.Analyze(f, ranges.NewTerms())
	proved, decided := map[*ir.Value]bool{}, map[*ir.Block]bool{}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == ir.Check && a.Holds(v.Args[0], true, a.Before(v)).Always().Within(ranges.Natural) {
				proved[v] = true
			}
			v.NoWrap = v.NoWrap || cannotWrap(a, v)
		}
		for _, truth := range []bool{true, false} {
			if b.Cond != nil && a.Holds(b.Cond, truth, a.End(b)).Always().Within(ranges.Natural) {
				decided[b] = truth
			}
		}
	}
	removeChecks(f, proved)
	decideBranches(f, decided)
	return len(proved)+len(decided) > 0
}

func removeChecks(f *ir.Func, proved map[*ir.Value]bool) {
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return proved[v] })
	}
}

// decideBranches makes conditions constant, and leaves it to tidying to remove the edges.
func decideBranches(f *ir.Func, decided map[*ir.Block]bool) {
	for _, b := range f.Blocks {
		if truth, ok := decided[b]; ok {
			b.Cond = f.Bool(truth)
		}
	}
}

// cannotWrap reports whether v keeps the promise of [ir.Value.NoWrap] in every launch.
func cannotWrap(a *ranges.Analysis, v *ir.Value) bool {
	switch {
	case !v.Type.IsInt():
	case v.Op == ir.Shl || v.Op == ir.Shr:
		return a.At(v.Args[1], a.Before(v)).Always().Within(guard.Interval{Lo: 0, Hi: v.Type.Bits() - 1})
	case !v.Type.IsSigned():
	case v.Op == ir.Div || v.Op == ir.Rem:
		return a.At(v.Args[1], a.Before(v)).Always().Within(ranges.Natural)
	case v.Op == ir.Add || v.Op == ir.Sub || v.Op == ir.Mul:
		within := ranges.TypeRange(v.Type)
		within.Lo = max(within.Lo, -within.Hi) // the least int64 is a sign that it may have overflowed
		return a.Unwrapped(v).Always().Within(within)
	}
	return false
}
