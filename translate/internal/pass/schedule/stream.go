package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// An axis is one side of a team's tile: items along a dimension of the range, or iterations of an outer loop.
type axis struct {
	on     dependence
	length int

	// bind has a copier compute for place number i of the tile, or for the last that there is. It returns how many
	// places there are from i on, which may be none or less.
	bind func(c *copier, i *ir.Value) (left *ir.Value)

	variable *ir.Value // stands for the place in a loop's forms; nil for an outer loop
}

func (s *scheduler) rangeAxis(dim int) *axis {
	a := &axis{on: onFirst << dim, length: s.plan.Tile[dim], variable: s.Leaf(ir.GlobalID, ir.I32, int64(dim))}
	a.bind = func(c *copier, i *ir.Value) *ir.Value {
		c.copies[a.variable], _ = s.item(dim, i)
		return s.exact(ir.Sub, s.exact(ir.Sub, s.size(dim), s.first(dim)), i)
	}
	return a
}

// commonAxis is for the elements that all items share.
func (s *scheduler) commonAxis() *axis {
	return &axis{length: 1, bind: func(_ *copier, i *ir.Value) *ir.Value { return s.exact(ir.Sub, s.number(1), i) }}
}

// A stream is the accesses of a loop to one element for each iteration and each place along an axis. The team moves a
// chunk of its iterations at a time between the argument and a tile in local memory, in the order that suits memory.
type stream struct {
	accesses values
	members  []values   // if an iteration has several adjacent elements, the accesses of each
	on       dependence // 0 if all places have the same element
	axis     *axis
	across   bool // memory is read from place to place, and not from iteration to iteration
	reversed bool // each iteration's element is the one before the last's, and they are moved in runs
	run      int  // adjacent elements that are moved at once
	tile     *ir.Value
	pitch    int
	starts   *ir.Value // of ragged rows, in local memory
}

func (t *stream) typ() ir.Type { return t.accesses[0].Moved() }

func (t *stream) written() bool { return slices.ContainsFunc(t.accesses, (*ir.Value).Writes) }

// width returns how many elements an iteration has.
func (t *stream) width() int { return max(len(t.members), 1) }

// member returns which of those an access is of.
func (t *stream) member(v *ir.Value) int {
	return max(slices.IndexFunc(t.members, func(list values) bool { return slices.Contains(list, v) }), 0)
}

// bundles returns a bundle of loads and one of stores, where each of an iteration's elements has a wanted one.
func (t *stream) bundles(wanted func(*ir.Value) bool) (list []bundle) {
	for _, op := range []ir.Op{ir.Load, ir.Store} {
		b := make(bundle, t.width())
		for _, v := range t.accesses {
			if v.Op == op && wanted(v) {
				b[t.member(v)] = v
			}
		}
		if !slices.Contains(b, nil) {
			list = append(list, b)
		}
	}
	return list
}

func streamOf(list []*stream, v *ir.Value) int {
	return slices.IndexFunc(list, func(t *stream) bool { return slices.Contains(t.accesses, v) })
}

// streams groups the accesses that every iteration makes, and that any thread can find the address of.
func (d *dependences) streams() (list []*stream) {
	l := d.loop
	for _, v := range l.values() {
		if v.Op != ir.Load && v.Op != ir.Store || v.Accessed() == nil || v.Accessed().Space != ir.Global || !isNumber(v.Moved()) {
			continue
		}
		i := slices.IndexFunc(list, func(t *stream) bool {
			w := t.accesses[0]
			return w.Accessed() == v.Accessed() && w.Moved() == v.Moved() && len(l.forms.Of(w.Args[1]).Minus(l.forms.Of(v.Args[1]))) == 0
		})
		if on := d.of(v.Args[1]); i >= 0 {
			list[i].accesses = append(list[i].accesses, v)
		} else if d.always(l, v) && (on == onIteration || on == onIteration|onFirst || on == onIteration|onSecond) {
			list = append(list, &stream{accesses: values{v}, on: on &^ onIteration})
		}
	}
	return list
}

// join makes one stream of those whose first accesses form a bundle.
func (l *loop) join(streams []*stream) []*stream {
	var firsts values
	for _, t := range streams {
		firsts = append(firsts, t.accesses[0])
	}
	for _, b := range l.bundles(firsts) {
		var parts []*stream
		for _, v := range b {
			parts = append(parts, streams[streamOf(streams, v)])
		}
		// A stream that is written is stored whole, so the item must be free to write all of it.
		if len(b) == 1 || slices.ContainsFunc(parts, func(t *stream) bool { return t.on != parts[0].on || t.written() != parts[0].written() }) {
			continue
		}
		whole := &stream{on: parts[0].on}
		for _, t := range parts {
			whole.accesses, whole.members = append(whole.accesses, t.accesses...), append(whole.members, t.accesses)
		}
		streams = append(slices.DeleteFunc(streams, func(t *stream) bool { return slices.Contains(parts, t) }), whole)
	}
	return streams
}

// A mover moves the streams of one loop.
type mover struct {
	*dependences
	streams []*stream
	chunk   int       // iterations
	lead    *ir.Value // if not nil, each place's chunks start where this access is aligned
	stop    *ir.Value // if not nil, the loop is a prefix with this phi, and is left once all threads have stopped

	// If the rows are ragged: the most trips in the team, and those of each thread in local memory.
	longest, counts *ir.Value
}

// orient finds the order in which each stream is moved, with runs of at most that many elements.
func (m *mover) orient(axes []*axis, longest int) {
	for _, t := range m.streams {
		v := t.accesses[0]
		t.axis = axes[slices.IndexFunc(axes, func(a *axis) bool { return a.on == t.on })]
		t.across, t.run = t.on != 0 && t.width() == 1 && !m.loop.walksRow(v), 1
		if t.width() > 1 || m.loop.contiguous(v) || t.across && m.adjacent(t) {
			t.run = min(perAccess(t.typ()), longest)
		}
	}
}

// adjacent reports whether a stream moves to the next element from each place to the next.
func (m *mover) adjacent(t *stream) bool {
	if t.axis.variable == nil {
		return false
	}
	rest, across, ok := m.loop.forms.Of(t.accesses[0].Args[1]).Linear(t.axis.variable)
	n, constant := across.Constant()
	return ok && constant && n == t.typ().Size() && !rest.Has(func(v *ir.Value) bool { return v != m.loop.iteration && m.of(v)&t.on != 0 })
}

// fit shortens the chunk until the tiles take at most that many bytes, and a thread's share of them fits in its
// registers. It reports false if the chunk is then too short.
func (m *mover) fit(bytes int) bool {
	for ; m.chunk >= tuning.LeastChunk; m.chunk /= 2 {
		size, runs := 0, 0
		for _, t := range m.streams {
			length := m.chunk * t.width()
			if t.run = min(t.run, length&-length); t.on == 0 {
				continue
			}
			if t.run = min(t.run, length*t.axis.length/m.plan.Team); t.run == 0 {
				return false
			}
			if size += length * t.axis.length * int(t.typ().Size()); t.accesses[0].Op == ir.Load {
				runs += m.share(t)
			}
		}
		if size <= bytes && (runs <= tuning.RunsInFlight || m.chunk == tuning.LeastChunk) {
			return true
		}
	}
	return false
}

// share is how many runs of a tile each thread moves.
func (m *mover) share(t *stream) int {
	return (m.chunk*t.width()*t.axis.length/t.run-1)/m.plan.Team + 1
}

// element returns the element within a place's chunk, and the place, at which the thread's run number n starts.
func (m *mover) element(t *stream, n int) (i, place *ir.Value) {
	runs := m.chunk * t.width() / t.run
	if t.across {
		runs = t.axis.length / t.run
	}
	thread, before := m.thread, n*m.plan.Team
	if runs != floorPower(runs) {
		thread, before = m.plus(thread, m.number(before)), 0
	}
	line, within := m.divide(thread, runs)
	line = m.plus(line, m.number(before/runs))
	within = m.times(m.plus(within, m.number(before%runs)), t.run)
	if t.across {
		return line, within
	}
	return within, line
}

// source returns the offset of the run at element i of a place's chunk from iteration first, and how many of its
// elements there are. If there are none, the offset is that of some other. With standIns, a place past the range has
// the last one's elements.
func (m *mover) source(t *stream, first, i, place *ir.Value, standIns bool) (offset, count *ir.Value) {
	if m.longest != nil {
		return m.published(t, first, i, place)
	}
	c, first := m.elsewhere(onFirst|onSecond), m.plus(first, m.skewAt(t.axis, place))
	places, iteration := t.axis.bind(c, place), m.plus(first, i)
	count = m.exact(ir.Sub, m.loop.trips, iteration)
	if t.width() > 1 {
		iteration, count = first, m.exact(ir.Sub, m.times(m.length(first), t.width()), i)
	}
	c.iterations[m.loop] = m.Binary(ir.Min, iteration, m.plus(m.loop.trips, m.number(-1)))
	if offset = c.of(t.accesses[0].Args[1]); t.width() > 1 {
		offset = m.Elem(offset, i, t.typ().Size())
	}
	if t.across {
		places, count = count, places
	}
	if standIns {
		return offset, count
	}
	return offset, m.Select(m.Binary(ir.Lt, m.number(0), places), count, m.number(0))
}

// skewAt returns how many of a place's iterations come before its first chunk.
func (m *mover) skewAt(a *axis, place *ir.Value) *ir.Value {
	if m.lead == nil {
		return m.number(0)
	}
	c := m.elsewhere(onFirst)
	a.bind(c, place)
	return c.skew(m.loop, m.lead)
}

// length returns how many iterations there are in the chunk from first.
func (m *mover) length(first *ir.Value) *ir.Value {
	return m.Binary(ir.Min, m.exact(ir.Sub, m.loop.trips, first), m.number(m.chunk))
}

// runsInStep reports whether all items of a team come to the loop together, and make as many iterations.
func (d *dependences) runsInStep(l *loop) bool {
	return !d.items.Divergent(l.before) && !l.count.Has(func(v *ir.Value) bool { return d.of(v) != 0 })
}
