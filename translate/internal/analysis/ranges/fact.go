package ranges

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A fact is a comparison that is known to hold. With those before it, it also stands for a place in the function.
type fact struct {
	op       ir.Op // Eq, Ne, Lt or Le
	x, y     *ir.Value
	unsigned bool // of 64 bits, where a range's negative part is the upper half
	checked  bool // by a check, and not by a branch
	before   *fact
}

// collectFacts finds the facts at each place: the checks and branches that dominate it.
func (a *Analysis) collectFacts() {
	for _, b := range a.f.Blocks {
		var at *fact
		// What holds on the one way into a loop holds throughout it.
		if in := slices.DeleteFunc(slices.Clone(b.Preds), func(p *ir.Block) bool { return a.flow.Dominates(b, p) }); len(in) == 1 {
			at = a.onEdge(in[0], b)
		} else if len(in) > 1 {
			at = a.ends[a.flow.Dominator(b).ID]
		}
		for _, v := range b.Values {
			if a.places[v.ID] = at; v.Op == ir.Check {
				at = assume(at, v.Args[0], true)
				for c := at; c != a.places[v.ID]; c = c.before {
					c.checked = true
				}
			}
		}
		a.ends[b.ID] = at
	}
}

func (a *Analysis) onEdge(from, to *ir.Block) *fact {
	if from.Cond == nil {
		return a.ends[from.ID]
	}
	return assume(a.ends[from.ID], from.Cond, from.Succs[0] == to)
}

// Strip returns the value that v is a conversion of, as long as they have the same range.
func Strip(v *ir.Value) *ir.Value {
	for v.Op == ir.Convert && v.Type.IsInt() && v.Args[0].Type.IsInt() && (v.Type.Size() == 8 || v.Type.Holds(v.Args[0].Type)) {
		v = v.Args[0]
	}
	return v
}

var negations = [...]ir.Op{ir.Eq: ir.Ne, ir.Ne: ir.Eq, ir.Lt: ir.Le, ir.Le: ir.Lt}

// comparison returns a comparison of integers, or its negation, as a fact.
func comparison(cond *ir.Value, truth bool) (fact, bool) {
	if !cond.Op.IsCompare() || !cond.Args[0].Type.IsInt() {
		return fact{}, false
	}
	c := fact{op: cond.Op, x: Strip(cond.Args[0]), y: Strip(cond.Args[1]), unsigned: cond.Args[0].Type == ir.U64}
	if !truth {
		c.op, c.x, c.y = negations[c.op], c.y, c.x
	}
	c.unsigned = c.unsigned && (c.op == ir.Lt || c.op == ir.Le)
	return c, true
}

// Compared returns the two integers that cond compares, without conversions that change no number.
func Compared(cond *ir.Value) (x, y *ir.Value, ok bool) {
	c, ok := comparison(cond, true)
	return c.x, c.y, ok
}

// assume adds what follows from cond having that truth.
func assume(at *fact, cond *ir.Value, truth bool) *fact {
	return assumeWithin(at, cond, truth, tuning.AssumedConditionDepth)
}

func assumeWithin(at *fact, cond *ir.Value, truth bool, depth int) *fact {
	switch {
	case depth == 0:
	case cond.Op == ir.Not:
		return assumeWithin(at, cond.Args[0], !truth, depth-1)
	case cond.Op == ir.And && truth, cond.Op == ir.Or && !truth:
		return assumeWithin(assumeWithin(at, cond.Args[0], truth, depth-1), cond.Args[1], truth, depth-1)
	case cond.Op == ir.Input:
		return &fact{op: ir.Eq, x: cond, y: truthValues[truth], before: at}
	}
	if c, ok := comparison(cond, truth); ok {
		c.before = at
		return &c
	}
	return at
}

var truthValues = map[bool]*ir.Value{false: {Op: ir.Const, Type: ir.Bool}, true: {Op: ir.Const, Type: ir.Bool, Int: 1}}

// rangeAt returns v's range, narrowed by what is known of it at a place.
func (s *scope) rangeAt(v *ir.Value, at *fact) *Term {
	v = Strip(v)
	r := s.rangeOf(v)
	if v.Op == ir.Const {
		return r
	}
	var defined *fact
	if !v.Op.IsLeaf() {
		defined = s.places[v.ID]
	}
	renewed, limit := false, tuning.FactsSearched
	if s.depth > 0 && s.effort <= 0 {
		renewed, limit = true, tuning.FactsUsed
	}
	for c, searched, used := at, 0, 0; c != nil && c != defined && searched < limit && used < tuning.FactsUsed; c, searched = c.before, searched+1 {
		s.effort -= min(s.depth, 1)
		// The guard knows an input exactly, so only a constant adds anything: a bound for every launch.
		if (c.x == v || c.y == v) && (v.Op != ir.Input || c.x.Op == ir.Const || c.y.Op == ir.Const) {
			r = s.narrowed(r, s.other(c, c.x == v), c, c.x == v)
			used++
		} else if sum := offsetOf(v, c); sum != nil {
			shifted := s.narrowed(s.other(c, sum == c.y), s.other(c, sum == c.x), c, sum == c.x)
			r = s.Op(guard.Meet, r, s.wrapped(s.Op(guard.Sub, shifted, s.Point(sum.Args[1].Int)), v.Type))
			used++
		} else if part := s.partOf(v, c); part != nil {
			r = s.fromPart(r, part, c)
			used++
		} else if pacer := s.pacerOf(v, c); pacer != nil {
			r = s.Op(guard.Meet, r, s.inStep(v, pacer, c))
			used++
		} else if !renewed && s.concerns(c, v, tuning.RenewalDepth) {
			r, renewed = s.Op(guard.Meet, r, s.renewed(v, c)), true
		}
	}
	return s.onSteps(v, r)
}

// offsetOf returns the side of a branch's fact that is v plus a constant, or nil.
func offsetOf(v *ir.Value, c *fact) *ir.Value {
	for _, x := range []*ir.Value{c.x, c.y} {
		if !c.checked && v.Op != ir.Input && x.Op == ir.Add && x.Args[0] == v && x.Args[1].Op == ir.Const {
			return x
		}
	}
	return nil
}

// other returns the range of a fact's right side, or of its left.
func (s *scope) other(c *fact, right bool) *Term {
	key := side{c, right}
	if s.sides[key] == nil {
		v := c.x
		if right {
			v = c.y
		}
		s.sides[key] = s.rangeAt(v, c.before)
	}
	return s.sides[key]
}

// narrowed applies a fact to the range r of its left side, or of its right.
func (s *scope) narrowed(r, other *Term, c *fact, left bool) *Term {
	var op guard.Op
	switch {
	case c.op == ir.Eq:
		op = guard.Meet
	case c.op == ir.Ne:
		op = guard.Except
	case left:
		op = [...]guard.Op{ir.Lt: guard.Below, ir.Le: guard.AtMost}[c.op]
	default:
		op = [...]guard.Op{ir.Lt: guard.Above, ir.Le: guard.AtLeast}[c.op]
	}
	switch {
	case !c.unsigned:
		return s.Op(op, r, other)
	case left:
		return s.Op(guard.Meet, r, s.given(s.Op(op, s.Interval(Natural), other), other))
	}
	return s.Op(guard.Meet, r, s.given(s.Op(op, r, s.Op(guard.Max, other, s.Point(0))), r))
}

// reachable is 0 if the launch's inputs allow the place, and empty if they do not.
func (s *scope) reachable(at *fact) *Term {
	r := s.Point(0)
	for c, searched := at, 0; c != nil && searched < tuning.FactsSearched; c, searched = c.before, searched+1 {
		if !c.checked && s.Computable(c.x) && s.Computable(c.y) {
			r = s.Op(guard.Add, r, s.Op(guard.Mul, s.narrowed(s.Exact(c.x), s.Exact(c.y), c, true), s.Point(0)))
		}
	}
	return r
}
