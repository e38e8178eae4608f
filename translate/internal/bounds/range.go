package bounds

import (
	"go/types"
	"math"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A scope holds ranges. In any but the root, those inside one loop follow from a guess at the loop's phis.
type scope struct {
	*analysis
	parent *scope
	depth  int
	work   *int // ranges found for one guess of the root's, those of the guesses inside it included
	loop   *ir.Loop
	guess  map[*ir.Value]*term

	ranges     map[*ir.Value]*term
	sides      map[side]*term
	inductions map[*ir.Value]*term
	turnsOf    map[*ir.Loop]*term
}

type side struct {
	fact  *fact
	right bool
}

func (a *analysis) newScope(parent *scope, l *ir.Loop, guess map[*ir.Value]*term) *scope {
	s := &scope{
		analysis: a, parent: parent, loop: l, guess: guess, ranges: map[*ir.Value]*term{}, sides: map[side]*term{},
		inductions: map[*ir.Value]*term{}, turnsOf: map[*ir.Loop]*term{},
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

func (s *scope) anything(t ir.Type) *term { return s.interval(typeRange(t)) }

// rangeOf returns v's range where it is defined.
func (s *scope) rangeOf(v *ir.Value) *term {
	s = s.home(v)
	if s.ranges[v] == nil {
		if *s.work++; s.depth > 0 && *s.work > maxWork && v.Op != ir.Phi {
			return s.anything(v.Type)
		}
		s.ranges[v] = s.define(v)
	}
	return s.ranges[v]
}

func (a *analysis) launchInput(kind format.InputKind, dim int64) *term {
	v := a.f.Input(ir.I64, format.Input{Kind: kind, Dim: int(dim)})
	return a.input(v.Int, a.f.Inputs[v.Int], ir.I64)
}

func (a *analysis) upTo(limit *term) *term { return a.op(guard.Below, a.interval(natural), limit) }

func (s *scope) define(v *ir.Value) *term {
	switch {
	case !v.Type.IsInt() && v.Type != ir.Bool:
		return s.anything(v.Type)
	case v.Op == ir.Const:
		return s.point(v.Int)
	case v.Op == ir.Input:
		return s.input(v.Int, s.f.Inputs[v.Int], v.Type)
	case v.Type == ir.Bool:
		return s.anything(v.Type)
	}
	switch v.Op {
	case ir.GlobalID:
		return s.upTo(s.launchInput(format.GridSize, v.Int))
	case ir.LocalID:
		return s.upTo(s.launchInput(format.GroupSize, v.Int))
	case ir.GroupID:
		return s.upTo(s.op(guard.Div, s.launchInput(format.GridSize, v.Int), s.launchInput(format.GroupSize, v.Int)))
	case ir.Phi:
		return s.phi(v)
	case ir.Select:
		at := s.places[v.ID]
		return s.op(guard.Union, s.rangeAt(v.Args[1], assume(at, v.Args[0], true)), s.rangeAt(v.Args[2], assume(at, v.Args[0], false)))
	case ir.Capacity:
		return s.interval(guard.Interval{Lo: 0, Hi: maxLength})
	case ir.LoadHeader:
		if h, _ := v.Aux.(*ir.Header); h.Word > 0 {
			return s.interval(lengths(h.Go))
		}
	case ir.Builtin:
		if f, _ := v.Aux.(*ir.Function); f.Bounds != [2]int64{} {
			return s.interval(guard.Interval{Lo: f.Bounds[0], Hi: f.Bounds[1]})
		}
	case ir.Sub:
		if v.Type.Size() == 8 {
			// The polynomial may be v itself, so v has a range before that is evaluated.
			s.ranges[v] = s.result(v, s.operands(v))
			return s.op(guard.Meet, s.ranges[v], s.improve(s.interval(guard.Unknown), s.polynomial(v), s.places[v.ID], s.point(0)))
		}
		fallthrough
	default:
		if computes(v) {
			return s.wrapped(s.result(v, s.operands(v)), v.Type)
		}
	}
	return s.anything(v.Type)
}

// lengths returns the lengths and capacities that a slice or a string can have. Memory bounds them, unless the
// elements take none.
func lengths(t types.Type) guard.Interval {
	if s, ok := t.Underlying().(*types.Slice); ok && types.SizesFor("gc", "amd64").Sizeof(s.Elem()) <= 0 {
		return natural
	}
	return guard.Interval{Lo: 0, Hi: maxLength}
}

// computes reports whether v is integer arithmetic.
func computes(v *ir.Value) bool {
	return v.Type.IsInt() && (ir.Add <= v.Op && v.Op <= ir.Not || v.Op == ir.Convert && v.Args[0].Type.IsInt())
}

func (s *scope) operands(v *ir.Value) func(*ir.Value) *term {
	return func(a *ir.Value) *term { return s.rangeAt(a, s.places[v.ID]) }
}

var steps = map[ir.Op]guard.Op{
	ir.Add: guard.Add, ir.Sub: guard.Sub, ir.Mul: guard.Mul, ir.Div: guard.Div, ir.Rem: guard.Rem, ir.And: guard.And,
	ir.Or: guard.Or, ir.Xor: guard.Xor, ir.Shl: guard.Shl, ir.Shr: guard.Shr, ir.Min: guard.Min, ir.Max: guard.Max,
}

// result returns the range of v's arithmetic before it wraps.
func (s *scope) result(v *ir.Value, operand func(*ir.Value) *term) *term {
	x := operand(v.Args[0])
	switch v.Op {
	case ir.Convert:
		return x
	case ir.Neg:
		return s.op(guard.Sub, s.point(0), x)
	case ir.Not:
		return s.op(guard.Sub, s.point(v.Type.Wrap(-1)), x)
	default:
	}
	y := operand(v.Args[1])
	r := s.op(steps[v.Op], x, y)
	if v.Type != ir.U64 {
		return r
	}
	// The steps are signed. They hold for a uint64 in the lower half, and some bounds hold for any.
	upTo := func(op guard.Op, limit *term) *term { return s.given(s.op(op, s.interval(natural), limit), limit) }
	switch v.Op {
	case ir.Div:
		return s.given(r, x, y)
	case ir.Rem:
		return s.op(guard.Meet, s.given(r, x, y), upTo(guard.Below, y))
	case ir.Min:
		return s.op(guard.Meet, s.given(r, x, y), s.op(guard.Meet, upTo(guard.AtMost, x), upTo(guard.AtMost, y)))
	case ir.Max:
		return s.given(r, x, y)
	case ir.Shr:
		less := s.op(guard.Sub, y, s.point(1))
		return s.op(guard.Meet, s.given(r, x), s.given(s.op(guard.Shr, s.interval(guard.Interval{Lo: 0, Hi: math.MaxInt64}), less), less))
	default:
		return r
	}
}

// fixed reports whether v is the same for all items, and computed from the launch's inputs in a way that the guard
// can follow.
func (s *scope) fixed(v *ir.Value) bool {
	is, known := s.isFixed[v]
	if !known {
		is = (v.Op == ir.Const || v.Op == ir.Input) && (v.Type.IsInt() || v.Type == ir.Bool) || computes(v)
		for _, a := range v.Args {
			is = is && s.fixed(a)
		}
		if v.Op == ir.Select {
			c, ok := comparison(v.Args[0], true)
			is = (v.Args[0].Op == ir.Input || ok && s.fixed(c.x) && s.fixed(c.y)) && s.fixed(v.Args[1]) && s.fixed(v.Args[2])
		}
		s.isFixed[v] = is
	}
	return is
}

// exact returns a fixed value's range, wherever it is asked for. Unless something wraps, that is one number.
func (s *scope) exact(v *ir.Value) *term {
	if t := s.exacts[v]; t != nil {
		return t
	}
	var t *term
	switch {
	case v.Op.IsLeaf():
		t = s.root.rangeOf(v)
	case v.Op == ir.Select:
		arm := func(x *ir.Value, truth bool) *term {
			return s.op(guard.Add, s.exact(x), s.root.reachable(assume(nil, v.Args[0], truth)))
		}
		t = s.op(guard.Union, arm(v.Args[1], true), arm(v.Args[2], false))
	default:
		t = s.wrapped(s.result(v, s.exact), v.Type)
	}
	s.exacts[v] = t
	return t
}
