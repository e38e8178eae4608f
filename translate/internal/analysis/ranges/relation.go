package ranges

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Intervals forget that i < len(s) is about the same i. To compare two values, their difference is also written as
// a polynomial, in which equal parts cancel, and known inequalities are taken out of it. All of that holds modulo
// 2⁶⁴, so a result counts only where no evaluation overflows.

// Gap returns y - x.
func (a *Analysis) Gap(x, y *ir.Value) affine.Polynomial { return a.forms.Of(y).Minus(a.forms.Of(x)) }

func (s *scope) evaluate(p affine.Polynomial, at *fact) *Term {
	sum := s.Point(0)
	for _, m := range p {
		product := s.Point(m.Times)
		for _, v := range m.Factors {
			product = s.Op(guard.Mul, product, s.rangeAt(v, at))
		}
		sum = s.Op(guard.Add, sum, product)
	}
	return sum
}

// A relation says that y - x >= least, provided that the condition is natural.
type relation struct {
	x, y      *ir.Value
	least     int64
	condition func() *Term
}

func least(op ir.Op) int64 {
	if op == ir.Lt {
		return 1
	}
	return 0
}

// relations returns what is known at a place, and of p's own factors.
func (s *scope) relations(p affine.Polynomial, at *fact) (list []relation) {
	for _, m := range p {
		if len(m.Factors) == 1 {
			list = append(list, s.definingRelations(m.Factors[0])...)
		}
	}
	for c, n := at, 0; c != nil && n < tuning.Relations; c, n = c.before, n+1 {
		r := relation{c.x, c.y, least(c.op), nil}
		if c.unsigned {
			r.condition = func() *Term { return s.other(c, true) }
		}
		if c.op != ir.Ne {
			list = append(list, r)
		}
		if c.op == ir.Eq {
			list = append(list, relation{x: c.y, y: c.x})
		}
	}
	return list
}

// definingRelations returns what follows from how v is computed.
func (s *scope) definingRelations(v *ir.Value) (list []relation) {
	var lower func() *Term // that a uint64's operands are in the lower half
	if v.Type == ir.U64 && len(v.Args) == 2 && v.Op != ir.Phi {
		lower = func() *Term { return s.Op(guard.Min, s.operands(v)(v.Args[0]), s.operands(v)(v.Args[1])) }
	}
	switch v.Op {
	case ir.Min:
		return []relation{{v, v.Args[0], 0, lower}, {v, v.Args[1], 0, lower}}
	case ir.Max:
		return []relation{{v.Args[0], v, 0, lower}, {v.Args[1], v, 0, lower}}
	case ir.Rem:
		return []relation{{v, v.Args[1], 1, func() *Term { return s.operands(v)(v.Args[1]) }}}
	case ir.Phi:
		return s.home(v).counterRelations(v)
	default:
		return nil
	}
}

// counterRelations relates a loop's phi to its start, and to a limit that is tested before each iteration.
func (s *scope) counterRelations(v *ir.Value) (list []relation) {
	l := s.headed(v)
	if l == nil || l == s.loop || s.spent() {
		return nil
	}
	start, entry := s.start(v, l)
	if start == nil {
		return nil
	}
	if step := s.step(v, l); step != nil {
		moves := func(sign int64) func() *Term {
			return func() *Term {
				by := s.stepRange(step)
				return s.Op(guard.Min, s.Op(guard.Mul, by, s.Point(sign)), s.cannotWrap(s.induction(v, l), by, v.Type))
			}
		}
		list = append(list, relation{start, v, 0, moves(1)}, relation{v, start, 0, moves(-1)})
	}
	if len(v.Args) != 2 {
		return list
	}
	latch := v.Block.Preds[slices.IndexFunc(v.Block.Preds, func(p *ir.Block) bool { return s.flow.Contains(l, p) })]
	if c := s.onEdge(latch, v.Block); c != nil && c.op == ir.Lt && c.x == s.next(v, l) && !s.flow.Contains(l, c.y.Block) {
		list = append(list, relation{v, c.y, 1, func() *Term {
			first := s.Op(guard.Sub, s.difference(start, c.y, entry), s.Point(1))
			if c.unsigned {
				return s.Op(guard.Min, first, s.rangeAt(c.y, entry))
			}
			return first
		}})
	}
	return list
}

// multiple returns a k > 0 for which p - k×q loses a term that differs between items, or 0.
func (s *scope) multiple(p, q affine.Polynomial) int64 {
	for _, m := range p {
		for _, n := range q {
			if slices.Equal(m.Factors, n.Factors) && slices.ContainsFunc(m.Factors, func(v *ir.Value) bool { return v.Op != ir.Input }) &&
				m.Times%n.Times == 0 && m.Times/n.Times > 0 {
				return m.Times / n.Times
			}
		}
	}
	return 0
}

// improve narrows best, a range of a number that equals p modulo 2⁶⁴. The number fits in an int64 if valid is natural,
// so it then equals any evaluation of p that does not overflow.
func (s *scope) improve(best *Term, p affine.Polynomial, at *fact, valid *Term) *Term {
	floor := best.always.Lo
	offer := func(t *Term) {
		// A gain for every launch counts even where valid is not natural for all, since the sample may not show it.
		if t.always.Lo > max(floor, best.always.Lo) || t.In(Usual).Lo > best.In(Usual).Lo || best.op == guard.Const && improves(t, best) {
			best, floor = s.Op(guard.Meet, best, s.given(t, valid)), max(floor, t.always.Lo)
		}
	}
	var take func(p affine.Polynomial, taken *Term, depth int)
	take = func(p affine.Polynomial, taken *Term, depth int) {
		offer(s.Op(guard.Add, s.evaluate(p, at), taken))
		if depth == 0 || floor > 0 {
			return
		}
		tried := 0
		for _, r := range s.relations(p, at) {
			q := s.Gap(r.x, r.y)
			k := s.multiple(p, q)
			if k == 0 {
				continue
			}
			gap := s.Op(guard.Sub, s.rangeAt(r.y, at), s.rangeAt(r.x, at))
			known := s.given(s.Op(guard.AtLeast, gap, s.Point(r.least)), s.finite(gap))
			if r.condition != nil {
				known = s.given(known, r.condition())
			}
			take(p.Minus(q.Times(affine.Number(k))), s.Op(guard.Add, taken, s.Op(guard.Mul, known, s.Point(k))), depth-1)
			if tried++; tried == tuning.FactsUsed {
				return
			}
		}
	}
	take(p, s.Point(0), max(tuning.RelationDepth-s.depth, 1))
	return best
}

// difference returns the range of y - x, with no wrapping.
func (s *scope) difference(x, y *ir.Value, at *fact) *Term {
	return s.differenceWithin(x, y, at, tuning.RelationDepth)
}

func (s *scope) differenceWithin(x, y *ir.Value, at *fact, depth int) *Term {
	plain := s.Op(guard.Sub, s.rangeAt(y, at), s.rangeAt(x, at))
	if plain.always.Lo > 0 {
		return plain
	}
	r := s.improve(plain, s.Gap(x, y), at, s.finite(plain))
	if x, y = Strip(x), Strip(y); depth == 0 || r.always.Lo >= 0 || s.Computable(x) || s.Computable(y) {
		return r
	}
	// The two ends of a window move together, also where they are clamped or divided.
	inner := func(x, y *ir.Value) *Term { return s.differenceWithin(x, y, at, depth-1) }
	var bound *Term
	switch {
	case y.Op == ir.Min && y.Type.IsSigned():
		bound = s.Op(guard.Min, inner(x, y.Args[0]), inner(x, y.Args[1]))
	case x.Op == ir.Max && x.Type.IsSigned():
		bound = s.Op(guard.Min, inner(x.Args[0], y), inner(x.Args[1], y))
	case x.Op == ir.Div && y.Op == ir.Div && x.Args[1] == y.Args[1] && x.Type.IsSigned():
		bound = s.given(s.Interval(Natural), inner(x.Args[0], y.Args[0]), s.rangeAt(x.Args[1], at))
	default:
		return r
	}
	return s.Op(guard.Meet, r, s.given(s.Op(guard.AtLeast, s.Interval(guard.Unknown), bound), s.finite(plain)))
}

// holds is natural if cond must have that truth at a place.
func (s *scope) holds(cond *ir.Value, truth bool, at *fact, depth int) *Term {
	switch {
	case depth == 0:
	case cond.Op == ir.Not:
		return s.holds(cond.Args[0], !truth, at, depth-1)
	case cond.Op == ir.And || cond.Op == ir.Or:
		op := guard.Max
		if (cond.Op == ir.And) == truth {
			op = guard.Min
		}
		return s.Op(op, s.holds(cond.Args[0], truth, at, depth-1), s.holds(cond.Args[1], truth, at, depth-1))
	case cond.Op == ir.Input && truth:
		return s.Op(guard.Sub, s.rangeAt(cond, at), s.Point(1))
	case cond.Op == ir.Input:
		return s.Op(guard.Sub, s.Point(0), s.rangeAt(cond, at))
	}
	c, ok := comparison(cond, truth)
	if !ok {
		return s.Point(-1)
	}
	below := func(x, y *ir.Value, by int64) *Term { return s.Op(guard.Sub, s.difference(x, y, at), s.Point(by)) }
	switch {
	case c.op == ir.Eq:
		return s.Op(guard.Min, below(c.x, c.y, 0), below(c.y, c.x, 0))
	case c.op == ir.Ne:
		return s.Op(guard.Max, below(c.x, c.y, 1), below(c.y, c.x, 1))
	case c.unsigned:
		return s.Op(guard.Min, below(c.x, c.y, least(c.op)), s.rangeAt(c.x, at))
	}
	return below(c.x, c.y, least(c.op))
}
