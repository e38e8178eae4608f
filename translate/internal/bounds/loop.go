package bounds

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A loop's phi is bounded by induction: guess a range, work out from it what comes back round the loop, and keep
// that only if it lies within the guess. The test is itself a step, so it is made again for each launch.
//
// An empty range means that code never runs, and so passes every test. A range taken inside a loop is empty if the loop
// makes no turn, so it must not empty that of a value which exists even then.

// Each guess evaluates the loops inside it anew, so past this depth or this work they are left unknown.
const (
	maxGuesses = 3
	maxWork    = 200
)

func (s *scope) spent() bool { return s.depth >= maxGuesses || s.depth > 0 && *s.work > maxWork }

func (s *scope) headed(phi *ir.Value) *ir.Loop {
	if l := s.flow.Loop(phi.Block); l != nil && l.Head == phi.Block && !s.flow.Irreducible {
		return l
	}
	return nil
}

// incoming returns the union of a phi's values on the edges that come from inside l, or from outside.
func (s *scope) incoming(phi *ir.Value, l *ir.Loop, inside bool, value func(*ir.Value, *fact) *term) *term {
	r := s.interval(guard.Interval{Lo: 1, Hi: 0})
	for i, p := range phi.Block.Preds {
		if (l != nil && s.flow.Contains(l, p)) == inside {
			r = s.op(guard.Union, r, value(phi.Args[i], s.onEdge(p, phi.Block)))
		}
	}
	return r
}

func (s *scope) phi(v *ir.Value) *term {
	l := s.headed(v)
	switch {
	case !s.flow.Reentered(v.Block):
		return s.incoming(v, nil, false, s.rangeAt)
	case l != nil && l == s.loop && s.guess[v] != nil:
		return s.guess[v]
	case l == nil || l == s.loop || s.spent():
		return s.anything(v.Type)
	}
	r := s.induction(v, l)
	if change := s.change(v, l); change != nil {
		total := s.op(guard.Add, s.incoming(v, l, false, s.rangeAt), s.op(guard.Mul, s.turns(l), change))
		total = s.wrapped(s.given(total, s.turns(l), s.finite(change)), v.Type)
		if improves(total, r) {
			r = s.op(guard.Meet, r, total)
		}
	}
	return r
}

// improves reports whether a is tighter than b at either end, for every launch or in a trial.
func improves(a, b *term) bool {
	tighter := func(a, b guard.Interval) bool { return !b.Within(a) }
	for i := range a.trials {
		if tighter(a.trials[i], b.trials[i]) {
			return true
		}
	}
	return tighter(a.always, b.always)
}

func (s *scope) induction(v *ir.Value, l *ir.Loop) *term {
	if s.inductions[v] != nil {
		return s.inductions[v]
	}
	first := s.incoming(v, l, false, s.rangeAt)
	// A counter is bounded alone, and helps to bound the other phis.
	known := map[*ir.Value]*term{}
	for _, phi := range l.Head.Phis() {
		if s.step(v, l) == nil && phi.Type.IsInt() && s.step(phi, l) != nil {
			known[phi] = s.induction(phi, l)
		}
	}
	round := func(guess *term) *term {
		known[v] = guess
		inner := s.newScope(s, l, known)
		return s.op(guard.Union, first, s.incoming(v, l, true, inner.rangeAt))
	}
	r := round(s.anything(v.Type))
	guesses := []*term{s.op(guard.AtLeast, r, first), s.op(guard.AtMost, r, first)}
	if step := s.step(v, l); step != nil && step.Op == ir.Const && step.Int > 0 && v.Type.IsSigned() {
		guesses = guesses[:1]
	} else {
		guesses = append(guesses, s.op(guard.Meet, r, s.op(guard.Union, first, s.point(0))), round(first))
	}
	for _, guess := range guesses {
		if held := s.op(guard.Fit, round(guess), guess); improves(held, r) {
			r = s.op(guard.Meet, r, held)
		}
	}
	s.inductions[v] = r
	return r
}

// next returns the one value that comes back to a phi, or nil.
func (s *scope) next(v *ir.Value, l *ir.Loop) (next *ir.Value) {
	for i, p := range v.Block.Preds {
		if s.flow.Contains(l, p) {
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

// step returns what every turn adds to a phi, if that is the same in each, or nil.
func (s *scope) step(v *ir.Value, l *ir.Loop) *ir.Value {
	if next := s.next(v, l); next != nil && next.Op == ir.Add {
		for i, a := range next.Args {
			if step := next.Args[1-i]; a == v && (!s.flow.Contains(l, step.Block) || s.fixed(step) && !s.mayFault(step, l, 8)) {
				return step
			}
		}
	}
	return nil
}

// mayFault reports whether l may stop at a division on the way to v, a fixed value.
func (s *scope) mayFault(v *ir.Value, l *ir.Loop, depth int) bool {
	return s.flow.Contains(l, v.Block) && (depth == 0 || (v.Op == ir.Div || v.Op == ir.Rem) && v.Args[1].Op != ir.Const ||
		slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return s.mayFault(a, l, depth-1) }))
}

func (s *scope) stepRange(step *ir.Value) *term {
	if s.fixed(step) {
		return s.exact(step)
	}
	return s.rangeOf(step)
}

// steady is natural if adding step to any value in r cannot wrap.
func (s *scope) steady(r, step *term, t ir.Type) *term {
	sum := s.op(guard.Fit, s.op(guard.Add, r, step), s.anything(t))
	return s.op(guard.Min, s.finite(sum), s.finite(r))
}

// onStride trims r, a range of v, to the values that v takes if it is a counter with a stride.
func (s *scope) onStride(v *ir.Value, r *term) *term {
	if v.Op != ir.Phi {
		return r
	}
	s = s.home(v)
	l := s.headed(v)
	if l == nil || l == s.loop || s.spent() {
		return r
	}
	step := s.step(v, l)
	if step == nil || step.Is(1) || step.Op == ir.Const && step.Int < 0 {
		return r
	}
	first, by := s.incoming(v, l, false, s.rangeAt), s.stepRange(step)
	travelled, stride := s.op(guard.Sub, r, first), s.op(guard.Max, by, s.point(1))
	trimmed := s.op(guard.Add, first, s.op(guard.Mul, s.op(guard.Div, travelled, stride), stride))
	return s.op(guard.Meet, r, s.given(trimmed, s.op(guard.Sub, by, s.point(1)), s.finite(travelled), s.steady(s.induction(v, l), by, v.Type)))
}

// turns returns how often a loop may have gone back to its head.
func (s *scope) turns(l *ir.Loop) *term {
	if s.turnsOf[l] != nil {
		return s.turnsOf[l]
	}
	n := s.interval(guard.Unknown)
	for _, v := range l.Head.Phis() {
		if !v.Type.IsInt() {
			continue
		}
		if s.shrinks(v, l) {
			n = s.op(guard.Meet, n, s.interval(guard.Interval{Lo: 0, Hi: s.shrinkTurns(v, l)}))
		}
		by := s.ownChange(v, l)
		if by == nil {
			continue
		}
		r := s.induction(v, l)
		span, pace := s.op(guard.Sub, r, r), s.op(guard.Max, by, s.op(guard.Sub, s.point(0), by))
		// The change has one sign if its magnitude is at least 1 throughout.
		count := s.op(guard.AtMost, s.interval(natural), s.op(guard.Div, span, s.op(guard.Max, pace, s.point(1))))
		n = s.op(guard.Meet, n, s.given(count, s.op(guard.Sub, pace, s.point(1)), s.finite(span), s.steady(r, by, v.Type)))
	}
	s.turnsOf[l] = s.op(guard.Union, n, s.point(0))
	return s.turnsOf[l]
}

// shrinks reports whether each turn divides v by a constant, and the loop goes on only while v or that quotient is
// not zero.
func (s *scope) shrinks(v *ir.Value, l *ir.Loop) bool {
	next := s.next(v, l)
	if next == nil || next.Op != ir.Div && next.Op != ir.Shr || next.Args[0] != v || next.Args[1].Op != ir.Const ||
		next.Args[1].Int < 1 || next.Op == ir.Div && next.Args[1].Int < 2 {
		return false
	}
	for _, p := range l.Head.Preds {
		stops := !s.flow.Contains(l, p)
		for c := s.onEdge(p, l.Head); c != s.places[v.ID] && c != nil && !stops; c = c.before {
			mine := func(x *ir.Value) bool { return x == v || x == next }
			stuck := next.Op == ir.Shr && v.Type.IsSigned() // at -1, which is large if it is compared unsigned
			stops = c.op == ir.Ne && (mine(c.x) && c.y.Is(0) || mine(c.y) && c.x.Is(0)) && !stuck ||
				mine(c.y) && (!stuck || !c.unsigned) && c.x.Op == ir.Const && (c.op == ir.Lt && c.x.Int >= 0 || c.op == ir.Le && c.x.Int > 0)
		}
		if !stops {
			return false
		}
	}
	return true
}

func (s *scope) shrinkTurns(v *ir.Value, l *ir.Loop) (n int64) {
	next := s.next(v, l)
	for most := ^uint64(0) >> (64 - v.Type.Bits()); most != 0; n++ {
		less, _ := ir.Evaluate(next.Op, ir.U64, int64(most), next.Args[1].Int)
		most = uint64(less)
	}
	return n
}

// ownChange returns what one turn adds to v, knowing nothing of the loop's phis, or nil.
func (s *scope) ownChange(v *ir.Value, l *ir.Loop) *term {
	return s.newScope(s, l, nil).turnChange(v, l)
}

// change returns what one turn, or none, adds to v, or nil if it does something else to it.
func (s *scope) change(v *ir.Value, l *ir.Loop) *term {
	if s.ownChange(v, l) == nil {
		return nil
	}
	guess := map[*ir.Value]*term{}
	for _, phi := range l.Head.Phis() {
		if phi.Type.IsInt() {
			guess[phi] = s.induction(phi, l)
		}
	}
	change := s.newScope(s, l, guess).turnChange(v, l)
	if change == nil { // the limit on work can end this walk, though it let the first one through
		return nil
	}
	return s.op(guard.Union, change, s.point(0))
}

func (s *scope) turnChange(v *ir.Value, l *ir.Loop) *term {
	w := walk{s, l, map[*ir.Value]*term{v: s.point(0)}}
	return w.union(v, l, true)
}

// A walk finds how far values are from one phi, modulo their width.
type walk struct {
	*scope
	over  *ir.Loop
	known map[*ir.Value]*term
}

func (w walk) union(phi *ir.Value, l *ir.Loop, inside bool) *term {
	lost := false
	r := w.incoming(phi, l, inside, func(v *ir.Value, _ *fact) *term {
		d := w.distance(v)
		if lost = lost || d == nil; lost {
			return w.point(0)
		}
		return d
	})
	if lost {
		return nil
	}
	return r
}

func (w walk) distance(v *ir.Value) *term {
	d, seen := w.known[v]
	if seen || !w.flow.Contains(w.over, v.Block) {
		return d
	}
	w.known[v] = nil
	switch v.Op {
	case ir.Add, ir.Sub:
		if x := w.distance(v.Args[0]); x != nil {
			d = w.op(steps[v.Op], x, w.amount(v, 1))
		} else if y := w.distance(v.Args[1]); y != nil && v.Op == ir.Add {
			d = w.op(guard.Add, y, w.amount(v, 0))
		}
	case ir.Select:
		if x, y := w.distance(v.Args[1]), w.distance(v.Args[2]); x != nil && y != nil {
			d = w.op(guard.Union, x, y)
		}
	case ir.Phi:
		d = w.phiDistance(v)
	default:
	}
	w.known[v] = d
	return d
}

// amount returns the range of an operand. An unsigned constant may stand for a negative one.
func (w walk) amount(v *ir.Value, i int) *term {
	if c := v.Args[i]; c.Op == ir.Const {
		spare := 64 - c.Type.Bits()
		return w.point(c.Int << spare >> spare)
	}
	return w.rangeAt(v.Args[i], w.places[v.ID])
}

func (w walk) phiDistance(v *ir.Value) *term {
	if !w.flow.Reentered(v.Block) {
		return w.union(v, nil, false)
	}
	inner := w.headed(v)
	if inner == nil || inner == w.over || w.spent() {
		return nil
	}
	first, change := w.union(v, inner, false), w.change(v, inner)
	if first == nil || change == nil {
		return nil
	}
	return w.given(w.op(guard.Add, first, w.op(guard.Mul, w.turns(inner), change)), w.turns(inner), w.finite(change))
}
