package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A nest is a loop that does nothing but run another, each time from where that left off.
type nest struct {
	*scheduler
	outer, inner *loop
	counting     map[*ir.Value]bool // what depends on the counters
	entries      values             // the launch's own conditions for the inner loop to run
	starts       map[*ir.Value]affine.Polynomial
}

// collapse makes one long loop of a nest.
//
//	for y := range h { for x := range w { sum += a[y*w+x] } }    =>    for i := range h*w { sum += a[i] }
func (s *scheduler) collapse(inner *loop) bool {
	if inner.Parent == nil {
		return false
	}
	n := nest{s, s.counted(inner.Parent), inner, map[*ir.Value]bool{}, nil, map[*ir.Value]affine.Polynomial{}}
	if n.outer == nil || !n.onlyRepeats() || !n.continues() {
		return false
	}
	s.Block = n.outer.before
	length := n.ahead(inner.exactly)
	trips := s.Binary(ir.Mul, s.Convert(ir.I64, n.outer.trips), length)
	n.outer.needs = append(n.outer.needs, need{length, guard.Interval{Lo: 1, Hi: maxTrips}}, need{trips, guard.Interval{Lo: 0, Hi: maxTrips}})
	for _, cond := range n.entries {
		n.outer.needs = append(n.outer.needs, n.holding(cond))
	}
	s.require(n.outer)
	s.replace(n.outer, func() values { return n.run(s.Convert(ir.I32, trips)) })
	return true
}

// isOrder reports whether the difference of cond's operands tells that it holds, since the guard cannot compute a bool.
func isOrder(cond *ir.Value) bool {
	if cond.Op != ir.Lt && cond.Op != ir.Le {
		return false
	}
	low := cond.Args[0] // a large one could make the difference wrap
	return low.Type == ir.I32 || low.Type == ir.I64 && low.Op == ir.Const && low.Int == int64(int32(low.Int))
}

// holding returns the need that such a condition holds.
func (n *nest) holding(cond *ir.Value) need {
	c, least := n.copier(n.outer.holds), int64(0)
	if cond.Op == ir.Lt {
		least = 1
	}
	gap := n.Binary(ir.Sub, n.Convert(ir.I64, c.of(cond.Args[1])), n.Convert(ir.I64, c.of(cond.Args[0])))
	return need{gap, guard.Interval{Lo: least, Hi: 1 << 62}}
}

// given reports whether the launch alone decides v, and it can be computed before the nest.
func (n *nest) given(v *ir.Value) bool {
	if v.Op.IsLeaf() {
		return v.Op == ir.Input || v.Op == ir.Const || v.Op == ir.Computed
	}
	divides := (v.Op == ir.Div || v.Op == ir.Rem) && v.Args[1].Op != ir.Const
	return v.Op.IsPure() && (!divides || !n.outer.holds(v)) && !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return !n.given(a) })
}

// ahead computes a polynomial whose variables in the nest are all given.
func (n *nest) ahead(p affine.Polynomial) *ir.Value {
	c := n.copier(n.outer.holds)
	return n.polynomialOf(p, c.of)
}

// onlyRepeats reports whether the outer loop has no work of its own, and hands the inner one's results back to it.
func (n *nest) onlyRepeats() bool {
	outer, inner := n.outer, n.inner
	for _, b := range outer.Blocks {
		if slices.Contains(inner.Blocks, b) {
			continue
		}
		if n.flow.Loop(b) != outer.Loop || slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.Op != ir.Phi && !v.Op.IsPure() }) {
			return false
		}
		if b.Cond != nil && b != outer.test {
			if !isOrder(b.Cond) || !n.given(b.Cond) || len(b.Succs[0].Preds) != 1 || !n.flow.Dominates(b.Succs[0], inner.Head) {
				return false
			}
			n.entries = append(n.entries, b.Cond)
		}
	}
	return len(outer.carried) == len(inner.carried) && !slices.ContainsFunc(outer.carried, func(phi *ir.Value) bool {
		i := slices.Index(inner.starts(), phi)
		return i < 0 || n.afterInner(outer.next(phi)) != inner.last(inner.carried[i]) || slices.ContainsFunc(outer.values(), func(v *ir.Value) bool {
			return v.Op != ir.Phi && slices.Contains(v.Args, phi) || inner.holds(v) && v != inner.carried[i] && slices.Contains(v.Args, phi)
		})
	})
}

// afterInner returns what v is if the inner loop has run.
func (n *nest) afterInner(v *ir.Value) *ir.Value {
	if v.Op == ir.Phi && n.outer.holds(v) && !n.inner.holds(v) {
		if i := slices.IndexFunc(v.Block.Preds, func(b *ir.Block) bool { return n.flow.Dominates(n.inner.after, b) }); i >= 0 && v.Block != n.outer.Head {
			return n.afterInner(v.Args[i])
		}
	}
	return v
}

// continues reports whether the counters serve only for offsets that go on evenly from one inner loop to the next.
func (n *nest) continues() bool {
	outer, inner := n.outer, n.inner
	if inner.exactly == nil || inner.exactly.Has(func(v *ir.Value) bool { return !n.given(v) }) {
		return false
	}
	forms := affine.Analysis{}
	for _, l := range []*loop{outer, inner} {
		for _, phi := range l.Head.Phis() {
			if l.steps[phi] != nil {
				n.counting[phi] = true
				forms[phi] = forms.Of(l.start(phi)).Plus(affine.Analysis{}.Of(l.steps[phi]).Times(affine.Variable(l.iteration)))
			}
		}
	}
	for _, v := range outer.values() {
		uses := func(list values) bool {
			return slices.ContainsFunc(list, func(a *ir.Value) bool { return n.counting[a] })
		}
		switch {
		case n.counting[v] || v.Op == ir.Phi && !inner.holds(v):
			n.counting[v] = true
		case v.Op.IsPure():
			n.counting[v] = uses(v.Args)
		case v.Op == ir.Phi:
		case v.Op != ir.Load && v.Op != ir.Store || uses(v.Args[:1]) || uses(v.Args[2:]):
			return false
		case uses(v.Args[1:2]):
			rest, step, along := forms.Of(v.Args[1]).Linear(inner.iteration)
			start, leap, across := rest.Linear(outer.iteration)
			if _, constant := step.Constant(); !along || !across || !constant || len(leap.Minus(step.Times(inner.exactly))) > 0 ||
				start.Has(func(v *ir.Value) bool { return outer.holds(v) && !n.given(v) }) {
				return false
			}
			n.starts[v] = start
		}
	}
	for _, b := range inner.Blocks {
		if b != inner.test && n.counting[b.Cond] || slices.ContainsFunc(b.Phis(), func(phi *ir.Value) bool {
			if b == inner.Head {
				return !n.counting[phi] && n.counting[inner.next(phi)]
			}
			return slices.ContainsFunc(phi.Args, func(a *ir.Value) bool { return n.counting[a] })
		}) {
			return false
		}
	}
	return true
}

// run emits the one loop, and returns the outer one's carried values at its end.
func (n *nest) run(trips *ir.Value) (final values) {
	outer, inner := n.outer, n.inner
	var starts values
	for _, phi := range inner.starts() {
		starts = append(starts, outer.start(phi))
	}
	_, last := n.repeat(n.number(0), trips, 1, starts, func(i *ir.Value, carried values) values {
		c := n.copier(outer.holds)
		for phi := range inner.steps {
			c.copies[phi] = phi // nothing that is emitted uses it
		}
		for _, v := range inner.inputs() { // its first use may be under a branch, which the others are not
			if !n.counting[v] {
				c.of(v)
			}
		}
		return c.iterate(inner, i, carried, func(v *ir.Value) bool {
			if start, moves := n.starts[v]; moves {
				step, _ := inner.stride(v)
				bytes, _ := step.Constant()
				c.copies[v.Args[1]] = n.Elem(n.ahead(start), n.times(i, int(min(max(bytes, -1), 1))), max(bytes, -bytes, 1))
			}
			return n.counting[v]
		})
	})
	for _, phi := range outer.carried {
		final = append(final, last[slices.Index(inner.starts(), phi)])
	}
	return final
}
