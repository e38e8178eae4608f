package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A few very long loops need several teams for each item, and OpenCL lets teams wait for each other only between
// commands. So the kernel is run once for each loop, and once more:
//
//	pass 0:  each team adds its part of the first loop, leaves the sum in the partials, and ends
//	pass 1:  each merges all those sums, and goes on to its part of the second loop
//	last:    one team merges the results of every loop, and makes the stores outside them
//
// A launch with one team for each tile runs only the last pass, which then runs the loops too.

// slotBytes is the room for one value in the partials.
const slotBytes = 8

// planPasses lets the launch have passes, if repeating the code outside the loops cannot change what it computes.
func (s *splitter) planPasses() {
	if slices.ContainsFunc(s.loops, func(l *splitLoop) bool { return l.ordered || l.Parent != nil }) {
		return
	}
	all := slices.DeleteFunc(slices.Collect(s.Values()), func(v *ir.Value) bool { return !s.shared(v) || s.commutes(v.Accessed()) })
	for _, v := range all {
		if s.inLoop(v) {
			continue
		}
		later := ir.Reach(v.Block, nil)
		beforeLoop := v.Writes() && slices.ContainsFunc(s.loops, func(l *splitLoop) bool { return later[l.Head] })
		if slices.ContainsFunc(all, func(w *ir.Value) bool {
			return w.Accessed() == v.Accessed() && (s.inLoop(w) && (v.Writes() || w.Writes()) || beforeLoop && !w.Writes())
		}) {
			return
		}
	}
	s.plan.Passes, s.plan.Partials = len(s.loops)+1, int64(s.plan.Tile[0]*s.slots(len(s.loops))*slotBytes)
	s.partials = s.Ref(s.NewObject(ir.Object{Space: ir.Partials, Name: "partials", Elem: slotBytes, Count: format.MaxPartials / slotBytes}))
}

// lateChecks returns the checks that no loop follows.
func (s *splitter) lateChecks() values {
	return slices.DeleteFunc(slices.Collect(s.Values()), func(v *ir.Value) bool {
		if v.Op != ir.Check {
			return true
		}
		later := ir.Reach(v.Block, nil)
		return slices.ContainsFunc(s.loops, func(l *splitLoop) bool { return later[l.Head] })
	})
}

// leaveToLastPass ends the other passes before those checks. An item that passes by the loops comes to them in each,
// but without the stores that it would have made on the way.
func (s *splitter) leaveToLastPass(checks values) {
	s.Rebuild(func(v *ir.Value) bool { return slices.Contains(checks, v) }, func(v *ir.Value) {
		s.endIf(s.Not(s.inLastPass()), func() {})
		s.Block.Append(v)
	})
}

// slots returns how many values the lanes merge in the first n loops.
func (s *splitter) slots(n int) (count int) {
	for _, l := range s.loops[:n] {
		count += len(l.carried)
		for _, r := range l.reductions {
			if r.wins != nil {
				count++
			}
		}
	}
	return count
}

// pass returns the number of the pass, which is the last if there can be no others.
func (s *splitter) pass() *ir.Value {
	if s.plan.Passes == 0 {
		return s.number(len(s.loops))
	}
	return s.chosen(format.Pass, true)
}

// parts returns how many teams share the tile, and which of them this is.
func (s *splitter) parts() (count, own *ir.Value) {
	doublings := s.chosen(format.Parts, s.plan.Passes > 1)
	_, own = s.divideBy(s.Leaf(ir.GroupID, ir.I32, 0), doublings)
	return s.exact(ir.Shl, s.number(1), doublings), own
}

// teamNumber returns the team's number among all of a launch that has passes.
func (s *splitter) teamNumber(parts *ir.Value) *ir.Value {
	group := func(dim int64) *ir.Value { return s.Leaf(ir.GroupID, ir.I32, dim) }
	tiles, _ := s.divide(s.plus(s.size(0), s.number(s.plan.Tile[0]-1)), s.plan.Tile[0])
	row := s.plus(s.exact(ir.Mul, group(2), s.size(1)), group(1))
	return s.plus(s.exact(ir.Mul, row, s.exact(ir.Mul, tiles, parts)), group(0))
}

func (s *splitter) inLastPass() *ir.Value { return s.Binary(ir.Eq, s.pass(), s.number(len(s.loops))) }

// spare returns whether the team has no work, since the last pass needs only one for each tile.
func (s *splitter) spare() *ir.Value {
	_, part := s.parts()
	return s.Binary(ir.And, s.inLastPass(), s.Binary(ir.Ne, part, s.number(0)))
}

// inPasses runs a loop whose order is free, from the lane's own first values, and returns those of all lanes merged.
func (s *splitter) inPasses(number int, own values, merge func(x, y values) values) values {
	l, zero := s.loops[number], s.number(0)
	parts, part := s.parts()
	alone, now := s.Binary(ir.Eq, parts, s.number(1)), s.Binary(ir.Eq, s.pass(), s.number(number))
	// An item may have passed by this pass's loop.
	s.endIf(s.Binary(ir.Or, s.Binary(ir.Lt, s.pass(), s.number(number)), s.spare()), func() {})

	trips := s.Select(s.Binary(ir.And, s.active, s.Binary(ir.Or, alone, now)), l.trips, zero)
	own = l.runner.emit(zero, trips, s.plus(s.exact(ir.Mul, part, s.count), s.lane), s.exact(ir.Mul, parts, s.count), own)
	slot := func(of *ir.Value, i int) (array, at *ir.Value) {
		item := s.plus(s.times(s.plus(s.exact(ir.Sub, s.teamNumber(parts), part), of), s.plan.Tile[0]), s.lanes.item)
		return s.partials, s.plus(s.times(item, s.slots(len(s.loops))), s.number(s.slots(number)+i))
	}
	if len(own) == 0 {
		if l.hazard {
			s.barrier()
		}
		s.endIf(now, func() {})
		return nil
	}
	if s.plan.Passes > 1 {
		_, own = s.repeatBy(s.lane, s.Select(s.Binary(ir.Or, alone, now), zero, parts), s.count, own, func(part *ir.Value, own values) values {
			var theirs values
			for i, v := range own {
				array, at := slot(part, i)
				theirs = append(theirs, s.load(v.Type, array, at))
			}
			return merge(own, theirs)
		})
	}
	own = s.allReduce(s.lanes, own, merge)
	s.endIf(now, func() {
		s.when(s.Binary(ir.Eq, s.lane, zero), func() {
			for i, v := range own {
				array, at := slot(part, i)
				s.store(array, at, v)
			}
		})
	})
	return own
}
