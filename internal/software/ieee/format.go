// Package ieee is floating-point arithmetic for devices that lack it: all of float64, and float32's exact division and
// square root. It rounds to nearest, with ties to even, and keeps subnormals. A NaN's bits are left open.
//
// It computes with integers, and takes only estimates from the device's float32. Package software has it as C.
package ieee

import (
	"math/bits"
	"unsafe"
)

// A word holds the bits of a float32 or a float64.
type word interface{ uint32 | uint64 }

func width[W word]() int32 { return 8 * int32(unsafe.Sizeof(W(0))) }

// by returns the first number for a float32, and the second for a float64.
func by[W word](single, double int32) int32 {
	if width[W]() == 32 {
		return single
	}
	return double
}

func fraction[W word]() int32 { return by[W](23, 52) }
func bias[W word]() int32     { return by[W](127, 1023) }

// These shift by less than the width, which a device need not test.
func left[W word](x W, n int32) W  { return x << (n & (width[W]() - 1)) }
func right[W word](x W, n int32) W { return x >> (n & (width[W]() - 1)) }

func sign[W word](x W) W      { return x &^ (^W(0) >> 1) }
func magnitude[W word](x W) W { return x & (^W(0) >> 1) }
func infinity[W word]() W     { return left(W(2*bias[W]()+1), fraction[W]()) }
func nan[W word]() W          { return infinity[W]() | infinity[W]()>>1 }

func isZero[W word](x W) bool { return magnitude(x) == 0 }
func isInf[W word](x W) bool  { return magnitude(x) == infinity[W]() }
func isNaN[W word](x W) bool  { return magnitude(x) > infinity[W]() }

// isSpecial reports whether x is zero, infinite or NaN.
func isSpecial[W word](x W) bool { return magnitude(x)-1 >= infinity[W]()-1 }

func leadingZeros[W word](x W) int32 {
	if width[W]() == 32 {
		return int32(bits.LeadingZeros32(uint32(x)))
	}
	return int32(bits.LeadingZeros64(uint64(x)))
}

// sticky returns 1 unless x is 0. Below the bit that decides a rounding, it stands for all that has been dropped.
func sticky[W word](x W) W { return min(x, 1) }

// shrink shifts x, whose top bit is clear, right by any amount, and keeps a sticky bit.
func shrink[W word](x W, n int32) W {
	n = min(n, width[W]()-1)
	return right(x, n) | sticky(x&(left(W(1), n)-1))
}

// split returns the magnitude of a finite x as m × 2^e.
func split[W word](x W) (m W, e int32) {
	biased := max(int32(right(magnitude(x), fraction[W]())), 1)
	return magnitude(x) - left(W(biased-1), fraction[W]()), biased - bias[W]() - fraction[W]()
}

// normalise is split for an x that is not zero. Even a subnormal's m has its top bit where a normal number's is.
func normalise[W word](x W) (m W, e int32) {
	m, e = split(x)
	n := leadingZeros(m) - (width[W]() - 1 - fraction[W]())
	return left(m, n), e - n
}

// join rounds m × 2^e, where m is not zero and its top bit is clear.
func join[W word](m W, e int32) W {
	n := leadingZeros(m) - 1
	m, e = left(m, n), e-n+width[W]()-2+bias[W]()
	if e > 2*bias[W]() {
		return infinity[W]()
	}
	if e < 1 {
		m, e = shrink(m, 1-e), 1
	}
	spare := width[W]() - 2 - fraction[W]()
	m += left(W(1), spare-1) - 1 + right(m, spare)&1
	// The top bit of m adds one to the exponent, and so does a carry out of it.
	return left(W(e-1), fraction[W]()) + right(m, spare)
}
