package parallel

import (
	"unsafe"

	"github.com/gokernel/gokernel/internal/passes"
	"github.com/gokernel/gokernel/runtime"
)

// Sort sorts s in the order of [slices.Sort]: ascending, with NaNs first, and -0 equal to +0.
func Sort[T Number](q *runtime.Queue, s []T) {
	widthOf[T]().sort(q, memoryOf(s), cargo{}, classOf[T]())
}

// SortPairs sorts keys as [Sort] does, and moves each value with its key. Equal keys keep their order.
// The lengths must match, and V must hold no pointers.
func SortPairs[K Number, V any](q *runtime.Queue, keys []K, values []V) {
	if passes.Refuse(q, "parallel.SortPairs", movable[V](),
		passes.SameLength("keys", keys, "values", values), passes.Apart("keys", keys, "values", values)) {
		return
	}
	spare := passes.Scratch[V](q, passes.Values, len(values))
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
	spare, c := passes.Scratch[W](q, passes.Keys, len(keys)), newCensus(q, p, strips)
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
func splitDigits[W word](q *runtime.Queue, n, localBytes int) passes.Plan {
	p := passes.Split(q, n, localBytes).Spanning(n, 56*radix*64/int(bitsOf[W]()))
	p.Span = (p.Span + leastStrip - 1) / leastStrip * leastStrip
	return p.Spanning(n, 0)
}

func newCensus(q *runtime.Queue, p passes.Plan, strips int) census {
	return census{
		counts:  passes.Scratch[uint64](q, passes.Counts, radix*p.Groups+1),
		earlier: passes.Scratch[uint16](q, passes.Strips, radix*p.Groups*(strips-1)),
		spans:   p.Groups, strips: strips, strip: p.Span / strips,
	}
}
