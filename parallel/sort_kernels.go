package parallel

import (
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// The sort takes a byte of the key at a time, the least significant first. Each pass counts the digits of every
// span, scans the counts, and scatters.

const radix = 256

func digit[W word](key W, shift uint) uint8 { return uint8(key >> (shift % bitsOf[W]())) }

// A census counts the digits of each span, and of the strips that make it up. Strips are short, so their counts are
// narrow.
type census struct {
	counts  []uint64 // [digit*spans+span]; the sort scans it, with one more element for the total
	earlier []uint16 // for each strip but a span's first, and each digit: the count in the span's earlier strips

	spans, strips int // strips in each span
	strip         int // keys in each strip
}

func (c *census) row(span, strip int) int { return (span*(c.strips-1) + strip - 1) * radix }

// start returns the place of a strip's first key with the digit d, once the counts are scanned. The strip after the
// last starts where that one ends.
func (c *census) start(strip, d int) int {
	span, strip := strip/max(c.strips, 1), strip%max(c.strips, 1)
	place := int(load(c.counts, d*c.spans+span))
	if strip > 0 {
		place += int(load(c.earlier, c.row(span, strip)+d))
	}
	return place
}

// countDigits takes the census, with a group for each span. Given a selection, it counts only the keys that have its
// higher digits.
//
//gokernel:kernel types=uint8,uint16,uint32,uint64
func countDigits[W word](it kernel.Item, c census, src []W, by order[W], shift uint, only []selection) {
	bins := kernel.Local[[radix]uint32](it)
	l, items, span := it.Local().X, it.GroupSize().X, it.Group().X
	for strip := range c.strips {
		keys := rest(src, (span*c.strips+strip)*c.strip)
		countStrip(it, bins, keys[:min(uint(c.strip), uint(len(keys)))], by, shift, only)
		it.Barrier()
		for d := l; d < radix; d += items {
			if strip+1 < c.strips {
				store(c.earlier, c.row(span, strip+1)+d, uint16(bins[d]))
			} else {
				store(c.counts, d*c.spans+span, uint64(bins[d]))
			}
		}
		it.Barrier()
	}
}

func countStrip[W word](it kernel.Item, bins *[radix]uint32, src []W, by order[W], shift uint, only []selection) {
	var mask, prefix W
	if len(only) > 0 {
		mask, prefix = ^W(radix-1)<<shift, W(only[0].key)
	}
	i, step, single := uint(it.Local().X), uint(it.GroupSize().X), alone(it)
	if !single && len(only) == 0 { // five loads at a time hide the memory's latency, and divide an item's run
		for ; i+4*step < uint(len(src)); i += 5 * step {
			for _, x := range [...]W{src[i], src[i+step], src[i+2*step], src[i+3*step], src[i+4*step]} {
				atomic.AddUint32(&bins[digit(by.key(x), shift)], 1)
			}
		}
	}
	for ; i < uint(len(src)); i += step {
		switch key := by.key(src[i]); {
		case key&mask != prefix:
		case single:
			bins[digit(key, shift)]++
		default:
			atomic.AddUint32(&bins[digit(key, shift)], 1)
		}
	}
}

// scatterAlone moves a span's keys and values to their places, which begin at starts[digit*groups+group].
//
//gokernel:kernel types=uint8,uint16,uint32,uint64
func scatterAlone[W word](it kernel.Item, dst, src []W, values cargo, starts []uint64, span int, by order[W], shift uint) {
	var next [radix]int
	for d := range next {
		next[d] = int(starts[d*it.Groups().X+it.Group().X])
	}
	base, loaded := it.Group().X*span, values.loaded()
	for i, x := range part(it, src, span) {
		to := &next[digit(by.key(x), shift)]
		store(dst, *to, x)
		if loaded {
			values.move(*to, base+i)
		}
		*to++
	}
}
