package schedule

import (
	"maps"
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// maxTrips leaves room in an int32 for the iterations that round a loop up to whole chunks.
const maxTrips = 1 << 30

// A loop is one whose number of iterations is known when it starts, however it was spelt. Any iteration can then be
// emitted on its own.
type loop struct {
	*ir.Loop
	before, latch *ir.Block
	test, after   *ir.Block   // the one edge out
	counts        []*ir.Block // in a clipped loop, which has no test: those whose ways out the trips rule out
	pos           *ir.Pos

	trips   *ir.Value         // an I32, in before
	count   affine.Polynomial // has the variables that trips depends on
	exactly affine.Polynomial // is trips wherever it is positive; nil if there is none such
	steps   map[*ir.Value]*ir.Value
	carried values // the head's phis that have no step
	results values // its values that are used after it
	needs   []need

	invariant map[*ir.Value]bool // its values that are the same in every iteration

	iteration *ir.Value // a variable of the forms, which counts from 0
	forms     affine.Analysis
}

// separateLoops gives each loop a block of its own before it, and one on each way out.
func (s *scheduler) separateLoops() {
	f := s.Func
	flow := f.Flow()
	var edges [][2]*ir.Block
	for _, b := range f.Blocks {
		for _, next := range b.Succs {
			if l := flow.Loop(next); l != nil && l.Head == next && !flow.Contains(l, b) || flow.Loop(b) != nil && !flow.Contains(flow.Loop(b), next) {
				edges = append(edges, [2]*ir.Block{b, next})
			}
		}
	}
	for _, e := range edges {
		f.SplitEdge(f.SplitEdge(e[0], e[1]), e[1])
	}
	s.flow = f.Flow()
}

// innermost returns the loops that hold no other, and access an argument, but for those with the given heads. One that is
// not counted is nil.
func (s *scheduler) innermost(except ...*ir.Block) (list []*loop) {
	for _, l := range s.flow.Loops {
		if l.Inner || !loops.Has(l, touchesArgument) || slices.Contains(except, l.Head) {
			continue
		}
		if list = append(list, s.counted(l)); list[len(list)-1] == nil {
			if at := slices.IndexFunc(l.Blocks, func(b *ir.Block) bool { return b.Cond != nil }); at >= 0 && loops.Has(l, s.readsArgument) {
				s.Note(l.Blocks[at].Cond.Pos, "this loop's length is not known when it starts, so one thread runs it")
			}
		}
	}
	return list
}

func touchesArgument(v *ir.Value) bool {
	return v.Op.Accesses() && (v.Accessed() == nil || v.Accessed().Space == ir.Global)
}

func (k Kernel) readsArgument(v *ir.Value) bool {
	return v.Op.IsLoad() && v.Accessed() != nil && v.Accessed().Space == ir.Global
}

func (l *loop) holds(v *ir.Value) bool { return slices.Contains(l.Blocks, v.Block) }

// varies reports whether v may change from one iteration to the next.
func (l *loop) varies(v *ir.Value) bool { return l.holds(v) && !l.invariant[v] }

func (l *loop) start(phi *ir.Value) *ir.Value { return phi.Args[l.Head.PredIndex(l.before)].Current() }
func (l *loop) next(phi *ir.Value) *ir.Value  { return phi.Args[l.Head.PredIndex(l.latch)].Current() }

func (l *loop) values() (all values) {
	for _, b := range l.Blocks {
		all = append(all, b.Values...)
	}
	return all
}

func (l *loop) starts() (list values) {
	for _, phi := range l.carried {
		list = append(list, l.start(phi))
	}
	return list
}

// testsLast reports whether the loop makes its test at the end of an iteration, and so runs at least once.
func (l *loop) testsLast() bool { return l.test == l.latch }

// counted describes a loop and computes its trips, or returns nil.
func (s *scheduler) counted(shape *ir.Loop) *loop {
	l := &loop{Loop: shape}
	if l.before, l.latch = loops.Edges(s.flow, shape); l.before == nil || !l.findExit() || !s.findTrips(l) || !s.findResults(l) {
		return nil
	}
	return l
}

// findTrips finds the steps and the trips of a loop whose test is known, and reports whether it has any.
func (s *scheduler) findTrips(l *loop) bool {
	l.pos = l.test.Cond.Pos
	s.findSteps(l)
	return s.countTrips(l)
}

// findSteps tells the counters from what is carried, and leaves the builder before the loop.
func (s *scheduler) findSteps(l *loop) {
	l.steps, l.invariant, l.forms = map[*ir.Value]*ir.Value{}, map[*ir.Value]bool{}, affine.Analysis{}
	l.iteration = s.NewValue(ir.Value{Op: ir.Phi, Type: ir.I32})
	s.Block, s.Pos = l.before, l.pos
	for v := range s.Values() {
		if s.flat.has(v) || s.inOtherLoop(l, v) { // that loop may be replaced, and only its results will remain
			l.forms[v] = affine.Variable(v)
		}
	}
	for _, v := range l.values() {
		l.invariant[v] = (v.Op.IsPure() || s.unchanging(v)) && !slices.ContainsFunc(v.Args, l.varies)
	}
	plain := maps.Clone(l.forms)
	for _, phi := range l.Head.Phis() {
		if !phi.Type.IsInt() {
			l.carried = append(l.carried, phi)
		} else if step := plain.Of(l.next(phi)).Minus(plain.Of(phi)); step.Has(l.holds) {
			l.carried = append(l.carried, phi)
		} else {
			l.steps[phi] = s.Convert(phi.Type, s.polynomial(step))
			l.forms[phi] = plain.Of(l.start(phi)).Plus(step.Times(affine.Variable(l.iteration)))
		}
	}
}

// inOtherLoop reports whether v lies in a loop that is not l, nor around it.
func (s *scheduler) inOtherLoop(l *loop, v *ir.Value) bool {
	own := s.flow.Loop(v.Block)
	return own != nil && !s.flow.Contains(own, l.Head)
}

// findExit reports whether the loop has one way out, at one of its ends.
func (l *loop) findExit() bool {
	for _, b := range l.Blocks {
		for _, next := range b.Succs {
			if !slices.Contains(l.Blocks, next) {
				if l.test != nil {
					return false
				}
				l.test, l.after = b, next
			}
		}
	}
	return l.testsAtAnEnd()
}

// testsAtAnEnd reports whether the test is at the loop's end, or at its start before it has done anything.
func (l *loop) testsAtAnEnd() bool {
	return l.testsLast() ||
		l.test == l.Head && !slices.ContainsFunc(l.Head.Values, func(v *ir.Value) bool { return v.Op != ir.Phi && !v.Op.IsPure() })
}

// countTrips reads the loop's test as a gap that closes by the same amount in each iteration.
func (s *scheduler) countTrips(l *loop) bool {
	cond := l.test.Cond
	if cond.Op != ir.Lt && cond.Op != ir.Le || cond.Args[0].Type != ir.I32 {
		return false
	}
	gap := l.forms.Of(cond.Args[1]).Minus(l.forms.Of(cond.Args[0]))
	if cond.Op == ir.Le {
		gap = gap.Plus(affine.Number(1))
	}
	if l.test.Succs[0] == l.after {
		gap = affine.Number(1).Minus(gap)
	}
	first, slope, ok := gap.Linear(l.iteration)
	if n, constant := slope.Constant(); !ok || gap.Has(l.holds) || constant && n >= 0 {
		return false
	}
	closing := s.polynomial(affine.Number(0).Minus(slope))
	rounded := s.Binary(ir.Add, s.polynomial(first), s.Binary(ir.Add, closing, s.Int(-1)))
	trips := s.Binary(ir.Max, s.Binary(ir.Div, rounded, s.Binary(ir.Max, closing, s.Int(1))), s.Int(0))
	if l.testsLast() {
		trips = s.Binary(ir.Add, trips, s.Int(1))
	}
	l.trips, l.count = s.Convert(ir.I32, trips), slices.Concat(first, slope)
	if closing.Is(1) {
		if l.exactly = first; l.testsLast() {
			l.exactly = first.Plus(affine.Number(1))
		}
	}
	l.needs = []need{{closing, guard.Interval{Lo: 1, Hi: 1 << 32}}, {trips, guard.Interval{Lo: 0, Hi: maxTrips}}}
	return true
}

// A need is a range for a value before a loop, without which the loop cannot be scheduled.
type need struct {
	v      *ir.Value
	within guard.Interval
}

// require makes the guard see to a loop's needs. Nothing may have been rewritten yet.
func (s *scheduler) require(l *loop) {
	for _, n := range l.needs {
		s.Guard.Require(s.Func, n.v, l.before, n.within)
	}
}

// findResults reports whether all that is used after the loop follows from its last carried values.
func (s *scheduler) findResults(l *loop) bool {
	use := func(v *ir.Value) {
		if v != nil && l.holds(v) && !slices.Contains(l.results, v) {
			l.results = append(l.results, v)
		}
	}
	for _, b := range s.Blocks {
		if !slices.Contains(l.Blocks, b) {
			use(b.Cond)
			for _, v := range b.Values {
				for _, a := range v.Args {
					use(a)
				}
			}
		}
	}
	known := map[*ir.Value]bool{}
	for _, phi := range l.carried {
		known[l.last(phi)] = true
	}
	for _, v := range l.values() {
		known[v] = known[v] || l.steps[v] != nil ||
			v.Op.IsPure() && !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return l.holds(a) && !known[a] })
	}
	return !slices.ContainsFunc(l.results, func(v *ir.Value) bool { return !known[v] })
}

// last returns the value that holds what a phi would be in the iteration after the last.
func (l *loop) last(phi *ir.Value) *ir.Value {
	if l.testsLast() {
		return l.next(phi)
	}
	return phi
}

// always reports whether every iteration runs v.
func (s *scheduler) always(l *loop, v *ir.Value) bool { return s.flow.Dominates(v.Block, l.latch) }

// stride returns by how many bytes an access moves from one iteration to the next.
func (l *loop) stride(access *ir.Value) (slope affine.Polynomial, ok bool) {
	offset := l.forms.Of(access.Args[1])
	_, slope, ok = offset.Linear(l.iteration)
	return slope, ok && !slope.Has(l.holds) && !offset.Has(l.varies)
}

// contiguous reports whether an access moves to the next element in each iteration.
func (l *loop) contiguous(access *ir.Value) bool {
	stride, ok := l.stride(access)
	n, constant := stride.Constant()
	return ok && constant && n == access.Moved().Size()
}

// follows reports whether v can be computed for any iteration, without running the loop.
func (l *loop) follows(v *ir.Value) bool {
	known := map[*ir.Value]bool{}
	unknown := func(a *ir.Value) bool { return l.holds(a) && !known[a] }
	for _, w := range l.values() {
		known[w] = l.steps[w] != nil || l.invariant[w] || w.Op.IsPure() && !slices.ContainsFunc(w.Args, unknown)
	}
	return !unknown(v)
}

// replace puts what run emits in the loop's place. Run returns the carried values after the last iteration.
func (s *scheduler) replace(l *loop, run func() values) {
	first := s.NewBlock()
	s.Block, s.Pos = first, l.pos
	final := run()
	c := s.copier(l.holds)
	for i, phi := range l.carried {
		if last := l.last(phi); l.holds(last) {
			c.copies[last] = final[i]
		}
	}
	if c.iterations[l] = l.trips; l.testsLast() {
		c.iterations[l] = s.plus(l.trips, s.number(-1))
	}
	var results values
	for _, v := range l.results {
		results = append(results, c.of(v))
	}
	l.before.End()
	l.before.Link(first)
	l.test.End()
	s.Block.Link(l.after)
	for i, v := range l.results {
		v.Replace(results[i])
	}
	s.Order()
	s.Resolve()
}

// inputs returns the values from before the loop that it uses.
func (l *loop) inputs() (list values) {
	for _, b := range l.Blocks {
		if b.Cond != nil {
			list = append(list, b.Cond)
		}
		for _, v := range b.Values {
			if list = append(list, v.Args...); l.steps[v] != nil {
				list = append(list, l.steps[v])
			}
		}
	}
	return slices.DeleteFunc(list, l.holds)
}
