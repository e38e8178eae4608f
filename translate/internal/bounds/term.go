// Package bounds finds the range of each integer, and from that the checks that cannot fail and the values that fit
// in 32 bits.
//
// A range is a term of package guard's interval arithmetic over the launch's inputs. Evaluated with each input at
// its type's full range, a term holds for every launch, and its conclusion serves all variants. Otherwise it can go
// into a fast variant's guard, for the runtime to evaluate. A few made-up launches, the trials, tell whether a real
// one could pass it. They decide only what is worth asking, and never what is true.
package bounds

import (
	"math"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A term is one step of interval arithmetic.
type term struct {
	termKey
	always guard.Interval // for any launch
	trials [len(trials)]guard.Interval
}

type termKey struct {
	op     guard.Op
	a, b   *term
	lo, hi int64 // Const: the interval; Input: its number
}

// A trial gives every input of a kind the same value.
type trial struct {
	scalar, unsigned, length int64
	grid, group              [3]int64
}

// Lengths stay below 2¹⁶ in the small trials, so that an index loaded from memory passes only if it is a byte.
var trials = [...]trial{
	{16, 16, 60_000, [3]int64{16, 16, 16}, [3]int64{4, 4, 2}},
	{2, 2, 60_000, [3]int64{2, 2, 2}, [3]int64{2, 1, 1}},
	{64, 64, 60_000, [3]int64{512, 1, 1}, [3]int64{256, 1, 1}},
	{1 << 12, 1 << 40, 1 << 28, [3]int64{1 << 20, 1 << 8, 1 << 2}, [3]int64{256, 1, 1}},
}

const (
	usual = 0
	large = len(trials) - 1

	maxLength = format.MaxLength
)

var natural = guard.Interval{Lo: 0, Hi: math.MaxInt64}

func (t trial) input(in format.Input) int64 {
	switch in.Kind {
	case format.Length:
		return t.length
	case format.GridSize:
		return t.grid[in.Dim]
	case format.GroupSize:
		return t.group[in.Dim]
	case format.Scalar:
		if !in.Signed {
			return min(t.unsigned, 1<<(8*in.Size-2))
		}
		return min(t.scalar, 1<<(8*in.Size-2))
	default:
		return 1
	}
}

// terms makes each term once.
type terms struct{ made map[termKey]*term }

func (ts terms) interval(r guard.Interval) *term {
	key := termKey{op: guard.Const, lo: r.Lo, hi: r.Hi}
	if ts.made[key] == nil {
		t := &term{termKey: key, always: r}
		for i := range t.trials {
			t.trials[i] = r
		}
		ts.made[key] = t
	}
	return ts.made[key]
}

func (ts terms) point(n int64) *term { return ts.interval(guard.Point(n)) }

func typeRange(t ir.Type) guard.Interval {
	switch {
	case t == ir.Bool:
		return guard.Interval{Lo: 0, Hi: 1}
	case !t.IsInt() || t.Size() == 8:
		return guard.Unknown
	case t.IsSigned():
		return guard.Interval{Lo: -1 << (t.Bits() - 1), Hi: 1<<(t.Bits()-1) - 1}
	}
	return guard.Interval{Lo: 0, Hi: 1<<t.Bits() - 1}
}

func (ts terms) input(number int64, in format.Input, t ir.Type) *term {
	key := termKey{op: guard.Input, lo: number}
	if ts.made[key] == nil {
		x := &term{termKey: key, always: typeRange(t)}
		switch in.Kind {
		case format.Length:
			x.always = guard.Interval{Lo: 0, Hi: maxLength}
		case format.GridSize:
			x.always = guard.Interval{Lo: 1, Hi: math.MaxInt64}
		case format.GroupSize:
			x.always = guard.Interval{Lo: 1, Hi: 1 << 20}
		default:
		}
		for i, trial := range trials {
			x.trials[i] = guard.Point(min(trial.input(in), x.always.Hi))
		}
		ts.made[key] = x
	}
	return ts.made[key]
}

// op returns a step, or an operand if the step could never change it.
func (ts terms) op(op guard.Op, a, b *term) *term {
	always := guard.Apply(op, a.always, b.always)
	switch {
	case a.op == guard.Const && b.op == guard.Const:
		return ts.interval(always)
	case changesNothing(op, a, b):
		return a
	case (op == guard.Add || op == guard.Mul || op == guard.Meet || op == guard.Union) && changesNothing(op, b, a):
		return b
	case a.op == guard.Const && a.always == guard.Unknown && (op == guard.Add || op == guard.Sub || op == guard.Fit || op == guard.IfNatural):
		return a
	}
	key := termKey{op: op, a: a, b: b}
	if ts.made[key] == nil {
		t := &term{termKey: key, always: always}
		for i := range t.trials {
			t.trials[i] = applyInTrial(op, a.trials[i], b.trials[i])
		}
		ts.made[key] = t
	}
	return ts.made[key]
}

func changesNothing(op guard.Op, a, b *term) bool {
	x, y, fixed := a.always, b.always, b.op == guard.Const
	switch op {
	case guard.Add, guard.Sub:
		return fixed && y == guard.Point(0)
	case guard.Mul, guard.Div:
		return fixed && y == guard.Point(1)
	case guard.Meet, guard.Fit:
		return a == b || fixed && x.Within(y)
	case guard.Union:
		return a == b || fixed && y.Empty()
	case guard.IfNatural:
		return y.Lo >= 0
	case guard.AtLeast:
		return x.Lo >= y.Hi
	case guard.AtMost:
		return x.Hi <= y.Lo
	case guard.Above:
		return x.Lo > y.Hi
	case guard.Below:
		return x.Hi < y.Lo
	}
	return false
}

// applyInTrial lets no code be dead just because a trial's inputs happen to be equal.
func applyInTrial(op guard.Op, a, b guard.Interval) guard.Interval {
	r := guard.Apply(op, a, b)
	switch {
	case !r.Empty() || a.Empty() || b.Empty():
		return r
	case op == guard.AtLeast || op == guard.Above || op == guard.Meet:
		return guard.Point(r.Lo)
	case op == guard.AtMost || op == guard.Below:
		return guard.Point(r.Hi)
	}
	return a
}

// with evaluates t in the usual trial, with other values for the inputs.
func (t *term) with(input func(*term) guard.Interval, seen map[*term]guard.Interval) guard.Interval {
	r, ok := seen[t]
	switch {
	case ok:
	case t.op == guard.Const:
		r = t.always
	case t.op == guard.Input:
		r = input(t)
	default:
		r = applyInTrial(t.op, t.a.with(input, seen), t.b.with(input, seen))
	}
	seen[t] = r
	return r
}

// finite is natural unless t may be the result of an overflow.
func (ts terms) finite(t *term) *term {
	if t.always.Lo > math.MinInt64 {
		return ts.point(0)
	}
	return ts.op(guard.Add, ts.op(guard.Min, t, ts.point(0)), ts.point(math.MaxInt64))
}

// given is t if no condition has a negative part, and otherwise says nothing.
func (ts terms) given(t *term, conditions ...*term) *term {
	for _, c := range conditions {
		t = ts.op(guard.IfNatural, t, c)
	}
	return t
}

// wrapped is the range of a value of that type whose exact result lies in t.
func (ts terms) wrapped(t *term, typ ir.Type) *term {
	all := ts.interval(typeRange(typ))
	return ts.op(guard.Meet, ts.op(guard.Fit, t, all), all)
}
