package bounds

import (
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/ranges"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Prove removes the checks that a launch can be expected to pass, and adds them to the guard.
//
//	ok bool = lt globalid0 n   // the guard requires that the grid's size is at most n
//	check ok                   // removed
//
// One failed requirement costs a launch the whole variant, so a check stays unless a sample launch passes it.
func (g *Guard) Prove(f *ir.Func) {
	p := g.prover(f)
	proved := map[*ir.Value]bool{}
	for v := range f.Values() {
		if v.Op != ir.Check || g.full() {
			continue
		}
		if t := p.Holds(v.Args[0], true, p.Before(v)); p.likely(t, v.Args[0]) {
			p.require(t, ranges.Natural, p.Before(v))
			proved[v] = true
		}
	}
	g.Proved += len(proved)
	removeChecks(f, proved)
}

// likely reports whether some small sample launch passes t, the term for a condition.
func (p prover) likely(t *ranges.Term, cond *ir.Value) bool {
	for s := range ranges.Large {
		if t.In(s).Within(ranges.Natural) {
			return true
		}
	}
	// A sample's slices are equally long, but the one that is indexed may be much longer than the others.
	_, limit, ok := ranges.Compared(cond)
	if !ok {
		return false
	}
	long := map[format.Input]bool{}
	for _, factors := range p.Summands(limit) {
		if v := factors[0]; v.Op == ir.Input {
			long[p.f.Inputs[v.Int]] = true
		}
	}
	return t.With(func(in format.Input, t *ranges.Term) guard.Interval {
		if in.Kind == format.Length && !long[in] {
			return guard.Point(tuning.SampleLaunches[ranges.Usual].Signed)
		}
		return t.In(ranges.Usual)
	}).Within(ranges.Natural)
}
