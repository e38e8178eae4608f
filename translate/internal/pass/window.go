package pass

import (
	"math"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// UnrollWindows writes out the innermost loops whose limit is a small constant away from their start, or at most that
// where they are clamped. That can be told only once the arithmetic is known not to wrap, so it follows narrowing.
//
//	for r := y-1; r <= y+1; r++ { f(r) }                =>    f(y-1); f(y); f(y+1)
//	for r := max(y-1, 0); r < min(y+1, h); r++ { f(r) } =>    the same test and body twice, with no loop
func UnrollWindows(f *ir.Func) (changed bool) {
	flow, r, size := f.Flow(), newRepair(f), f.Size()
	for _, l := range flow.Loops {
		if l.Inner || loops.Has(l, isBarrier) {
			continue
		}
		w, ok := windowOf(flow, l)
		body := loops.Size(l)
		if !ok || w.trips*body > tuning.UnrolledSize || size+w.trips*body > tuning.UnrolledFunction {
			continue
		}
		size, changed = size+w.trips*body, true
		stays := flow.Contains(l, w.test.Succs[0])
		for n := range w.trips + 1 {
			if test := peel(f, r, l).Blocks[w.test]; n == w.trips {
				test.Cond = f.Bool(!stays)
			} else if w.exact {
				test.Cond = f.Bool(stays)
			}
		}
	}
	if changed {
		r.finish()
	}
	return changed
}

// A window is a test that every iteration makes, and that keeps a loop going at most that many times.
type window struct {
	test  *ir.Block
	trips int
	exact bool
}

func windowOf(flow *ir.Flow, l *ir.Loop) (window, bool) {
	from, latch := loops.Edges(flow, l)
	if from == nil {
		return window{}, false
	}
	forms := affine.Analysis{}
	for _, b := range l.Blocks {
		if b.Cond == nil || b.Cond.Op != ir.Lt && b.Cond.Op != ir.Le || b.Cond.Args[0].Type != ir.I32 || !flow.Dominates(b, latch) ||
			flow.Contains(l, b.Succs[0]) == flow.Contains(l, b.Succs[1]) {
			continue
		}
		// The loop goes on while the gap is positive.
		gap := forms.Of(b.Cond.Args[1]).Minus(forms.Of(b.Cond.Args[0]))
		if b.Cond.Op == ir.Le {
			gap = gap.Plus(affine.Number(1))
		}
		if flow.Contains(l, b.Succs[1]) {
			gap = affine.Number(1).Minus(gap)
		}
		for _, phi := range l.Head.Phis() {
			rest, slope, linear := gap.Linear(phi)
			sign, constant := slope.Constant()
			if phi.Type != ir.I32 || !linear || !constant || sign != 1 && sign != -1 {
				continue
			}
			step, constant := forms.Of(phi.Args[l.Head.PredIndex(latch)]).Minus(affine.Variable(phi)).Constant()
			closing := -sign * step
			if !constant || closing <= 0 || closing > math.MaxInt32 {
				continue
			}
			first := rest.Plus(slope.Times(forms.Of(phi.Args[l.Head.PredIndex(from)])))
			_, exact := first.Constant()
			limit := int64(tuning.ClampedTrips)
			if exact {
				limit = tuning.UnrolledTrips
			}
			if most := atMost(forms, first, tuning.ClampDepth); most <= limit*closing {
				return window{b, int((max(most, 0) + closing - 1) / closing), exact}, true
			}
		}
	}
	return window{}, false
}

// atMost returns a constant that p does not exceed, by taking that many of its clamps apart, or the largest integer.
func atMost(forms affine.Analysis, p affine.Polynomial, depth int) int64 {
	if n, constant := p.Constant(); constant {
		return n
	}
	most := int64(math.MaxInt64)
	if i := slices.IndexFunc(p, isClamp); i >= 0 && depth > 0 {
		for _, bound := range p[i].Factors[0].Args {
			most = min(most, atMost(forms, p.Minus(p[i:i+1]).Plus(forms.Of(bound).Times(affine.Number(p[i].Times))), depth-1))
		}
	}
	return most
}

// isClamp reports whether a term can only grow if its variable is replaced by one of that variable's operands.
func isClamp(t affine.Term) bool {
	return len(t.Factors) == 1 && t.Factors[0].Type == ir.I32 && (t.Times == 1 && t.Factors[0].Op == ir.Min || t.Times == -1 && t.Factors[0].Op == ir.Max)
}
