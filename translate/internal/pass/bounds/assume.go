package bounds

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/analysis/ranges"
	"github.com/gokernel/gokernel/translate/internal/ir"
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
			// A loop gains so much without the branch that even a border is worth asking about.
			if !returns(s) || len(p.Flow().Loops) == 0 && p.spares(b.Cond, i == 1) {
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

// returns reports whether an item that comes to b ends there, or in the next block, and does nothing.
func returns(b *ir.Block) bool {
	if len(b.Values) == 0 && len(b.Succs) == 1 {
		b = b.Succs[0]
	}
	return len(b.Values)+len(b.Succs) == 0
}

// spares reports whether cond, with that truth, leaves out a border of the data, as i < len(s)-1 or y != h-1 does.
// A launch is then likely to have items there.
func (p prover) spares(cond *ir.Value, truth bool) bool {
	margin, ok := p.margin(cond, truth)
	if !ok {
		return true
	}
	var constant, step int64
	limits := 0
	for _, t := range margin {
		switch {
		case len(t.Factors) == 0:
			constant = t.Times
		case slices.ContainsFunc(t.Factors, func(v *ir.Value) bool { return !p.Computable(v) }):
			step = min(step, t.Times)
		default:
			limits++
		}
	}
	return limits > 1 || constant < step
}

// margin returns what is natural just where an inequality has that truth.
func (p prover) margin(cond *ir.Value, truth bool) (_ affine.Polynomial, ok bool) {
	margin := p.Gap(cond.Args[0], cond.Args[1])
	if cond.Op == ir.Lt {
		margin = margin.Minus(affine.Number(1))
	}
	if !truth {
		margin = affine.Number(-1).Minus(margin)
	}
	return margin, cond.Op == ir.Lt || cond.Op == ir.Le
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
		if !ok || g.full() {
			continue
		}
		if p.Computable(x) {
			x = y
		}
		for _, truth := range []bool{true, false} {
			if !p.followsFromClamp(b.Cond, truth, x) {
				continue
			}
			if t := p.Holds(b.Cond, truth, p.End(b)); passable(t, p.f.Bool(true)) {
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

// followsFromClamp reports whether cond has that truth if v lies within the limits to which it was clamped.
func (p prover) followsFromClamp(cond *ir.Value, truth bool, v *ir.Value) bool {
	margin, ok := p.margin(cond, truth)
	rest, slope, linear := margin.Linear(v)
	sign, _ := slope.Constant()
	if !ok || !linear {
		return false
	}
	// The margin is least at the lower limit if it rises with v, and otherwise at the upper.
	for v.Op == ir.Min || v.Op == ir.Max {
		limit := slices.IndexFunc(v.Args, p.Computable)
		if limit < 0 {
			return false
		}
		if least, constant := rest.Plus(slope.Times(p.Polynomial(v.Args[limit]))).Constant(); constant && least >= 0 && (v.Op == ir.Max) == (sign > 0) {
			return true
		}
		v = ranges.Strip(v.Args[1-limit])
	}
	return false
}
