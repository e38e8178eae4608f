package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// stageRagged is Stage for rows that only their own item can find, or whose lengths differ. Each loop gets a clipped
// prefix, to which all of the team comes, also the items that have no iterations for it. Each thread leaves its row's start
// and length in local memory, for those that move it.
//
//	n := the iterations that the item's counters allow
//	longest := the team's largest n; if that is short, n = 0 in all threads
//	starts[thread], counts[thread] = &row[0], n
//	for each chunk up to longest { as in Stage }
//	the loop itself, from n
func (s *scheduler) stageRagged() *Plan {
	if s.Has(ir.Atomic) || s.Size() > tuning.ClippedKernelSize { // the combined variant is for atomics
		return nil
	}
	var prefixes []*raggedPrefix
	s.eachClipped(func(l *clipped) {
		// A load that waits for each test of the data is the limit, and more threads hide it better than a team's few.
		if l.stops && loops.Has(l.Loop, func(v *ir.Value) bool { return loadsArgument(v) && !slices.Contains(l.ahead, v) }) {
			return
		}
		if prefixes == nil {
			s.worth(s.typicalTrips(l.loop, l.rows), l.before, l.tripsFor(tuning.RaggedTypicalBytes))
		}
		prefixes = append(prefixes, s.addRaggedPrefix(l, len(prefixes)))
	})
	if prefixes == nil {
		return nil
	}
	var active *ir.Value
	x := s.inEntry(func() (x *ir.Value) {
		x, active = s.item(0, s.thread)
		return x
	})
	s.Block = s.SplitEdge(s.entry, s.entry.Succs[0])
	s.before(func() { s.endIf(s.Not(active), func() {}) })
	for _, p := range prefixes {
		pass.Converge(s.Func, p.meet, p.end)
	}
	for _, p := range prefixes {
		s.separateLoops()
		m := s.raggedMover(p)
		if m == nil || s.localBytes() > tuning.TeamLocalBytes {
			return nil
		}
		s.replace(m.loop, func() values {
			return s.choose(s.Binary(ir.Lt, s.number(0), p.longest), m.loop.starts(), m.stage)
		})
	}
	s.attributeChecks(s.Bool(true), x)
	return s.finish(x, nil)
}

// A raggedPrefix is a prefix, and the block before it where the team meets.
type raggedPrefix struct {
	prefix
	meet    *ir.Block
	longest *ir.Value
}

func (s *scheduler) addRaggedPrefix(l *clipped, number int) *raggedPrefix {
	p := new(raggedPrefix)
	p.prefix = s.addClippedPrefix(l, func() *ir.Value {
		zero, longest := s.number(0), s.local("longest", number, ir.I32, 1)
		p.meet = s.NewBlock()
		s.Block.Link(p.meet)
		s.Block = p.meet
		trips := s.NewPhi(p.meet, ir.I32, l.trips)
		s.when(s.Binary(ir.Eq, s.thread, zero), func() { s.store(longest, zero, zero) })
		s.barrier()
		s.when(s.Binary(ir.Le, s.Const(ir.I32, l.tripsFor(tuning.RaggedBytes)), trips), func() { s.raise(longest, trips) })
		s.barrier()
		p.longest = s.load(ir.I32, longest, zero)
		return s.Binary(ir.Min, trips, p.longest)
	})
	return p
}

// raggedMover returns the mover for a prefix, or nil if its rows do not fit.
func (s *scheduler) raggedMover(p *raggedPrefix) *mover {
	l := s.counted(s.flow.Loop(p.rows[0].Block))
	var streams []*stream
	for _, v := range p.rows {
		streams = append(streams, &stream{accesses: values{v}, on: onFirst})
	}
	m := &mover{dependences: s.dependences(l, nil, false), streams: l.join(streams), longest: p.longest}
	if p.breaks {
		m.stop = p.stop
	}
	if !m.arrangeRows() {
		return nil
	}
	m.counts = s.local("counts", 0, ir.I32, s.plan.Team)
	for i, t := range m.streams {
		t.starts = s.local("starts", i, ir.I64, s.plan.Team)
	}
	return m
}

// publish tells the team where the thread's chunks start, which is after skew iterations.
func (m *mover) publish(skew *ir.Value) {
	c := m.copier(m.loop.holds)
	c.iterations[m.loop] = skew
	for _, t := range m.streams {
		m.store(t.starts, m.thread, c.of(t.accesses[0].Args[1]))
	}
	m.store(m.counts, m.thread, m.exact(ir.Sub, m.loop.trips, skew))
}

// published is [mover.source], for a row that its own thread has published.
func (m *mover) published(t *stream, first, i, place *ir.Value) (offset, count *ir.Value) {
	pace, left := int64(m.loop.pace(t.accesses[0])), m.exact(ir.Sub, m.load(ir.I32, m.counts, place), first)
	offset = m.load(ir.I64, t.starts, place)
	if t.width() == 1 {
		return m.Elem(offset, m.times(m.plus(first, i), int(max(-1, min(pace, 1)))), max(pace, -pace)), m.exact(ir.Sub, left, i)
	}
	left = m.Binary(ir.Max, m.Binary(ir.Min, left, m.number(m.chunk)), m.number(0))
	return m.Elem(m.Elem(offset, first, pace), i, t.typ().Size()), m.exact(ir.Sub, m.times(left, t.width()), i)
}

// joinsLoad reports whether a ragged loop's runs make a load for several iterations at once. Those of streams are made
// by the team.
func (m *mover) joinsLoad(v *ir.Value) bool {
	return m.longest != nil && m.unchanging(v) && streamOf(m.streams, v) < 0
}
