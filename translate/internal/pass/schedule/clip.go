package schedule

import (
	"maps"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A row whose start and length are loaded, from a header or from offsets, is beyond the guard. Its loop counts in 64 bits,
// and keeps the checks of its counter. So each item works out for itself how many iterations pass all those tests, and
// runs them in a prefix that has none, and that counts in 32 bits.
//
//	for i := range row {                    n := min(len(row), len(query), 1<<30)
//		sum += row[i] * query[i]    =>      for i := range n { sum += row[i] * query[i] }
//	}                                       for i := n; i < len(row); i++ { as before }

// A clipped loop is one along an item's own row, with the number of iterations that its counters allow.
type clipped struct {
	*loop
	ahead, rows values // the loads that any of those iterations can make, whatever the data; the ones of the item's own rows
	passed      values // the checks that they pass
	stops       bool   // the data may end it sooner
}

// eachClipped calls visit for the first few loops that can be clipped, with the builder before each. Visit may add to the
// function.
func (s *scheduler) eachClipped(visit func(*clipped)) {
	var heads []*ir.Block
	for _, shape := range s.Flow().Loops {
		if !shape.Inner && shape.Parent == nil && loops.Size(shape) <= tuning.ClippedLoopSize && loops.Has(shape, loadsArgument) && !isFallback(s.Func, shape) {
			heads = append(heads, shape.Head)
		}
	}
	for _, head := range heads[:min(len(heads), tuning.ClippedLoops)] {
		s.separateLoops()
		if l := s.clip(s.flow.Loop(head)); l != nil {
			visit(l)
		}
	}
}

// isFallback reports whether versioning has made a copy of a loop with fewer checks, which items run unless they fault.
func isFallback(f *ir.Func, l *ir.Loop) bool {
	flow := f.Flow()
	count := func(l *ir.Loop) (checks int, loads []*ir.Pos) {
		loops.Has(l, func(v *ir.Value) bool {
			if isCheck(v) {
				checks++
			} else if loadsArgument(v) {
				loads = append(loads, v.Pos)
			}
			return false
		})
		return checks, loads
	}
	checks, loads := count(l)
	return slices.ContainsFunc(flow.Loops, func(other *ir.Loop) bool {
		fewer, same := count(other)
		return fewer < checks && slices.Equal(loads, same) && !ir.Reach(other.Head, nil)[l.Head]
	})
}

// clip describes a loop and computes its trips, or returns nil.
func (s *scheduler) clip(shape *ir.Loop) *clipped {
	l := &clipped{loop: &loop{Loop: shape}}
	if l.before, l.latch = loops.Edges(s.flow, shape); l.before == nil {
		return nil
	}
	l.pos = l.values()[slices.IndexFunc(l.values(), loadsArgument)].Pos
	s.findSteps(l.loop)
	s.reuseLoads(l.loop)
	var bounds values
	counted, effects := l.fromCounters(), false
	// meet notes a test that the loop goes on only if cond has that value, and reports whether the trips see to it.
	meet := func(cond *ir.Value, goesOn bool, at *ir.Block) (passed, ok bool) {
		if bound := s.passes(l.loop, cond, goesOn); bound != nil && s.flow.Dominates(at, l.latch) {
			bounds = append(bounds, bound)
			return true, true
		}
		// A load may have been proved from a test of the counters, in the same iteration or in the one before.
		l.stops = true
		return false, !effects && !counted[cond]
	}
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if isCheck(v) {
				if passed, ok := meet(v.Args[0], true, b); !ok {
					return nil
				} else if passed {
					l.passed = append(l.passed, v)
				}
			} else if !l.stops && loadsArgument(v) && s.unchanging(v) && isNumber(v.Type) && s.advances(l.loop, v) {
				l.ahead = append(l.ahead, v)
			}
			effects = effects || v.Op.HasEffect() && !isCheck(v)
		}
		if out := exit(shape, b); out != nil {
			if passed, ok := meet(b.Cond, out == b.Succs[1], b); !ok {
				return nil
			} else if passed {
				l.counts = append(l.counts, b)
			}
		}
	}
	if l.rows = s.ownRows(l); l.rows == nil || l.counts == nil ||
		slices.ContainsFunc(bounds, func(n *ir.Value) bool { return n.Op == ir.Const && n.Int < l.tripsFor(tuning.RaggedBytes) }) {
		return nil
	}
	l.trips = s.number(maxTrips)
	for _, n := range bounds {
		l.trips = s.Binary(ir.Min, l.trips, n)
	}
	l.trips = s.Binary(ir.Max, l.trips, s.number(0)) // for the range analysis
	l.count = affine.Variable(l.trips)
	return l
}

// reuseLoads has an iteration load each unchanging element once, however often the source names it.
func (s *scheduler) reuseLoads(l *loop) {
	var loads values
	for _, v := range l.values() {
		if !loadsArgument(v) || !s.unchanging(v) {
			continue
		}
		if i := slices.IndexFunc(loads, func(w *ir.Value) bool {
			return w.Accessed() == v.Accessed() && w.Type == v.Type && s.flow.Dominates(w.Block, v.Block) &&
				len(l.forms.Of(w.Args[1]).Minus(l.forms.Of(v.Args[1]))) == 0
		}); i >= 0 {
			v.Replace(loads[i])
		} else {
			loads = append(loads, v)
		}
	}
	s.Resolve()
}

// tripsFor returns how many iterations load that many bytes of the rows, or else the fewest that are worth staging.
func (l *clipped) tripsFor(bytes int64) int64 {
	var each int64
	for _, v := range l.rows {
		each += v.Type.Size()
	}
	return max(bytes/each, tuning.RaggedTrips)
}

// fromCounters returns the values that say something of how many iterations there have been: the integers that follow
// from their own last values, and all that follows from those.
func (l *loop) fromCounters() map[*ir.Value]bool {
	all := map[*ir.Value]bool{}
	for _, phi := range l.Head.Phis() {
		found := map[*ir.Value]bool{phi: true}
		for size := 0; size < len(found); {
			size = len(found)
			for _, v := range l.values() {
				if !v.Op.IsLoad() && slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return found[a] }) {
					found[v] = true
				}
			}
		}
		if phi.Type.IsInt() && found[l.next(phi)] {
			maps.Copy(all, found)
		}
	}
	return all
}

// ownRows returns those of a loop's loads that walk along memory of the item's own.
func (s *scheduler) ownRows(l *clipped) (rows values) {
	d, place := s.dependences(l.loop, nil, false), s.Leaf(ir.GlobalID, ir.I32, 0)
	for _, v := range l.ahead {
		if l.walksRow(v) && l.forms.Of(v.Args[1]).Has(d.items.Varies) && !l.slides(v, place) && !d.neighboursShare(v) {
			rows = append(rows, v)
		}
	}
	return rows
}

// passes emits how many iterations, from the first and up to maxTrips, give a comparison that value. It returns nil
// unless the operands close in on each other by constant steps. Up to that iteration, neither can have wrapped.
func (s *scheduler) passes(l *loop, cond *ir.Value, truth bool) *ir.Value {
	if cond.Op != ir.Lt && cond.Op != ir.Le || !cond.Args[0].Type.IsInt() {
		return nil
	}
	op, sides := cond.Op, cond.Args
	if !truth {
		op, sides = ir.Lt+ir.Le-op, values{sides[1], sides[0]}
	}
	var firsts [2]affine.Polynomial
	var steps [2]int64
	for i, side := range sides {
		if side.Op == ir.Convert && side.Args[0].Type.IsInt() && side.Args[0].Type.Size() == side.Type.Size() {
			side = side.Args[0]
		}
		first, slope, linear := l.forms.Of(side).Linear(l.iteration)
		step, constant := slope.Constant()
		if !linear || !constant || first.Has(l.holds) || step < -maxTrips || step > maxTrips {
			return nil
		}
		firsts[i], steps[i] = first, step
	}
	t := sides[0].Type
	falls := !t.IsSigned() && steps[0] < 0 && steps[1] == 0 // an index that counts down is in range until it wraps
	if !falls && (steps[0] < 0 || steps[1] > 0) {
		return nil
	}
	x, y := s.Convert(t, s.polynomial(firsts[0])), s.Convert(t, s.polynomial(firsts[1]))
	n := s.Const(ir.U64, maxTrips)
	if closing := steps[0] - steps[1]; closing != 0 {
		room := s.Convert(ir.U64, x) // for the steps after the first iteration
		if !falls {
			if room = s.Binary(ir.Sub, s.Convert(ir.U64, y), room); op == ir.Lt {
				room = s.Binary(ir.Sub, room, s.Const(ir.U64, 1))
			}
		}
		n = s.Binary(ir.Div, s.Binary(ir.Min, room, s.Const(ir.U64, maxTrips-1)), s.Const(ir.U64, max(closing, -closing)))
		n = s.Binary(ir.Add, n, s.Const(ir.U64, 1))
	}
	return s.Select(s.Binary(op, x, y), s.Convert(ir.I32, n), s.number(0))
}

// addClippedPrefix gives the loop its prefix. Count emits how many iterations that makes, which is at most l's trips.
func (s *scheduler) addClippedPrefix(l *clipped, count func() *ir.Value) prefix {
	p, moved := s.emitPrefix(l.loop, count, l.stops, l.ahead, nil, l.passed)
	for _, v := range l.rows {
		p.rows = append(p.rows, moved[slices.Index(l.ahead, v)])
	}
	return p
}

// typicalTrips emits before a loop how long it is likely to be, for the guard. Of a length that is loaded, that knows only
// the type. But the items' rows probably share out their argument, and the runtime knows how long nested ones are.
func (s *scheduler) typicalTrips(l *loop, rows values) *ir.Value {
	if len(rows) == 0 || !l.count.Has(uniform.Analyze(s.Func, func(v *ir.Value) bool { return v.Op.IsLoad() }).Varies) {
		return l.trips
	}
	s.Block = l.before
	o, pace := rows[0].Accessed(), l.pace(rows[0])
	n := s.Elements(o)
	if o.Host.Direct() {
		n = s.Binary(ir.Div, n, s.Binary(ir.Max, s.allItems(), s.Int(1)))
	}
	n = s.Binary(ir.Div, s.Binary(ir.Mul, n, s.Int(o.Elem)), s.Int(int64(max(pace, -pace))))
	return s.Binary(ir.Min, n, s.Convert(ir.I64, l.trips))
}
