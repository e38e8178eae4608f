package parallel

import (
	"math/bits"

	"github.com/gokernel/gokernel/kernel"
)

// findEdges gives each bin of a histogram the least float that belongs to it or to a later one. Floats come and go as
// their bits, and are compared with the true edge in integers.
//
//gokernel:kernel types=uint32,uint64
func findEdges[W uint32 | uint64](it kernel.Item, edges []W, span int, lo, hi W) {
	by := order[W]{flip: 1 << (bitsOf[W]() - 1), magnitude: ^W(0) >> 1, infinity: ^W(0)}
	base, n := it.Group().X*span, len(edges)
	for k := base + it.Local().X; k < min(base+span, n); k += it.GroupSize().X {
		// x is at or above the edge if x*n - lo*(n-k) - hi*k is not negative.
		a, b := termOf(lo^by.flip, n-k), termOf(hi^by.flip, k)
		least, most := by.key(lo), by.key(hi)
		for least < most {
			if middle := least + (most-least)/2; sumIsNegative(a, b, termOf(by.number(middle), n)) {
				least = middle + 1
			} else {
				most = middle
			}
		}
		edges[k] = by.number(least)
	}
}

// A term is a signed integer of 128 bits, times a power of two.
type term struct {
	high     int64
	low      uint64
	exponent uint
}

// termOf returns a finite float times n, in units of half the least subnormal.
func termOf[W uint32 | uint64](x W, n int) term {
	fractionBits := uint(52)
	if bitsOf[W]() == 32 {
		fractionBits = 23
	}
	exponent, significand := uint(x<<1>>1>>fractionBits), uint64(x)&(1<<fractionBits-1)
	if exponent > 0 {
		significand |= 1 << fractionBits
	}
	high, low := bits.Mul64(significand, uint64(n))
	if x > ^W(0)>>1 {
		high, low = ^high+uint64(oneIf(low == 0)), -low
	}
	return term{int64(high), low, max(exponent, 1)}
}

// sumIsNegative adds from the least exponent up. What is rounded down on the way is less than one unit of the terms
// still to come, so it cannot change the sign.
func sumIsNegative(a, b, c term) bool {
	if a.exponent > b.exponent {
		a, b = b, a
	}
	if b.exponent > c.exponent {
		b, c = c, b
	}
	if a.exponent > b.exponent {
		a, b = b, a
	}
	return c.plus(b.plus(a)).high < 0
}

// plus rounds u down to t's exponent, which is no less, and adds it.
func (t term) plus(u term) term {
	shift := t.exponent - u.exponent
	low := u.low>>shift | uint64(u.high)<<(64-shift)
	if shift >= 64 {
		low = uint64(u.high >> (shift - 64))
	}
	low, carry := bits.Add64(t.low, low, 0)
	return term{t.high + u.high>>shift + int64(carry), low, t.exponent}
}
