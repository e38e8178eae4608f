package parallel

import (
	"unsafe"

	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/runtime"
)

// Sort sorts s in the order of [slices.Sort]: ascending, with NaNs first, and -0 equal to +0.
func Sort[T Number](q *runtime.Queue, s []T) {
	widthOf[T]().sort(q, memoryOf(s), cargo{}, classOf[T]())
}

// SortPairs sorts keys as [Sort] does, and moves each value with its key. Equal keys keep their order.
// The lengths must match, and V must hold no pointers.
func SortPairs[K Number, V any](q *runtime.Queue, keys []K, values []V) {
	if collective.Refuse(q, "parallel.SortPairs", movable[V](),
		collective.SameLength("keys", keys, "values", values), collective.Apart("keys", keys, "values", values)) {
		return
	}
	spare := collective.Scratch[V](q, collective.Values, len(values))
	widthOf[K]().sort(q, memoryOf(keys), cargoOf(spare, values), classOf[K]())
}

func (byWidth[W]) sort(q *runtime.Queue, keys memory, values cargo, c class) {
	sortBy(q, view[W](keys), values, ascending[W](c))
}

func bitsOf[W word]() uint { return 8 * uint(unsafe.Sizeof(W(0))) }

// sortBy sorts keys and the source of values, with the destination of values as scratch.
func sortBy[W word](q *runtime.Queue, keys []W, values cargo, by order[W]) {
	if len(keys) == 0 {
		return
	}
	whole := bitsOf[W]() == 32 && by.infinity == 0 && !values.loaded()
	p, strips := splitDigits[W](q, len(keys), scatterBytes), 1
	if p.Items < scatterItems {
		p.Items = 1
	} else if bitsOf[W]() >= 32 { // the counts of such strips would be too many beside narrower keys
		strips = spanStrips
		p.Span = strips * leastStrip
		p = p.Spanning(len(keys), 0)
	}
	spare, c := collective.Scratch[W](q, collective.Keys, len(keys)), newCensus(q, p, strips)
	halves := runtime.Range((len(keys) + c.strip - 1) / c.strip * 2 * scatterItems).Group(scatterItems)

	for shift := uint(0); shift < bitsOf[W](); shift += 8 {
		launchCountDigits(q, p.Grid(), c, keys, by, shift, nil)
		ExclusiveScan(q, c.counts, c.counts)
		if p.Items == 1 {
			launchScatterAlone(q, p.Grid(), spare, keys, values, c.counts, p.Span, by, shift)
		} else {
			launchScatter(q, halves, routesOf(spare, keys), values, c, len(keys), by.wide(), shift, whole)
		}
		keys, spare = spare, keys
		values.reverse()
	}
	if bitsOf[W]() == 8 { // the only odd number of passes
		Copy(q, spare, keys)
		Copy(q, values.words.dst, values.words.src)
		Copy(q, values.bytes.dst, values.bytes.src)
	}
}

const (
	leastStrip = 2 * tileKeys
	spanStrips = 8 // the most whose counts fit in 16 bits
)

// splitDigits plans countDigits, with spans so long that their counts take under 2% of the keys' memory.
func splitDigits[W word](q *runtime.Queue, n, localBytes int) collective.Plan {
	p := collective.Split(q, n, localBytes).Spanning(n, 56*radix*64/int(bitsOf[W]()))
	p.Span = (p.Span + leastStrip - 1) / leastStrip * leastStrip
	return p.Spanning(n, 0)
}

func newCensus(q *runtime.Queue, p collective.Plan, strips int) census {
	return census{
		counts:  collective.Scratch[uint64](q, collective.Counts, radix*p.Groups+1),
		earlier: collective.Scratch[uint16](q, collective.Strips, radix*p.Groups*(strips-1)),
		spans:   p.Groups, strips: strips, strip: p.Span / strips,
	}
}
