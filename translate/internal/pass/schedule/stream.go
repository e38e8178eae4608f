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

	// bind has a copier compute for place number i of the tile, or for the last that there is. It returns whether
	// there is a place i.
	bind func(c *copier, i *ir.Value) (inRange *ir.Value)

	variable *ir.Value // stands for the place in a loop's forms; nil for an outer loop
}

func (s *scheduler) rangeAxis(dim int) *axis {
	a := &axis{on: onFirst << dim, length: s.plan.Tile[dim], variable: s.Leaf(ir.GlobalID, ir.I32, int64(dim))}
	a.bind = func(c *copier, i *ir.Value) (inRange *ir.Value) {
		c.copies[a.variable], inRange = s.item(dim, i)
		return inRange
	}
	return a
}

// A stream is the accesses of a loop to one element for each iteration and each place along an axis. The team moves a
// chunk of its iterations at a time between the argument and a tile in local memory, in the order that suits memory.
type stream struct {
	accesses values
	on       dependence
	axis     *axis
	tile     *ir.Value // iteration by iteration
	pitch    int
}

func (t *stream) typ() ir.Type { return moved(t.accesses[0]) }

// streams groups the accesses that every iteration makes, and that any thread can find the address of.
func (d *dependences) streams() (list []*stream) {
	l := d.loop
	for _, v := range l.values() {
		if v.Op != ir.Load && v.Op != ir.Store || v.Accessed() == nil || v.Accessed().Space != ir.Global || moved(v) == ir.Ptr {
			continue
		}
		i := slices.IndexFunc(list, func(t *stream) bool {
			w := t.accesses[0]
			return w.Accessed() == v.Accessed() && moved(w) == moved(v) && len(l.forms.Of(w.Args[1]).Minus(l.forms.Of(v.Args[1]))) == 0
		})
		if on := d.of(v.Args[1]); i >= 0 {
			list[i].accesses = append(list[i].accesses, v)
		} else if d.always(l, v) && (on == onIteration|onFirst || on == onIteration|onSecond) {
			list = append(list, &stream{accesses: values{v}, on: on &^ onIteration})
		}
	}
	return list
}

// A mover moves the streams of one loop.
type mover struct {
	*dependences
	streams []*stream
	chunk   int // iterations
}

// newMover gives each stream a tile, for as many iterations as the budget allows. It returns nil if that is too few.
func newMover(d *dependences, streams []*stream, axes []*axis, most, padding int) *mover {
	m, bytes := &mover{d, streams, most}, 0
	for _, t := range streams {
		t.axis = axes[slices.IndexFunc(axes, func(a *axis) bool { return a.on == t.on })]
		// A row is written down a column of the tile, which the padding spreads over the banks.
		t.pitch = t.axis.length + max(padding, 4/int(t.typ().Size()))
		bytes += t.pitch * int(t.typ().Size())
	}
	for m.chunk*bytes > tuning.TileBytes {
		m.chunk /= 2
	}
	for i, t := range streams {
		if m.chunk < tuning.LeastChunk || m.chunk*t.axis.length < d.plan.Team {
			return nil
		}
		t.tile = d.local("tile", i, t.typ(), m.chunk*t.pitch)
	}
	return m
}

// share is how many elements of a tile each thread moves.
func (m *mover) share(t *stream) int { return m.chunk * t.axis.length / m.plan.Team }

// element returns the iteration within the chunk, and the place, of the thread's element number n.
func (m *mover) element(t *stream, n *ir.Value) (i, place *ir.Value) {
	if t.axis.variable != nil && m.loop.walksColumn(t.accesses[0], t.axis.variable) {
		i, place = m.divide(m.thread, t.axis.length)
		return m.plus(i, m.times(n, m.plan.Team/t.axis.length)), place
	}
	place, i = m.divide(m.thread, m.chunk)
	return i, m.plus(place, m.times(n, m.plan.Team/m.chunk))
}

func (m *mover) slot(t *stream, i, place *ir.Value) *ir.Value {
	return m.plus(m.times(i, t.pitch), place)
}

// source returns the offset of the thread's element number n in the chunk from iteration first, and whether there is
// such an element. If not, the offset is that of another.
func (m *mover) source(t *stream, first, n *ir.Value) (offset, exists *ir.Value) {
	i, place := m.element(t, n)
	i = m.plus(first, i)
	c := m.elsewhere(onFirst | onSecond)
	exists = m.Binary(ir.And, t.axis.bind(c, place), m.Binary(ir.Lt, i, m.loop.trips))
	c.iterations[m.loop] = m.Binary(ir.Min, i, m.plus(m.loop.trips, m.number(-1)))
	return c.of(t.accesses[0].Args[1]), exists
}

// fetch loads the thread's element number n.
func (m *mover) fetch(t *stream, first, n *ir.Value) *ir.Value {
	offset, _ := m.source(t, first, n)
	v := m.Op(ir.Load, t.typ(), t.accesses[0].Args[0], offset)
	m.handled[v] = true
	return v
}

// deposit puts the thread's element number n in the tile.
func (m *mover) deposit(t *stream, n, v *ir.Value) {
	i, place := m.element(t, n)
	m.store(t.tile, m.slot(t, i, place), v)
}

// length returns how many iterations there are in the chunk from first.
func (m *mover) length(first *ir.Value) *ir.Value {
	return m.Binary(ir.Min, m.exact(ir.Sub, m.loop.trips, first), m.number(m.chunk))
}

// runsInStep reports whether all items of a team come to the loop together, and make as many iterations.
func (d *dependences) runsInStep(l *loop) bool {
	return !d.items.Divergent(l.before) && !l.count.Has(func(v *ir.Value) bool { return d.of(v) != 0 })
}
