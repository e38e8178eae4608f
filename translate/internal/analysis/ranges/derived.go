package ranges

import (
	"math/bits"
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A branch that tests one value also tells of others: of what was computed from it earlier, of the number that it is
// a quotient or a remainder of, and of the counters that move in step with it. A stencil tests x and y, and its index
// is y*w + x, or else x is i % w.

type valueAt struct {
	v  *ir.Value
	at *fact
}

// concerns reports whether a branch's fact narrows something that v is a sum or a product of.
func (a *Analysis) concerns(c *fact, v *ir.Value, depth int) bool {
	sum := v.Op == ir.Add || v.Op == ir.Sub || v.Op == ir.Mul || v.Op == ir.Shl || v.Op == ir.Convert
	return depth > 0 && !c.checked && sum && Computes(v) && slices.ContainsFunc(v.Args, func(x *ir.Value) bool {
		x = Strip(x)
		return !a.Computable(x) && (c.x == x || c.y == x || offsetOf(x, c) != nil || a.partOf(x, c) != nil || a.concerns(c, x, depth-1))
	})
}

// renewed works v's arithmetic out again, from its operands' ranges at a later place.
func (s *scope) renewed(v *ir.Value, at *fact) *Term {
	key := valueAt{v, at}
	if s.derived[key] == nil {
		s.derived[key] = s.wrapped(s.result(v, func(x *ir.Value) *Term { return s.rangeAt(x, at) }), v.Type)
	}
	return s.derived[key]
}

// divides reports whether v is a quotient or a remainder by a number that is the same for all items.
func (a *Analysis) divides(v *ir.Value) bool {
	switch {
	case !v.Type.IsInt():
	case v.Op == ir.Div || v.Op == ir.Rem:
		return a.Computable(v.Args[1])
	case v.Op == ir.Shr:
		return v.Args[1].Op == ir.Const && uint64(v.Args[1].Int) < 63
	case v.Op == ir.And:
		return v.Args[1].Op == ir.Const && v.Args[1].Int+1 > 0 && bits.OnesCount64(uint64(v.Args[1].Int+1)) == 1
	}
	return false
}

// partOf returns the quotient or remainder of v that a branch's fact tests, itself or through parts of its own, or nil.
func (a *Analysis) partOf(v *ir.Value, c *fact) *ir.Value {
	if c.checked {
		return nil
	}
	for _, x := range [...]*ir.Value{c.x, c.y} {
		if x.Op == ir.Add && x.Args[1].Op == ir.Const {
			x = x.Args[0]
		}
		for depth := 0; depth < tuning.PartDepth && a.divides(x); depth, x = depth+1, Strip(x.Args[0]) {
			if Strip(x.Args[0]) == v && !a.Computable(v) {
				return x
			}
		}
	}
	return nil
}

// fromPart narrows r, the range of a dividend, to divisor × quotient + remainder, one of which is known at a place.
func (s *scope) fromPart(r *Term, part *ir.Value, at *fact) *Term {
	d := s.Exact(part.Args[1])
	switch part.Op {
	case ir.Shr:
		d = s.Point(1 << part.Args[1].Int)
	case ir.And:
		d = s.Point(part.Args[1].Int + 1)
	}
	quotient, remainder := s.Op(guard.Div, r, s.Op(guard.Max, d, s.Point(1))), s.upTo(d)
	if part.Op == ir.Div || part.Op == ir.Shr {
		quotient = s.rangeAt(part, at)
	} else {
		remainder = s.rangeAt(part, at)
	}
	whole := s.Op(guard.Add, s.Op(guard.Mul, quotient, d), remainder)
	return s.Op(guard.Meet, r, s.given(whole, r, s.Op(guard.Sub, d, s.Point(1))))
}

// pacerOf returns the counter that a branch's fact tests, if v is another counter of the same loop, or nil.
func (s *scope) pacerOf(v *ir.Value, c *fact) *ir.Value {
	if c.checked || v.Op != ir.Phi {
		return nil
	}
	for _, x := range [...]*ir.Value{c.x, c.y} {
		if x.Op == ir.Add && x.Args[1].Op == ir.Const {
			x = x.Args[0]
		}
		if x.Block == v.Block && x != v && x.Type.IsSigned() && s.IsCounter(x) && s.IsCounter(v) {
			return x
		}
	}
	return nil
}

// inStep returns a counter's range from how many steps another has made at a place.
func (s *scope) inStep(v, pacer *ir.Value, at *fact) *Term {
	l, home := s.headed(v), s.home(v)
	if l == home.loop || home.spent() {
		return s.unknown(v.Type)
	}
	key := valueAt{v, at}
	if s.derived[key] != nil {
		return s.derived[key]
	}
	first := func(phi *ir.Value) *Term { return home.incoming(phi, l, false, home.rangeAt) }
	pace := home.stepRange(s.step(pacer, l))
	travelled := s.Op(guard.Sub, s.rangeAt(pacer, at), first(pacer))
	steps := s.Op(guard.Max, s.Op(guard.Div, travelled, pace), s.Point(0))
	moves := s.Op(guard.Sub, s.Op(guard.Max, pace, s.Op(guard.Sub, s.Point(0), pace)), s.Point(1))
	total := s.Op(guard.Add, first(v), s.Op(guard.Mul, steps, home.stepRange(s.step(v, l))))
	s.derived[key] = s.wrapped(s.given(total, moves, s.finite(travelled), s.cannotWrap(home.induction(pacer, l), pace, pacer.Type)), v.Type)
	return s.derived[key]
}
