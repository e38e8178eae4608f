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

	spans     int
	stripBits uint // a span has 1<<stripBits strips
	strip     int  // keys in each strip
}

func (c *census) strips() int { return 1 << (c.stripBits % 4) }

func (c *census) row(span, strip int) int { return (span*(c.strips()-1) + strip - 1) * radix }

// start returns the place of a strip's first key with the digit d, once the counts are scanned. The strip after the
// last starts where that one ends.
func (c *census) start(strip, d int) int {
	span, strip := strip>>(c.stripBits%4), strip&(c.strips()-1)
	within := c.row(span, strip) + d
	if strip == 0 {
		within = -1
	}
	return int(load(c.counts, d*c.spans+span)) + int(load(c.earlier, within))
}

// countDigits takes the census, with a group for each span. Given a selection, it counts only the keys that have its
// higher digits.
//
//gokernel:kernel types=uint8,uint16,uint32,uint64
func countDigits[W word](it kernel.Item, c census, src []W, by order[W], shift uint, only []selection) {
	bins, span := kernel.Local[[1 << spanStripBits][radix]uint32](it), it.Group().X
	for strip := range c.strips() {
		countStrip(it, &bins[uint(strip)%uint(len(bins))], piece(src, (span*c.strips()+strip)*c.strip, c.strip), by, shift, only)
	}
	it.Barrier()
	for d := uint(it.Local().X); d < radix; d += uint(it.GroupSize().X) {
		total := bins[0][d]
		for strip := 1; strip < c.strips(); strip++ {
			store(c.earlier, c.row(span, strip)+int(d), uint16(total))
			total += bins[uint(strip)%uint(len(bins))][d]
		}
		store(c.counts, int(d)*c.spans+span, uint64(total))
	}
}

func countStrip[W word](it kernel.Item, bins *[radix]uint32, src []W, by order[W], shift uint, only []selection) {
	var mask, prefix W
	if len(only) > 0 {
		mask, prefix = ^W(radix-1)<<shift, W(only[0].key)
	}
	l, step, single := uint(it.Local().X), uint(it.GroupSize().X), alone(it)
	for ; step == scatterItems && mask == 0 && len(src) >= tileKeys/2; src = src[tileKeys/2:] {
		var keys [handKeys / 2]W // several loads at a time hide the memory's latency
		for k := range uint(len(keys)) {
			keys[k] = src[k*scatterItems+l%scatterItems]
		}
		for _, x := range keys {
			atomic.AddUint32(&bins[digit(by.key(x), shift)], 1)
		}
	}
	for i := l; i < uint(len(src)); i += step {
		switch key := by.key(src[i]); {
		case key&mask != prefix&mask:
		case single:
			bins[digit(key, shift)]++
		default:
			atomic.AddUint32(&bins[digit(key, shift)], 1)
		}
	}
}

// scatterAlone moves keys and values to their places, with an item for each strip.
//
//gokernel:kernel types=uint8,uint16,uint32,uint64
func scatterAlone[W word](it kernel.Item, dst, src []W, values cargo, c census, by order[W], shift uint) {
	var next [radix]int
	for d := range next {
		next[d] = c.start(it.Group().X, d)
	}
	place := func(x, key W) int {
		to := &next[digit(key, shift)]
		store(dst, *to, x)
		*to++
		return *to - 1
	}
	// A loop that holds only the code for its own case is up to twice as fast.
	switch keys := part(it, src, c.strip); {
	case values.loaded():
		for i, x := range keys {
			values.move(place(x, by.key(x)), it.Group().X*c.strip+i)
		}
	case bitsOf[W]() < 32 || by.infinity == 0:
		for _, x := range keys {
			place(x, x^by.flip)
		}
	default:
		for _, x := range keys {
			place(x, by.key(x))
		}
	}
}
