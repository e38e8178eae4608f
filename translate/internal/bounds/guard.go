package bounds

import (
	"math"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A launch evaluates its guard, so past this many steps the remaining checks stay.
const maxSteps = 6000

// A Guard is the program that a variant asks the runtime to evaluate.
type Guard struct {
	Program guard.Program
	Proved  int  // checks removed
	Narrow  bool // the grid's size fits in 32 bits, with room for padding

	steps map[termKey]int64
	terms terms
}

// NewGuard returns a guard that every launch passes.
func NewGuard() *Guard { return &Guard{steps: map[termKey]int64{}, terms: terms{map[termKey]*term{}}} }

func (g *Guard) analyze(f *ir.Func) *analysis {
	a := analyze(f)
	a.terms = g.terms
	return a
}

// step adds t to the program, and returns its number.
func (g *Guard) step(t *term) int64 {
	n, ok := g.steps[t.termKey]
	if !ok {
		s := guard.Step{t.op, t.lo, t.hi}
		if t.a != nil {
			s = guard.Step{t.op, g.step(t.a), g.step(t.b)}
		}
		n = int64(len(g.Program))
		g.Program, g.steps[t.termKey] = append(g.Program, s), n
	}
	return n
}

// require makes the guard fail unless t lies within an interval, or the launch cannot reach the place.
func (g *Guard) require(a *analysis, t *term, within guard.Interval, at *fact) {
	if !t.always.Within(within) {
		t = a.op(guard.Add, t, a.root.reachable(at))
		g.step(&term{termKey: termKey{op: guard.Require, a: t, b: a.interval(within)}})
	}
}

func (g *Guard) full() bool { return len(g.Program) > maxSteps }

// Bytes returns the step that gives the size of what a Reserve asks for, in whole words.
func (g *Guard) Bytes(f *ir.Func, reserves []*ir.Value) int {
	a := g.analyze(f)
	n := a.point(0)
	for _, v := range reserves {
		n = a.op(guard.Max, n, a.root.exact(v.Args[0]))
	}
	bytes := a.op(guard.Add, a.op(guard.Mul, n, a.point(reserves[0].Obj.Elem)), a.point(7))
	return int(g.step(a.op(guard.And, bytes, a.point(^7))))
}

// Items returns the step that gives how many adjacent elements the items cover. That is the grid's size along one
// dimension, times its size along the other if row, an input or nil, equals the first.
func (g *Guard) Items(f *ir.Func, along int64, row *ir.Value) int {
	a := &analysis{terms: g.terms, f: f}
	n := a.launchInput(format.GridSize, along)
	if row != nil {
		pitch := a.input(row.Int, f.Inputs[row.Int], row.Type)
		apart := a.op(guard.Max, a.op(guard.Sub, pitch, n), a.op(guard.Sub, n, pitch))
		equal := a.op(guard.Max, a.op(guard.Sub, a.point(1), apart), a.point(0)) // 1 or 0
		n = a.op(guard.Mul, a.op(guard.Mul, n, a.launchInput(format.GridSize, 1-along)), equal)
	}
	return int(g.step(n))
}

// likely reports whether some trial passes a condition of a check.
func (a *analysis) likely(t *term, check *ir.Value) bool {
	if slices.ContainsFunc(t.trials[:large], func(r guard.Interval) bool { return r.Within(natural) }) {
		return true
	}
	// One slice may be much longer than the others.
	c, ok := comparison(check.Args[0], true)
	if !ok {
		return false
	}
	long := map[int64]bool{}
	for _, m := range a.polynomial(c.y) {
		if v := m.factors[0]; v != nil && v.Op == ir.Input {
			long[v.Int] = true
		}
	}
	return t.with(func(in *term) guard.Interval {
		if a.f.Inputs[in.lo].Kind == format.Length && !long[in.lo] {
			return guard.Point(trials[usual].scalar)
		}
		return in.trials[usual]
	}, map[*term]guard.Interval{}).Within(natural)
}

// Prove removes the checks that a launch can be expected to pass, and adds them to the guard.
func (g *Guard) Prove(f *ir.Func) {
	a := g.analyze(f)
	proved := map[*ir.Value]bool{}
	for v := range f.Values() {
		if v.Op != ir.Check || g.full() {
			continue
		}
		if t := a.holds(v.Args[0], true, a.places[v.ID]); a.likely(t, v) {
			g.require(a, t, natural, a.places[v.ID])
			proved[v] = true
		}
	}
	g.Proved += len(proved)
	apply(f, proved, nil)
}

// AssumeInRange removes the branches by which items past the end of the data return at once, and has the guard ask
// that there are no such items. It reports whether there was such a branch.
func (g *Guard) AssumeInRange(f *ir.Func) bool {
	a := g.analyze(f)
	decided := map[*ir.Block]bool{}
	for _, b := range f.Blocks {
		if b.Cond == nil || a.flow.Loop(b) != nil {
			continue
		}
		c, ok := comparison(b.Cond, true)
		for i, s := range b.Succs {
			if !ok || a.root.fixed(c.x) == a.root.fixed(c.y) || len(s.Values)+len(s.Succs) > 0 {
				continue
			}
			if t := a.holds(b.Cond, i == 1, a.ends[b.ID]); t.trials[usual].Within(natural) {
				g.require(a, t, natural, a.ends[b.ID])
				decided[b] = i == 1
				break
			}
		}
	}
	apply(f, nil, decided)
	return len(decided) > 0
}

// AssumeClamped removes the branches that test a value against the limits to which it was just clamped, as an image's
// At does after min and max. They go one way unless the limits are crossed, which the guard rules out.
func (g *Guard) AssumeClamped(f *ir.Func) bool {
	a := g.analyze(f)
	var clamps func(v, limit *ir.Value, depth int) bool
	clamps = func(v, limit *ir.Value, depth int) bool {
		return depth > 0 && (v.Op == ir.Min || v.Op == ir.Max || v.Op == ir.Add && a.root.fixed(v)) &&
			slices.ContainsFunc(v.Args, func(x *ir.Value) bool { return x == limit || clamps(x, limit, depth-1) })
	}
	inOrder := func(in *term) guard.Interval { // a lower limit is usually declared before an upper one
		if input := f.Inputs[in.lo]; input.Kind == format.Scalar {
			return guard.Point(trials[usual].scalar + input.Offset)
		}
		return in.trials[large]
	}
	decided := map[*ir.Block]bool{}
	for _, b := range f.Blocks {
		for _, truth := range []bool{true, false} {
			if b.Cond == nil || g.full() {
				break
			}
			c, ok := comparison(b.Cond, truth)
			if !ok || a.root.fixed(c.x) == a.root.fixed(c.y) || !clamps(c.x, c.y, 3) && !clamps(c.y, c.x, 3) {
				break
			}
			if t := a.holds(b.Cond, truth, a.ends[b.ID]); t.with(inOrder, map[*term]guard.Interval{}).Within(natural) {
				g.require(a, t, natural, a.ends[b.ID])
				decided[b] = truth
				break
			}
		}
	}
	apply(f, nil, decided)
	return len(decided) > 0
}

var (
	int32s     = guard.Interval{Lo: math.MinInt32, Hi: math.MaxInt32}
	naturals32 = guard.Interval{Lo: 0, Hi: math.MaxInt32}
)

// Why says why a check that is left could not be proved.
func Why(check *ir.Value) string {
	why := "no range of the launch's values shows that it holds"
	seen := map[*ir.Value]bool{}
	var visit func(v *ir.Value)
	visit = func(v *ir.Value) {
		switch {
		case seen[v]:
		case v.Op.IsLoad() || v.Op == ir.Lane:
			why = "it depends on a value loaded from memory"
		case v.Op == ir.Atomic:
			why = "it depends on the result of an atomic operation"
		case v.Type.IsFloat():
			why = "it depends on a floating-point value"
		default:
			seen[v] = true
			for _, a := range v.Args {
				visit(a)
			}
		}
	}
	if check.Args[0].Is(0) {
		return "it faults whenever it is reached"
	}
	visit(check.Args[0])
	return why
}
