package schedule

import (
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// inOrder emits a loop that carries values from each iteration to the very next. The lanes compute a chunk of its
// terms side by side, and the first lane then does what is serial.
//
//	for i := range row { sum += exp(row[i]) }    =>    for each chunk of iterations {
//	                                                       the lanes store terms[i] = exp(row[i]); barrier
//	                                                       the first adds sum += terms[i], in order; barrier
//	                                                   }
func (s *splitter) inOrder(l *splitLoop) values {
	bytes, padding := 0, 1
	for _, v := range l.terms {
		bytes, padding = bytes+int(v.Type.Size()), max(padding, perAccess(v.Type))
	}
	each := tuning.OrderedTerms
	if len(s.loops) > 1 { // local memory would take room from the cache, and from the others
		each = tuning.CachedOrderedTerms
	}
	each = max(floorPower(min(tuning.OrderedBytes/s.plan.Team/bytes, each)), padding/frontLanes)
	chunk := s.times(s.count, each)
	slot := func(n int, i *ir.Value) (array, at *ir.Value) {
		// The padding puts the items' terms in different banks.
		array = s.local("terms", n, l.terms[n].Type, s.plan.Team*each+s.plan.Team/frontLanes*padding)
		return array, s.plus(s.exact(ir.Mul, s.lanes.item, s.plus(chunk, s.number(padding))), i)
	}
	r := l.runner
	r.length = min(r.length, each)
	r.batch = min(r.batch, each/r.length)
	r.iterate = func(c *copier, i *ir.Value, _ values) values {
		return c.iterate(l.loop, i, nil, func(v *ir.Value) bool { return l.dependent[v] || s.inLane(c, l, v) })
	}
	trips, most := s.Select(s.active, l.trips, s.number(0)), l.trips
	if !s.items.Is(1) && !l.inStep { // every item of the team must pass the same barriers
		most = s.allReduce(s.wholeTeam(), values{trips}, func(x, y values) values { return values{s.Binary(ir.Max, x[0], y[0])} })[0]
	}
	_, final := s.repeatBy(s.number(0), most, chunk, l.starts(), func(first *ir.Value, carried values) values {
		length := s.Binary(ir.Min, s.Binary(ir.Max, s.exact(ir.Sub, trips, first), s.number(0)), chunk)
		r.after = func(i *ir.Value, run []*copier) {
			for n, v := range l.terms {
				array, at := slot(n, s.exact(ir.Sub, i, first))
				s.storeRun(array, at, copiesOf(run, v))
			}
		}
		r.emit(first, s.plus(first, length), s.lane, s.count, nil)
		s.barrier()
		length = s.Select(s.Binary(ir.Eq, s.lane, s.number(0)), length, s.number(0))
		i := s.number(0)
		for _, together := range []int{floorPower(tuning.SerialRun / max(l.serial, len(l.terms))), 1} {
			i, carried = s.repeat(i, s.plus(length, s.number(1-together)), together, carried, func(i *ir.Value, carried values) values {
				var terms []values
				for n, v := range l.terms {
					array, at := slot(n, i)
					terms = append(terms, s.loadRun(v.Type, array, at, together))
				}
				return s.serially(l, terms, carried)
			})
		}
		s.barrier()
		return carried
	})
	return s.broadcast(s.lanes, final)
}

// serially emits what depends on the carried values, for some iterations whose terms are given.
func (s *splitter) serially(l *splitLoop, terms []values, carried values) values {
	for i := range terms[0] {
		c := s.copier(l.holds)
		for n, v := range l.terms {
			c.copies[v] = terms[n][i]
		}
		for n, phi := range l.carried {
			c.copies[phi] = carried[n]
		}
		carried = nil
		for _, phi := range l.carried {
			carried = append(carried, c.of(l.next(phi)))
		}
	}
	return carried
}
