package ranges

import (
	"go/types"
	"math"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A scope holds ranges. In any but the root, those inside one loop follow from a guess at the loop's phis.
type scope struct {
	*Analysis
	parent *scope
	depth  int
	work   *int // ranges found for one guess of the root's, those of the guesses inside it included
	loop   *ir.Loop
	guess  map[*ir.Value]*Term

	ranges      map[*ir.Value]*Term
	sides       map[side]*Term
	derived     map[valueAt]*Term
	inductions  map[*ir.Value]*Term
	backEdgesOf map[*ir.Loop]*Term
}

type side struct {
	fact  *fact
	right bool
}

func (a *Analysis) newScope(parent *scope, l *ir.Loop, guess map[*ir.Value]*Term) *scope {
	s := &scope{
		Analysis: a, parent: parent, loop: l, guess: guess, ranges: map[*ir.Value]*Term{}, sides: map[side]*Term{},
		derived: map[valueAt]*Term{}, inductions: map[*ir.Value]*Term{}, backEdgesOf: map[*ir.Loop]*Term{},
	}
	if s.work = new(int); parent != nil {
		if s.depth = parent.depth + 1; s.depth > 1 {
			s.work = parent.work
		}
	}
	return s
}

// home returns the outermost scope in which v has the same range as in s.
func (s *scope) home(v *ir.Value) *scope {
	for s.loop != nil && !s.flow.Contains(s.loop, v.Block) {
		s = s.parent
	}
	return s
}

// rangeOf returns v's range where it is defined.
func (s *scope) rangeOf(v *ir.Value) *Term {
	s = s.home(v)
	if s.ranges[v] == nil {
		if *s.work++; s.depth > 0 && *s.work > tuning.InductionWork && v.Op != ir.Phi { // a phi may have a guess, which takes no work
			return s.unknown(v.Type)
		}
		s.ranges[v] = s.define(v)
	}
	return s.ranges[v]
}

func (a *Analysis) upTo(limit *Term) *Term { return a.Op(guard.Below, a.Interval(Natural), limit) }

// define has the rule for each operation. One that has none is unknown.
func (s *scope) define(v *ir.Value) *Term {
	switch {
	case !v.Type.IsInt() && v.Type != ir.Bool:
		return s.unknown(v.Type)
	case v.Op == ir.Const:
		return s.Point(v.Int)
	case v.Op == ir.Computed && s.steps[v.Int] != nil:
		return s.steps[v.Int]
	case v.Op == ir.Input:
		return s.Input(s.f.Inputs[v.Int], v.Type)
	case v.Type == ir.Bool:
		return s.unknown(v.Type)
	}
	switch v.Op {
	case ir.GlobalID:
		return s.upTo(s.Grid(v.Int))
	case ir.LocalID:
		return s.upTo(s.group(v.Int))
	case ir.GroupID:
		return s.upTo(s.Op(guard.Div, s.Grid(v.Int), s.group(v.Int)))
	case ir.Phi:
		return s.phi(v)
	case ir.Select:
		at := s.places[v.ID]
		return s.Op(guard.Union, s.rangeAt(v.Args[1], assume(at, v.Args[0], true)), s.rangeAt(v.Args[2], assume(at, v.Args[0], false)))
	case ir.Capacity:
		return s.Interval(guard.Interval{Lo: 0, Hi: format.MaxLength})
	case ir.LoadHeader:
		if h, _ := v.Aux.(*ir.Header); h.Word > 0 {
			return s.Interval(lengths(h.Go))
		}
	case ir.Builtin:
		if f, _ := v.Aux.(*ir.Function); f.Bounds != [2]int64{} {
			return s.Interval(guard.Interval{Lo: f.Bounds[0], Hi: f.Bounds[1]})
		}
	case ir.Sub:
		if v.Type.Size() == 8 {
			// The polynomial may be v itself, so v has a range before that is evaluated.
			s.ranges[v] = s.result(v, s.operands(v))
			return s.Op(guard.Meet, s.ranges[v], s.improve(s.Interval(guard.Unknown), s.forms.Of(v), s.places[v.ID], s.Point(0)))
		}
		fallthrough
	default:
		if Computes(v) {
			return s.wrapped(s.result(v, s.operands(v)), v.Type)
		}
	}
	return s.unknown(v.Type)
}

// lengths returns the lengths and capacities that a slice or a string can have. Memory bounds them, unless the
// elements take none.
func lengths(t types.Type) guard.Interval {
	if s, ok := t.Underlying().(*types.Slice); ok && types.SizesFor("gc", "amd64").Sizeof(s.Elem()) <= 0 {
		return Natural
	}
	return guard.Interval{Lo: 0, Hi: format.MaxLength}
}

// Computes reports whether v is integer arithmetic.
func Computes(v *ir.Value) bool {
	_, binary := guardOps[v.Op]
	return v.Type.IsInt() && (binary || v.Op == ir.Neg || v.Op == ir.Not || v.Op == ir.Convert && v.Args[0].Type.IsInt())
}

func (s *scope) operands(v *ir.Value) func(*ir.Value) *Term {
	return func(a *ir.Value) *Term { return s.rangeAt(a, s.places[v.ID]) }
}

var guardOps = map[ir.Op]guard.Op{
	ir.Add: guard.Add, ir.Sub: guard.Sub, ir.Mul: guard.Mul, ir.Div: guard.Div, ir.Rem: guard.Rem, ir.And: guard.And,
	ir.Or: guard.Or, ir.Xor: guard.Xor, ir.Shl: guard.Shl, ir.Shr: guard.Shr, ir.Min: guard.Min, ir.Max: guard.Max,
}

// result returns the range of v's arithmetic before it wraps.
func (s *scope) result(v *ir.Value, operand func(*ir.Value) *Term) *Term {
	x := operand(v.Args[0])
	switch v.Op {
	case ir.Convert:
		return x
	case ir.Neg:
		return s.Op(guard.Sub, s.Point(0), x)
	case ir.Not:
		return s.Op(guard.Sub, s.Point(v.Type.Wrap(-1)), x)
	default:
	}
	y := operand(v.Args[1])
	r := s.Op(guardOps[v.Op], x, y)
	if v.Type != ir.U64 {
		return r
	}
	// The guard's operations are signed. They hold for a uint64 in the lower half, and some bounds hold for any.
	upTo := func(op guard.Op, limit *Term) *Term { return s.given(s.Op(op, s.Interval(Natural), limit), limit) }
	switch v.Op {
	case ir.Div:
		return s.given(r, x, y)
	case ir.Rem:
		return s.Op(guard.Meet, s.given(r, x, y), upTo(guard.Below, y))
	case ir.Min:
		return s.Op(guard.Meet, s.given(r, x, y), s.Op(guard.Meet, upTo(guard.AtMost, x), upTo(guard.AtMost, y)))
	case ir.Max:
		return s.given(r, x, y)
	case ir.Shr:
		less := s.Op(guard.Sub, y, s.Point(1))
		return s.Op(guard.Meet, s.given(r, x), s.given(s.Op(guard.Shr, s.Interval(guard.Interval{Lo: 0, Hi: math.MaxInt64}), less), less))
	default:
		return r
	}
}
