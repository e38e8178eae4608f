package ranges

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A loop's phi is bounded by induction: guess a range, work out from it what comes along the back edges, and keep
// that only if it lies within the guess. The test is part of the term, so it is made again for each launch.
//
// A range taken inside a loop is empty if the loop makes no iteration. The phi has a value even then, so such a range
// may only reach the phi's through a union.

// spent reports whether to leave a loop unknown. Each guess evaluates the loops inside it anew, so the work would
// otherwise grow exponentially with their depth.
func (s *scope) spent() bool {
	return s.depth >= tuning.InductionDepth || s.depth > 0 && *s.work > tuning.InductionWork
}

// headed returns the loop at whose head v is a phi, or nil.
func (a *Analysis) headed(v *ir.Value) *ir.Loop {
	if v.Op != ir.Phi {
		return nil
	}
	if l := a.flow.Loop(v.Block); l != nil && l.Head == v.Block {
		return l
	}
	return nil
}

// incoming returns the union of a phi's values on the edges that come from inside l, or from outside.
func (s *scope) incoming(phi *ir.Value, l *ir.Loop, inside bool, value func(*ir.Value, *fact) *Term) *Term {
	r := s.Interval(guard.Interval{Lo: 1, Hi: 0})
	for i, p := range phi.Block.Preds {
		if (l != nil && s.flow.Contains(l, p)) == inside {
			r = s.Op(guard.Union, r, value(phi.Args[i], s.onEdge(p, phi.Block)))
		}
	}
	return r
}

func (s *scope) phi(v *ir.Value) *Term {
	l := s.headed(v)
	switch {
	case l == nil:
		return s.incoming(v, nil, false, s.rangeAt)
	case l == s.loop && s.guess[v] != nil:
		return s.guess[v]
	case l == s.loop || s.spent():
		return s.unknown(v.Type)
	}
	r := s.induction(v, l)
	if change := s.change(v, l); change != nil {
		total := s.Op(guard.Add, s.incoming(v, l, false, s.rangeAt), s.Op(guard.Mul, s.backEdges(l), change))
		total = s.wrapped(s.given(total, s.backEdges(l), s.finite(change)), v.Type)
		if improves(total, r) {
			r = s.Op(guard.Meet, r, total)
		}
	}
	return r
}

var halfway = guard.Interval{Lo: -1 << 62, Hi: 1 << 62}

// induction returns the range of a phi at the head of l.
func (s *scope) induction(v *ir.Value, l *ir.Loop) *Term {
	if s.inductions[v] != nil {
		return s.inductions[v]
	}
	first := s.incoming(v, l, false, s.rangeAt)
	// A counter is bounded alone, and helps to bound the other phis.
	known := map[*ir.Value]*Term{}
	for _, phi := range l.Head.Phis() {
		if s.step(v, l) == nil && phi.Type.IsInt() && s.step(phi, l) != nil {
			known[phi] = s.induction(phi, l)
		}
	}
	round := func(guess *Term) *Term {
		known[v] = guess
		inner := s.newScope(s, l, known)
		return s.Op(guard.Union, first, s.incoming(v, l, true, inner.rangeAt))
	}
	r := round(s.unknown(v.Type))
	guesses := []*Term{s.Op(guard.AtLeast, r, first), s.Op(guard.AtMost, r, first)}
	if step := s.step(v, l); step != nil && step.Op == ir.Const && step.Int > 0 && v.Type.IsSigned() {
		guesses = guesses[:1]
	} else {
		guesses = append(guesses, s.Op(guard.Meet, r, s.Op(guard.Union, first, s.Point(0))), round(first))
	}
	for _, guess := range guesses {
		if held := s.Op(guard.Fit, round(guess), guess); improves(held, r) {
			r = s.Op(guard.Meet, r, held)
		}
	}
	// A test of the counter plus something bounds it only if that sum cannot wrap.
	if s.step(v, l) != nil && v.Type == ir.I64 && !r.In(Usual).Within(halfway) {
		guess := s.Op(guard.Meet, guesses[0], s.Interval(halfway))
		if held := s.Op(guard.Fit, round(guess), guess); improves(held, r) {
			r = s.Op(guard.Meet, r, held)
		}
	}
	s.inductions[v] = r
	return r
}

// next returns the one value that comes back to a phi, or nil.
func (a *Analysis) next(v *ir.Value, l *ir.Loop) (next *ir.Value) {
	for i, p := range v.Block.Preds {
		if a.flow.Contains(l, p) {
			if next != nil && next != v.Args[i] {
				return nil
			}
			next = v.Args[i]
		}
	}
	return next
}

// start returns the one value with which a phi enters its loop and the place where it does, or nil.
func (s *scope) start(v *ir.Value, l *ir.Loop) (start *ir.Value, at *fact) {
	for i, p := range v.Block.Preds {
		if !s.flow.Contains(l, p) {
			if start != nil {
				return nil, nil
			}
			start, at = v.Args[i], s.onEdge(p, v.Block)
		}
	}
	return start, at
}

// step returns what every iteration adds to a phi, if that is the same in each, or nil.
func (a *Analysis) step(v *ir.Value, l *ir.Loop) *ir.Value {
	if next := a.next(v, l); next != nil && next.Op == ir.Add {
		for i, arg := range next.Args {
			if step := next.Args[1-i]; arg == v && (!a.flow.Contains(l, step.Block) || a.Computable(step) && !a.mayFault(step, l, tuning.StepDepth)) {
				return step
			}
		}
	}
	return nil
}

// mayFault reports whether l may stop at a division on the way to v, a computable value. Its exact range is
// then empty, though the phi has its first value.
func (a *Analysis) mayFault(v *ir.Value, l *ir.Loop, depth int) bool {
	divides := (v.Op == ir.Div || v.Op == ir.Rem) && (v.Args[1].Op != ir.Const || v.Args[1].Is(0))
	return a.flow.Contains(l, v.Block) &&
		(depth == 0 || divides || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return a.mayFault(arg, l, depth-1) }))
}

func (s *scope) stepRange(step *ir.Value) *Term {
	if s.Computable(step) {
		return s.Exact(step)
	}
	return s.rangeOf(step)
}

// cannotWrap is natural if adding step to any value in r cannot wrap.
func (s *scope) cannotWrap(r, step *Term, t ir.Type) *Term {
	sum := s.Op(guard.Fit, s.Op(guard.Add, r, step), s.unknown(t))
	return s.Op(guard.Min, s.finite(sum), s.finite(r))
}

// onSteps trims r, a range of v, to the values that v takes if it is a counter that skips some.
func (s *scope) onSteps(v *ir.Value, r *Term) *Term {
	l := s.headed(v)
	if l == nil {
		return r
	}
	if s = s.home(v); l == s.loop || s.spent() {
		return r
	}
	step := s.step(v, l)
	if step == nil || step.Is(1) || step.Op == ir.Const && step.Int < 0 {
		return r
	}
	first, by := s.incoming(v, l, false, s.rangeAt), s.stepRange(step)
	travelled, stride := s.Op(guard.Sub, r, first), s.Op(guard.Max, by, s.Point(1))
	trimmed := s.Op(guard.Add, first, s.Op(guard.Mul, s.Op(guard.Div, travelled, stride), stride))
	return s.Op(guard.Meet, r, s.given(trimmed, s.Op(guard.Sub, by, s.Point(1)), s.finite(travelled), s.cannotWrap(s.induction(v, l), by, v.Type)))
}
