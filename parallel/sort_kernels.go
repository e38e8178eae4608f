package parallel

import (
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// The sort takes a byte of the key at a time, the least significant first. Each pass counts the digits of every
// span, scans the counts, and scatters.

const radix = 256

func digit[W word](key W, shift uint) uint8 { return uint8(key >> (shift % bitsOf[W]())) }

// countDigits writes how often each span has each digit to counts[digit*groups+group]. Given a selection, it counts
// only the keys that have its higher digits.
//
//gokernel:kernel types=uint8,uint16,uint32,uint64
func countDigits[W word](it kernel.Item, counts []uint64, src []W, span int, by order[W], shift uint, only []selection) {
	bins := kernel.Local[[radix]uint32](it)
	l, items := it.Local().X, it.GroupSize().X
	var mask, prefix W
	if len(only) > 0 {
		mask, prefix = ^W(radix-1)<<shift, W(only[0].key)
	}
	src = part(it, src, span)
	i, single := uint(l), alone(it)
	if step := uint(items); !single && len(only) == 0 { // four loads at a time hide the memory's latency
		for ; i+3*step < uint(len(src)); i += 4 * step {
			for _, x := range [...]W{src[i], src[i+step], src[i+2*step], src[i+3*step]} {
				atomic.AddUint32(&bins[digit(by.key(x), shift)], 1)
			}
		}
	}
	for ; i < uint(len(src)); i += uint(items) {
		switch key := by.key(src[i]); {
		case key&mask != prefix:
		case single:
			bins[digit(key, shift)]++
		default:
			atomic.AddUint32(&bins[digit(key, shift)], 1)
		}
	}
	it.Barrier()
	for d := l; d < radix; d += items {
		counts[d*it.Groups().X+it.Group().X] = uint64(bins[d])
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
