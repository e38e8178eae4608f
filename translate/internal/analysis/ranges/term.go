package ranges

import (
	"math"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A Term is a range, as one step of interval arithmetic on other terms. In any launch it lies within [Term.Always].
type Term struct {
	operation
	input   *format.Input // of guard.Input
	always  guard.Interval
	samples [Large + 1]guard.Interval
}

type operation struct {
	op   guard.Op
	a, b *Term
}

// Always returns the range that holds for every launch.
func (t *Term) Always() guard.Interval { return t.always }

// Natural is the integers that are not negative. A term that stands for a condition says "true" by lying within it.
var Natural = guard.Interval{Lo: 0, Hi: math.MaxInt64}

// maxGroupSize is far above what any device allows.
const maxGroupSize = 1 << 20

// Terms makes each term once, so that equal ones are the same pointer.
type Terms struct {
	constants  map[guard.Interval]*Term
	inputs     map[format.Input]*Term
	operations map[operation]*Term
	steps      map[int64]*Term
}

// NewTerms returns an empty set of terms.
func NewTerms() *Terms {
	return &Terms{map[guard.Interval]*Term{}, map[format.Input]*Term{}, map[operation]*Term{}, map[int64]*Term{}}
}

// NoteStep gives the range of the Computed value with that number.
func (ts *Terms) NoteStep(step int64, t *Term) { ts.steps[step] = t }

// Interval returns the term that is r in every launch.
func (ts *Terms) Interval(r guard.Interval) *Term {
	t := ts.constants[r]
	if t == nil {
		t = &Term{operation: operation{op: guard.Const}, always: r}
		for i := range t.samples {
			t.samples[i] = r
		}
		ts.constants[r] = t
	}
	return t
}

// Point returns the term that is n in every launch.
func (ts *Terms) Point(n int64) *Term { return ts.Interval(guard.Point(n)) }

// unknown returns the range of a value about which nothing is known but its type.
func (ts *Terms) unknown(t ir.Type) *Term { return ts.Interval(TypeRange(t)) }

// TypeRange returns the range of all values of a type.
func TypeRange(t ir.Type) guard.Interval {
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

// Input returns the term for an input of the launch, whose value has type typ.
func (ts *Terms) Input(in format.Input, typ ir.Type) *Term {
	t := ts.inputs[in]
	if t != nil {
		return t
	}
	t = &Term{operation: operation{op: guard.Input}, input: &in, always: TypeRange(typ)}
	switch in.Kind {
	case format.Length, format.Capacity:
		t.always = guard.Interval{Lo: 0, Hi: format.MaxLength} // the runtime refuses a longer slice, whatever its elements
	case format.GridSize:
		t.always = guard.Interval{Lo: 1, Hi: math.MaxInt64}
	case format.MaxProcs, format.NumCPU:
		t.always = guard.Interval{Lo: 1, Hi: math.MaxInt32}
	case format.GroupSize:
		t.always = guard.Interval{Lo: 1, Hi: maxGroupSize}
	default:
	}
	for s := range Large + 1 {
		t.samples[s] = guard.Point(min(s.input(in), t.always.Hi))
	}
	ts.inputs[in] = t
	return t
}

// Grid returns the term for the grid's size in a dimension.
func (ts *Terms) Grid(dim int64) *Term {
	return ts.Input(format.Input{Kind: format.GridSize, Dim: int(dim)}, ir.I64)
}

func (ts *Terms) group(dim int64) *Term {
	return ts.Input(format.Input{Kind: format.GroupSize, Dim: int(dim)}, ir.I64)
}

// Op returns the term for an operation, or an operand if the operation could never change it.
func (ts *Terms) Op(op guard.Op, a, b *Term) *Term {
	switch {
	case a.op == guard.Const && b.op == guard.Const:
		return ts.Interval(guard.Apply(op, a.always, b.always))
	case changesNothing(op, a, b):
		return a
	case (op == guard.Add || op == guard.Mul || op == guard.Meet || op == guard.Union) && changesNothing(op, b, a):
		return b
	case a.op == guard.Const && a.always == guard.Unknown && (op == guard.Add || op == guard.Sub || op == guard.Fit || op == guard.IfNatural):
		return a
	}
	t := ts.operation(op, a, b)
	if op == guard.Fit && b.op != guard.Const && t.always != guard.Unknown {
		// Other operations give less for smaller operands, but a may fit b for all launches at once and not for one.
		// Terms that use t are simplified by what it always is, so it must never be more.
		return ts.operation(guard.Meet, t, ts.Interval(t.always))
	}
	return t
}

func (ts *Terms) operation(op guard.Op, a, b *Term) *Term {
	key := operation{op, a, b}
	t := ts.operations[key]
	if t == nil {
		t = &Term{operation: key, always: guard.Apply(op, a.always, b.always)}
		for i := range t.samples {
			t.samples[i] = applyInSample(op, a.samples[i], b.samples[i])
		}
		ts.operations[key] = t
	}
	return t
}

// changesNothing reports whether an operation gives a in every launch in which it gives anything.
func changesNothing(op guard.Op, a, b *Term) bool {
	x, y, constant := a.always, b.always, b.op == guard.Const
	switch op {
	case guard.Add, guard.Sub:
		return constant && y == guard.Point(0)
	case guard.Mul, guard.Div:
		return constant && y == guard.Point(1)
	case guard.Meet, guard.Fit:
		return a == b || constant && x.Within(y)
	case guard.Union:
		return a == b || constant && y.Empty()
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

// finite is natural unless t may be the result of an overflow.
func (ts *Terms) finite(t *Term) *Term {
	if t.always.Lo > math.MinInt64 {
		return ts.Point(0)
	}
	return ts.Op(guard.Add, ts.Op(guard.Min, t, ts.Point(0)), ts.Point(math.MaxInt64))
}

// given is t if no condition has a negative part, and otherwise says nothing.
func (ts *Terms) given(t *Term, conditions ...*Term) *Term {
	for _, c := range conditions {
		t = ts.Op(guard.IfNatural, t, c)
	}
	return t
}

// wrapped is the range of a value of that type whose exact result lies in t.
func (ts *Terms) wrapped(t *Term, typ ir.Type) *Term {
	all := ts.unknown(typ)
	return ts.Op(guard.Meet, ts.Op(guard.Fit, t, all), all)
}
