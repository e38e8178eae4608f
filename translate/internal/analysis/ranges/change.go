package ranges

import (
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Induction cannot bound a sum that grows in every iteration. Its range is its start, plus what one iteration adds
// times the number of iterations, which another phi of the loop gives.

// backEdges returns how often a loop may have gone back to its head. It has a negative part if that is unknown.
func (s *scope) backEdges(l *ir.Loop) *Term {
	if s.backEdgesOf[l] != nil {
		return s.backEdgesOf[l]
	}
	n := s.Interval(guard.Unknown)
	for _, v := range l.Head.Phis() {
		if !v.Type.IsInt() {
			continue
		}
		if s.shrinks(v, l) {
			n = s.Op(guard.Meet, n, s.Interval(guard.Interval{Lo: 0, Hi: s.shrinkCount(v, l)}))
		}
		by := s.ownChange(v, l)
		if by == nil {
			continue
		}
		r := s.induction(v, l)
		span, pace := s.Op(guard.Sub, r, r), s.Op(guard.Max, by, s.Op(guard.Sub, s.Point(0), by))
		// The change has one sign if its magnitude is at least 1 throughout.
		count := s.Op(guard.AtMost, s.Interval(Natural), s.Op(guard.Div, span, s.Op(guard.Max, pace, s.Point(1))))
		n = s.Op(guard.Meet, n, s.given(count, s.Op(guard.Sub, pace, s.Point(1)), s.finite(span), s.cannotWrap(r, by, v.Type)))
	}
	s.backEdgesOf[l] = s.Op(guard.Union, n, s.Point(0))
	return s.backEdgesOf[l]
}

// shrinks reports whether each iteration divides v by a constant, and the loop goes on only while v or that quotient is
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

// shrinkCount returns how many iterations make any value of v zero.
func (s *scope) shrinkCount(v *ir.Value, l *ir.Loop) (n int64) {
	next := s.next(v, l)
	for most := ^uint64(0) >> (64 - v.Type.Bits()); most != 0; n++ {
		less, _ := ir.Evaluate(next.Op, ir.U64, int64(most), next.Args[1].Int)
		most = uint64(less)
	}
	return n
}

// ownChange returns what one iteration adds to v, knowing nothing of the loop's phis, or nil.
func (s *scope) ownChange(v *ir.Value, l *ir.Loop) *Term {
	return s.newScope(s, l, nil).iterationChange(v, l)
}

// change returns what one iteration, or none, adds to v, or nil if it does something else to it.
func (s *scope) change(v *ir.Value, l *ir.Loop) *Term {
	if s.ownChange(v, l) == nil {
		return nil
	}
	guess := map[*ir.Value]*Term{}
	for _, phi := range l.Head.Phis() {
		if phi.Type.IsInt() {
			guess[phi] = s.induction(phi, l)
		}
	}
	change := s.newScope(s, l, guess).iterationChange(v, l)
	if change == nil { // the limit on work can end this walk, though it let the first one through
		return nil
	}
	return s.Op(guard.Union, change, s.Point(0))
}

func (s *scope) iterationChange(v *ir.Value, l *ir.Loop) *Term {
	w := walk{s, l, map[*ir.Value]*Term{v: s.Point(0)}}
	return w.union(v, l, true)
}

// A walk finds how far values are from one phi, modulo their width. A distance is nil if it is unknown.
type walk struct {
	*scope
	over  *ir.Loop
	known map[*ir.Value]*Term
}

func (w walk) union(phi *ir.Value, l *ir.Loop, inside bool) *Term {
	lost := false
	r := w.incoming(phi, l, inside, func(v *ir.Value, _ *fact) *Term {
		d := w.distance(v)
		if lost = lost || d == nil; lost {
			return w.Point(0)
		}
		return d
	})
	if lost {
		return nil
	}
	return r
}

func (w walk) distance(v *ir.Value) *Term {
	d, seen := w.known[v]
	if seen || !w.flow.Contains(w.over, v.Block) {
		return d
	}
	w.known[v] = nil
	switch v.Op {
	case ir.Add, ir.Sub:
		if x := w.distance(v.Args[0]); x != nil {
			d = w.Op(guardOps[v.Op], x, w.amount(v, 1))
		} else if y := w.distance(v.Args[1]); y != nil && v.Op == ir.Add {
			d = w.Op(guard.Add, y, w.amount(v, 0))
		}
	case ir.Select:
		if x, y := w.distance(v.Args[1]), w.distance(v.Args[2]); x != nil && y != nil {
			d = w.Op(guard.Union, x, y)
		}
	case ir.Phi:
		d = w.phiDistance(v)
	default:
	}
	w.known[v] = d
	return d
}

// amount returns the range of an operand. An unsigned constant may stand for a negative one.
func (w walk) amount(v *ir.Value, i int) *Term {
	if c := v.Args[i]; c.Op == ir.Const {
		spare := 64 - c.Type.Bits()
		return w.Point(c.Int << spare >> spare)
	}
	return w.rangeAt(v.Args[i], w.places[v.ID])
}

func (w walk) phiDistance(v *ir.Value) *Term {
	inner := w.headed(v)
	if inner == nil {
		return w.union(v, nil, false)
	}
	if inner == w.over || w.spent() {
		return nil
	}
	first, change := w.union(v, inner, false), w.change(v, inner)
	if first == nil || change == nil {
		return nil
	}
	return w.given(w.Op(guard.Add, first, w.Op(guard.Mul, w.backEdges(inner), change)), w.backEdges(inner), w.finite(change))
}
