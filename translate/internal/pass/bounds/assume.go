package bounds

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/ranges"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// AssumeInRange removes the branches by which items past the end of the data return at once, and has the guard ask
// that there are no such items. It reports whether there was such a branch.
//
//	past bool = le n globalid0          // the guard requires that the grid's size is at most n
//	if past goto done else work         // becomes: if false
func (g *Guard) AssumeInRange(f *ir.Func) bool {
	p := g.prover(f)
	decided := map[*ir.Block]bool{}
	for _, b := range f.Blocks {
		if _, _, ok := p.testsAgainstLaunch(b); !ok || p.Flow().Loop(b) != nil {
			continue
		}
		for i, s := range b.Succs {
			if len(s.Values)+len(s.Succs) > 0 {
				continue
			}
			if t := p.Holds(b.Cond, i == 1, p.End(b)); t.In(ranges.Usual).Within(ranges.Natural) {
				p.require(t, ranges.Natural, p.End(b))
				decided[b] = i == 1
				break
			}
		}
	}
	decideBranches(f, decided)
	return len(decided) > 0
}

// AssumeClamped removes the branches that test a value against the limits to which it was just clamped, as an image's
// At does after min and max. They go one way unless the limits are crossed, which the guard rules out.
//
//	above i64 = max x lo
//	within i64 = min above hi
//	ok bool = le lo within              // the guard requires that lo <= hi
//	if ok goto inside else outside      // becomes: if true
func (g *Guard) AssumeClamped(f *ir.Func) bool {
	p := g.prover(f)
	decided := map[*ir.Block]bool{}
	for _, b := range f.Blocks {
		x, y, ok := p.testsAgainstLaunch(b)
		if !ok || g.full() || !p.clamps(x, y, tuning.ClampDepth) && !p.clamps(y, x, tuning.ClampDepth) {
			continue
		}
		for _, truth := range []bool{true, false} {
			if t := p.Holds(b.Cond, truth, p.End(b)); t.With(ascending).Within(ranges.Natural) {
				p.require(t, ranges.Natural, p.End(b))
				decided[b] = truth
				break
			}
		}
	}
	decideBranches(f, decided)
	return len(decided) > 0
}

// testsAgainstLaunch returns the integers that b's branch compares, if the guard can compute just one of them.
func (p prover) testsAgainstLaunch(b *ir.Block) (x, y *ir.Value, ok bool) {
	if b.Cond == nil {
		return nil, nil, false
	}
	x, y, ok = ranges.Compared(b.Cond)
	return x, y, ok && p.Computable(x) != p.Computable(y)
}

// clamps reports whether v comes from a minimum or maximum with limit, or with limit plus something.
func (p prover) clamps(v, limit *ir.Value, depth int) bool {
	return depth > 0 && (v.Op == ir.Min || v.Op == ir.Max || v.Op == ir.Add && p.Computable(v)) &&
		slices.ContainsFunc(v.Args, func(x *ir.Value) bool { return x == limit || p.clamps(x, limit, depth-1) })
}

// ascending is a sample launch whose scalars rise, since a lower limit is usually declared before an upper one.
func ascending(in format.Input, t *ranges.Term) guard.Interval {
	if in.Kind == format.Scalar {
		return guard.Point(tuning.SampleLaunches[ranges.Usual].Signed + in.Offset)
	}
	return t.In(ranges.Large)
}
