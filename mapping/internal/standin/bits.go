package standin

import "math/bits"

// Mul64 stands in for [bits.Mul64].
func Mul64(x, y uint64) (hi, lo uint64) { return mulHigh(x, y), x * y }

// mulHigh is a built-in on a device.
func mulHigh(x, y uint64) uint64 {
	hi, _ := bits.Mul64(x, y)
	return hi
}

// Reverse8 stands in for [bits.Reverse8].
func Reverse8(x uint8) uint8 { return uint8(bits.Reverse32(uint32(x)) >> 24) }

// Reverse16 stands in for [bits.Reverse16].
func Reverse16(x uint16) uint16 { return uint16(bits.Reverse32(uint32(x)) >> 16) }

// Div32 stands in for [bits.Div32].
func Div32(hi, lo, y uint32) (quo, rem uint32) {
	if y != 0 && y <= hi {
		panic("integer overflow")
	}
	x := uint64(hi)<<32 | uint64(lo)
	return uint32(x / uint64(y)), uint32(x % uint64(y))
}

// Div64 stands in for [bits.Div64]. It is long division in base 2³².
func Div64(hi, lo, y uint64) (quo, rem uint64) {
	if y == 0 || hi == 0 {
		return lo / y, lo % y
	}
	if y <= hi {
		panic("integer overflow")
	}
	shift := uint(bits.LeadingZeros64(y))
	y, rem, lo = y<<shift, hi<<shift|lo>>(64-shift), lo<<shift
	for range 2 {
		hi, next := rem>>32, rem<<32|lo>>32
		// With y's top bit set, the estimate from y's first digit is at most 2 too large.
		digit := min(rem/(y>>32), 1<<32-1)
		for h := mulHigh(digit, y); h > hi || h == hi && digit*y > next; h = mulHigh(digit, y) {
			digit--
		}
		quo, rem, lo = quo<<32|digit, next-digit*y, lo<<32
	}
	return quo, rem >> shift
}
