package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Stage keeps one thread for each item, which runs its loops in Go's order. But threads that each walk their own row
// would read memory in the worst order, so the team moves the rows through local memory.
//
//	for i := range row { h = mix(h, row[i]) }    =>    for each chunk of iterations {
//	                                                       the team loads that part of all its rows; barrier
//	                                                       for i in the chunk { h = mix(h, tile[i][thread]) }
//	                                                   }
func Stage(k Kernel) *Plan {
	if normalise(k); !k.loopsCanMove() {
		return nil
	}
	s := newScheduler(k)
	s.plan.Team, s.plan.Tile[0], s.plan.Threads = tuning.StageTeam, tuning.StageTeam, tuning.StageThreads
	s.separateLoops()
	var movers []*mover
	for _, l := range s.innermost() {
		if m := s.rowMover(l); m != nil {
			movers = append(movers, m)
		}
	}
	if movers == nil || s.localBytes() > tuning.TeamLocalBytes {
		return nil
	}
	for _, m := range movers {
		s.require(m.loop)
		s.worth(m.loop.trips, m.loop.before, tuning.StageTrips)
	}
	var active *ir.Value
	x := s.inEntry(func() (x *ir.Value) {
		x, active = s.item(0, s.thread)
		return x
	})
	// The last goes first, so that each is rewritten while all that it uses is as it was analysed.
	for _, m := range slices.Backward(movers) {
		s.replace(m.loop, m.stage)
	}
	s.mask(func(*ir.Value) *ir.Value { return active })
	return s.finish(x, nil)
}

// rowMover returns a mover for the rows that a loop walks, or nil.
func (s *scheduler) rowMover(l *loop) *mover {
	if l == nil || l.trips.Op == ir.Const && l.trips.Int < tuning.StageTrips {
		return nil
	}
	d, along := s.dependences(l, nil, false), s.rangeAxis(0)
	streams := slices.DeleteFunc(d.streams(), func(t *stream) bool {
		_, across, ok := l.forms.Of(t.accesses[0].Args[1]).Linear(along.variable)
		return !l.walksRow(t.accesses[0]) || near(across, ok) // a sliding window is read well as it is
	})
	// What is written must be wholly in tiles, with an element of its own for each iteration.
	staged := func(v *ir.Value) bool {
		return slices.ContainsFunc(streams, func(t *stream) bool { return slices.Contains(t.accesses, v) })
	}
	var loose []*ir.Object
	for _, v := range l.values() {
		if v.Writes() && s.shared(v) && (!s.apart(l, v.Accessed()) ||
			slices.ContainsFunc(l.values(), func(w *ir.Value) bool { return w.Accessed() == v.Accessed() && !staged(w) })) {
			loose = append(loose, v.Accessed())
		}
	}
	streams = slices.DeleteFunc(streams, func(t *stream) bool { return slices.Contains(loose, t.accesses[0].Accessed()) })
	if len(streams) == 0 || !d.runsInStep(l) {
		return nil
	}
	return newMover(d, streams, []*axis{along}, tuning.StageChunk, 1)
}

// stage emits the loop, a chunk at a time.
func (m *mover) stage() values {
	l := m.loop
	// each visits the thread's elements, several at a time, so that their loads are in flight together.
	each := func(t *stream, visit func(elements values)) {
		together := min(m.share(t), tuning.TeamUnrolling)
		m.repeat(m.number(0), m.number(m.share(t)), together, nil, func(n *ir.Value, _ values) values {
			var elements values
			for i := range together {
				elements = append(elements, m.plus(n, m.number(i)))
			}
			visit(elements)
			return nil
		})
	}
	_, final := m.repeat(m.number(0), l.trips, m.chunk, l.starts(), func(first *ir.Value, carried values) values {
		m.barrier()
		for _, t := range m.streams {
			if t.accesses[0].Op == ir.Load {
				each(t, func(elements values) {
					var fetched values
					for _, n := range elements {
						fetched = append(fetched, m.fetch(t, first, n))
					}
					for i, n := range elements {
						m.deposit(t, n, fetched[i])
					}
				})
			}
		}
		m.barrier()
		_, carried = m.repeat(m.number(0), m.length(first), 1, carried, func(i *ir.Value, carried values) values {
			c := m.copier(l.holds)
			return c.iterate(l, m.plus(first, i), carried, func(v *ir.Value) bool { return m.inTile(c, v, i) })
		})
		written := slices.DeleteFunc(slices.Clone(m.streams), func(t *stream) bool { return !slices.ContainsFunc(t.accesses, (*ir.Value).Writes) })
		if len(written) > 0 {
			m.barrier()
		}
		for _, t := range written {
			m.repeat(m.number(0), m.number(m.share(t)), 1, nil, func(n *ir.Value, _ values) values {
				i, place := m.element(t, n)
				v := m.load(t.typ(), t.tile, m.slot(t, i, place))
				offset, exists := m.source(t, first, n)
				m.accessIf(exists, ir.Value{Op: ir.Store, Args: values{t.accesses[0].Args[0], offset, v}})
				return nil
			})
		}
		return carried
	})
	if slices.ContainsFunc(m.streams, func(t *stream) bool { return m.shared(t.accesses[0]) }) {
		m.barrier()
	}
	return final
}

// inTile makes an access of a stream use the thread's element for the chunk's iteration i.
func (m *mover) inTile(c *copier, v, i *ir.Value) bool {
	n := slices.IndexFunc(m.streams, func(t *stream) bool { return slices.Contains(t.accesses, v) })
	if n < 0 {
		return false
	}
	if t := m.streams[n]; v.Op == ir.Load {
		c.copies[v] = m.load(v.Type, t.tile, m.slot(t, i, m.thread))
	} else {
		m.store(t.tile, m.slot(t, i, m.thread), c.of(v.Args[2]))
	}
	return true
}
