package parallel

import (
	"unsafe"

	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/runtime"
)

// Sort sorts s in the order of [slices.Sort]: ascending, with NaNs first, and -0 equal to +0.
func Sort[T Number](q *runtime.Queue, s []T) {
	widthOf[T]().sort(q, columnOf(s, s), column{}, classOf[T]())
}

// SortPairs sorts keys as [Sort] does, and moves each value with its key. Equal keys keep their order.
// The lengths must match, and V must hold no pointers.
func SortPairs[K Number, V any](q *runtime.Queue, keys []K, values []V) {
	if !collective.Refuse(q, "parallel.SortPairs", movable[V](),
		collective.SameLength("keys", keys, "values", values), collective.Apart("keys", keys, "values", values)) {
		widthOf[K]().sort(q, columnOf(keys, keys), columnOf(values, values), classOf[K]())
	}
}

func (byWidth[W]) sort(q *runtime.Queue, keys, values column, c class) {
	sortBy(q, keys, values, ascending[W](c))
}

func bitsOf[W word]() uint { return 8 * uint(unsafe.Sizeof(W(0))) }

// sortBy sorts the columns' sources into their destinations, which are the same memory or apart.
func sortBy[W word](q *runtime.Queue, keys, values column, by order[W]) {
	n, passes := len(view[W](keys.src)), bitsOf[W]()/8
	if n == 0 {
		return
	}
	p, stripBits := splitDigits[W](q, n, scatterBytes), uint(0)
	if p.Items < scatterItems {
		p.Items = 1
	} else {
		stripBits, p.Span = spanStripBits, 2*tileKeys<<spanStripBits
		p = p.Spanning(n, 0)
	}
	c := newCensus(q, p, stripBits)
	tiles := collective.Plan{Groups: (n + tileKeys - 1) / tileKeys, Items: scatterItems}
	keyTrip, valueTrip := newTrip(q, collective.Keys, keys, passes), newTrip(q, collective.Values, values, passes)
	for pass := range passes {
		leg, cargo := keyTrip.leg(pass), valueTrip.leg(pass).cargo()
		dst, src := view[W](leg.dst), view[W](leg.src)
		launchCountDigits(q, p.Grid(), c, src, by, 8*pass, nil)
		ExclusiveScan(q, c.counts, c.counts)
		switch {
		case p.Items == 1:
			launchScatterAlone(q, p.Grid(), dst, src, cargo, c, by, 8*pass)
		case passes == 4 && by.infinity == 0 && !cargo.loaded() && uint64(n) < 1<<32:
			launchScatterWords(q, tiles.Grid(), view[uint32](leg.dst), view[uint32](leg.src), c, uint32(by.flip), 8*pass)
		default:
			keys := leg.cargo()
			if passes == 8 {
				keys.words = routeOf[uint32](memory{}, leg.src, 2)
			}
			launchScatter(q, tiles.Grid(), keys, cargo, c, n, by.wide(), 8*pass)
		}
	}
}

// A trip takes a column through a sort's passes, to and fro between its destination and scratch memory.
type trip struct {
	column
	spare  memory
	passes uint
}

func newTrip(q *runtime.Queue, slot collective.Slot, c column, passes uint) trip {
	inPlace := c.dst == c.src
	if c.src.size == 0 || passes == 1 && !inPlace {
		return trip{c, c.dst, passes}
	}
	spare := memoryOf(collective.Scratch[uint8](q, slot, c.src.size))
	if passes == 1 {
		Copy(q, view[uint8](spare), view[uint8](c.src))
		c.src = spare
	}
	return trip{c, spare, passes}
}

// leg returns the column for one pass.
func (t trip) leg(pass uint) column {
	c, other := t.column, t.spare
	if (t.passes-pass)%2 == 0 {
		c.dst, other = other, c.dst
	}
	if pass > 0 {
		c.src = other
	}
	return c
}

// spanStripBits is the most for which the counts of a span's earlier strips fit in 16 bits.
const spanStripBits = 3

// splitDigits plans countDigits, with spans so long that their counts take under 2% of the keys' memory.
func splitDigits[W word](q *runtime.Queue, n, localBytes int) collective.Plan {
	return collective.Split(q, n, localBytes).Spanning(n, 56*radix*64/int(bitsOf[W]()))
}

func newCensus(q *runtime.Queue, p collective.Plan, stripBits uint) census {
	return census{
		counts:  collective.Scratch[uint64](q, collective.Counts, radix*p.Groups+1),
		earlier: collective.Scratch[uint16](q, collective.Strips, radix*p.Groups*(1<<stripBits-1)),
		spans:   p.Groups, stripBits: stripBits, strip: p.Span >> stripBits,
	}
}
