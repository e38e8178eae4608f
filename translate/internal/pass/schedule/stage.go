package schedule

import (
	"cmp"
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
	prefixes := addPrefixes(k)
	if prefixes != nil {
		k.Note = func(*ir.Pos, string) {} // the loops that follow them are hardly run
		if normalise(k); !k.loopsCanMove() {
			return nil
		}
	}
	s := newScheduler(k)
	s.plan.Team, s.plan.Tile[0], s.plan.Threads = tuning.StageTeam, tuning.StageTeam, tuning.StageThreads
	s.separateLoops()
	var notes []func() // they hold only if no ragged form is found
	s.Note = func(pos *ir.Pos, why string) { notes = append(notes, func() { k.Note(pos, why) }) }
	var movers []*mover
	for _, l := range s.innermost() {
		if m := s.rowMover(l); m != nil {
			movers = append(movers, m)
		}
	}
	if movers == nil && prefixes == nil {
		if plan := s.stageRagged(); plan != nil {
			return plan
		}
	}
	for _, note := range notes {
		note()
	}
	s.Note = k.Note
	if movers == nil || s.localBytes() > tuning.TeamLocalBytes {
		return nil
	}
	for _, p := range prefixes {
		i := slices.IndexFunc(movers, func(m *mover) bool { return slices.Contains(m.loop.carried, p.stop) })
		if i < 0 {
			return nil
		}
		if p.breaks {
			movers[i].stop = p.stop
		}
	}
	for _, m := range movers {
		s.require(m.loop)
	}
	// A later loop may be only the remainder of the first.
	s.worth(movers[0].loop.trips, movers[0].loop.before, tuning.StageTrips)
	var active *ir.Value
	x := s.inEntry(func() (x *ir.Value) {
		x, active = s.item(0, s.thread)
		return x
	})
	// The last goes first, so that each is rewritten while all that it uses is as it was analysed.
	for _, m := range slices.Backward(movers) {
		s.replace(m.loop, m.stage)
	}
	s.attributeChecks(active, x)
	s.mask(func(*ir.Value) *ir.Value { return active })
	s.combineInTeam()
	return s.finish(x, nil)
}

// rowMover returns a mover for the rows that a loop walks, or nil.
func (s *scheduler) rowMover(l *loop) *mover {
	if l == nil || l.trips.Op == ir.Const && l.trips.Int < tuning.StageTrips {
		return nil
	}
	d, along := s.dependences(l, nil, false), s.rangeAxis(0)
	streams := slices.DeleteFunc(l.join(d.streams()), func(t *stream) bool {
		v := t.accesses[0]
		if t.on == 0 {
			return !s.unchanging(v)
		}
		if l.walksRow(v) && d.neighboursShare(v) {
			s.Note(v.Pos, "many items share this row; they could be tiled if each operand had a dimension of the range")
			return true
		}
		return t.width() == 1 && !l.walksRow(v) || l.slides(v, along.variable) // a sliding window is read well as it is
	})
	// What is written must be wholly in tiles, with an element of its own for each iteration.
	var loose []*ir.Object
	for _, v := range l.values() {
		if v.Writes() && s.shared(v) && (v.Op == ir.Atomic || !s.apart(l, v.Accessed()) ||
			slices.ContainsFunc(l.values(), func(w *ir.Value) bool { return w.Accessed() == v.Accessed() && streamOf(streams, w) < 0 })) {
			if loose = append(loose, v.Accessed()); streamOf(streams, v) >= 0 {
				s.Note(v.Pos, "another iteration may touch what this stores, so the loop's rows are not moved together")
			}
		}
	}
	streams = slices.DeleteFunc(streams, func(t *stream) bool { return slices.Contains(loose, t.accesses[0].Accessed()) })
	if !slices.ContainsFunc(streams, func(t *stream) bool { return t.on != 0 }) || !s.unchecked(l) {
		return nil
	}
	if !d.runsInStep(l) {
		s.Note(l.pos, "items do not all make as many iterations of this loop, so it is not staged")
		return nil
	}
	if m := (&mover{dependences: d, streams: streams}); m.arrangeRows() {
		return m
	}
	return nil
}

// arrangeRows chooses the chunk and gives each stream its tile. It reports false if they do not fit.
func (m *mover) arrangeRows() bool {
	s, l, streams, along := m.scheduler, m.loop, m.streams, m.rangeAxis(0)
	m.chunk = tuning.LeastChunk
	m.orient([]*axis{along, s.commonAxis()}, wideBytes)
	for _, t := range streams {
		if size := int(t.typ().Size()); size >= 4 && t.width() == 1 && l.pace(t.accesses[0]) == -size {
			t.reversed, t.run = true, perAccess(t.typ())
		}
		if t.on != 0 {
			m.chunk = max(m.chunk, floorPower(tuning.StageBytes/int(t.typ().Size())/floorPower(t.width())))
		}
	}
	if !m.fit(tuning.StageTileBytes) {
		return false
	}
	if !slices.ContainsFunc(streams, func(t *stream) bool { return t.on == 0 }) { // all rows must be at the same element of those
		var all []bundle
		for _, t := range streams {
			all = append(all, t.bundles(func(v *ir.Value) bool { return v.Writes() && s.always(l, v) })...)
		}
		m.lead = l.leading(all)
	}
	for i, t := range streams {
		// Rows that are an odd number of wide accesses apart lie in different banks.
		wide := perAccess(t.typ())
		t.pitch = ((m.chunk*t.width()+wide-1)/wide | 1) * wide
		size := t.pitch * along.length
		if t.on == 0 { // the threads that it has no run for put zeros after it
			t.pitch, size = m.chunk*t.width(), m.share(t)*t.run*s.plan.Team
		}
		t.tile = s.local("tile", i, t.typ(), size)
	}
	return true
}

// stage emits the loop, a chunk at a time. The next chunk is on its way from memory while this one is worked on, so
// the first round works on nothing.
func (m *mover) stage() values {
	l, zero := m.loop, m.number(0)
	if slices.ContainsFunc(m.streams, func(t *stream) bool { return m.shared(t.accesses[0]) }) {
		m.barrier()
	}
	each := func(wanted func(*ir.Value) bool, visit func(t *stream, i, place, slot *ir.Value)) {
		for _, t := range m.streams {
			for n := 0; n < m.share(t) && slices.ContainsFunc(t.accesses, wanted); n++ {
				i, place := m.element(t, n)
				visit(t, i, place, m.plus(m.times(place, t.pitch), i))
			}
		}
	}
	// A stream that starts with a store has no use for what was there.
	read := func(v *ir.Value) bool { return v.Op == ir.Load && m.streams[streamOf(m.streams, v)].accesses[0] == v }
	most := cmp.Or(m.longest, l.trips)
	some, skew, starts := m.Binary(ir.Lt, zero, most), zero, l.starts()
	if m.lead != nil {
		skew = m.choose(some, values{zero}, func() values {
			if m.longest != nil {
				return values{m.copier(l.holds).skew(l, m.lead)}
			}
			return values{m.skewAt(m.streams[0].axis, m.thread)}
		})[0]
		_, starts = m.repeat(zero, skew, 1, starts, func(i *ir.Value, carried values) values {
			return m.copier(l.holds).iterate(l, i, carried, nil)
		})
	}
	if m.longest != nil {
		m.publish(skew)
	}
	if m.lead != nil || m.longest != nil {
		m.barrier() // also, threads that came straight from the skew to the next loop would seem out of step in it
	}
	vote := m.newVote(most)
	limit := func(state values) *ir.Value { return state[0] }
	_, final := m.repeatUpTo(m.Select(some, m.number(-m.chunk), zero), limit, m.number(m.chunk), append(values{most}, starts...), func(first *ir.Value, state values) values {
		var fetched []values
		each(read, func(t *stream, i, place, _ *ir.Value) {
			offset, count := m.source(t, m.plus(first, m.number(m.chunk)), i, place, t.on != 0)
			fetched = append(fetched, m.fetchRun(t, offset, count))
		})
		started := m.Binary(ir.Le, zero, first)
		carried := m.choose(started, state[1:], func() values { return m.work(m.plus(first, skew), state[1:]) })
		end := vote(first, carried)
		m.when(started, func() {
			each((*ir.Value).Writes, func(t *stream, i, place, slot *ir.Value) {
				offset, count := m.source(t, first, i, place, false)
				m.putRun(t, offset, count, m.loadRun(t.typ(), t.tile, slot, t.run))
			})
		})
		each(read, func(t *stream, _, _, slot *ir.Value) {
			m.storeRun(t.tile, slot, fetched[0])
			fetched = fetched[1:]
		})
		m.barrier()
		return append(values{end}, carried...)
	})
	return final[1:]
}

// fetchRun loads a run of a stream's elements, in the order of their iterations. The first is at that offset.
func (m *mover) fetchRun(t *stream, offset, count *ir.Value) values {
	v := t.accesses[0]
	if !t.reversed {
		return m.loadSome(v, offset, count, t.run)
	}
	whole, back := m.Binary(ir.Le, m.number(t.run), count), func(n int) *ir.Value { return m.Field(offset, -int64(n)*t.typ().Size()) }
	elements := m.loadSome(v, back(t.run-1), m.Select(whole, count, m.number(0)), t.run)
	slices.Reverse(elements)
	return m.choose(m.Binary(ir.And, m.Not(whole), m.Binary(ir.Lt, m.number(0), count)), elements, func() (some values) {
		for n := range t.run {
			some = append(some, m.loadSome(v, back(n), m.plus(count, m.number(-n)), 1)...)
		}
		return some
	})
}

// putRun is the reverse of fetchRun.
func (m *mover) putRun(t *stream, offset, count *ir.Value, elements values) {
	v := t.accesses[0]
	if !t.reversed {
		m.storeSome(v, offset, count, elements)
		return
	}
	whole, back := m.Binary(ir.Le, m.number(t.run), count), func(n int) *ir.Value { return m.Field(offset, -int64(n)*t.typ().Size()) }
	m.when(m.Not(whole), func() {
		for n := range t.run - 1 {
			m.storeSome(v, back(n), m.plus(count, m.number(-n)), elements[n:n+1])
		}
	})
	slices.Reverse(elements)
	m.storeSome(v, back(t.run-1), m.Select(whole, count, m.number(0)), elements)
}

// newVote returns the function that emits the barrier after the chunk from first, and gives where the chunks end.
// That is at once, in a prefix that every thread has stopped.
func (m *mover) newVote(most *ir.Value) func(first *ir.Value, carried values) (end *ir.Value) {
	l, zero := m.loop, m.number(0)
	if m.stop == nil {
		return func(*ir.Value, values) *ir.Value { m.barrier(); return most }
	}
	latest := m.local("latest", 0, ir.I32, 1) // chunk after which some thread went on
	m.when(m.Binary(ir.Eq, m.thread, zero), func() { m.store(latest, zero, m.number(-2*m.chunk)) })
	m.barrier()
	return func(first *ir.Value, carried values) *ir.Value {
		goesOn := m.Binary(ir.Eq, carried[slices.Index(l.carried, m.stop)], l.start(m.stop))
		if m.longest != nil {
			goesOn = m.Binary(ir.And, goesOn, m.Binary(ir.Lt, first, l.trips))
		}
		m.when(goesOn, func() { m.raise(latest, first) })
		m.barrier()
		return m.Select(m.Binary(ir.Eq, m.load(ir.I32, latest, zero), first), most, first)
	}
}

// work runs the chunk of iterations from first, on the thread's own row of each tile.
func (m *mover) work(first *ir.Value, carried values) values {
	l := m.loop
	slot := func(v, i *ir.Value) (tile, at *ir.Value) {
		t := m.streams[streamOf(m.streams, v)]
		if at = m.plus(m.times(m.exact(ir.Sub, i, first), t.width()), m.number(t.member(v))); t.on != 0 {
			at = m.plus(m.times(m.thread, t.pitch), at)
		}
		return t.tile, at
	}
	var joined []bundle
	r := m.newRunner(l, m.joinsLoad)
	for _, t := range m.streams {
		for _, b := range t.bundles(func(v *ir.Value) bool { return m.movable(l, v) }) {
			joined, r.length = append(joined, b), max(r.length, b.filling())
		}
	}
	r.fit(1)
	r.length, r.batch = min(r.length, m.chunk), 1
	r.before = func(i *ir.Value, run []*copier) {
		for _, b := range joined {
			if tile, at := slot(b[0], i); b[0].Op == ir.Load {
				b.deal(run, m.loadRun(b[0].Type, tile, at, len(run)*len(b)))
			}
		}
	}
	r.after = func(i *ir.Value, run []*copier) {
		for _, b := range joined {
			if tile, at := slot(b[0], i); b[0].Op == ir.Store {
				m.storeRun(tile, at, b.collect(run))
			}
		}
	}
	r.iterate = func(c *copier, i *ir.Value, carried values) values {
		return c.iterate(l, i, carried, func(v *ir.Value) bool {
			staged := streamOf(m.streams, v) >= 0
			if staged && !slices.ContainsFunc(joined, func(b bundle) bool { return slices.Contains(b, v) }) {
				if tile, at := slot(v, i); v.Op == ir.Load {
					c.copies[v] = m.load(v.Type, tile, at)
				} else {
					m.store(tile, at, c.of(v.Args[2]))
				}
			}
			return staged
		})
	}
	return r.emit(first, m.plus(first, m.Binary(ir.Max, m.length(first), m.number(0))), m.number(0), m.number(1), carried)
}
