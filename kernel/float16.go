package kernel

import "math"

// A Float16 is an IEEE 754 binary16 number: 11 significant bits, up to 65,504. It is for storage, and a struct so that
// a+b does not compile; compute on its [Float16.Float32]. The operator == compares bits.
//
// Every device converts as Go does, to the bit. A NaN keeps its sign and as much of its payload as fits, except under
// fastmath, where it only stays a NaN.
type Float16 struct{ bits uint16 }

// A BFloat16 is the upper half of a float32: the same range, with 8 significant bits. It is otherwise like [Float16].
type BFloat16 struct{ bits uint16 }

// Float16FromBits returns the number with that encoding.
func Float16FromBits(bits uint16) Float16 { return Float16{bits} }

// BFloat16FromBits returns the number with that encoding.
func BFloat16FromBits(bits uint16) BFloat16 { return BFloat16{bits} }

// Bits returns h's encoding.
func (h Float16) Bits() uint16 { return h.bits }

// Bits returns h's encoding.
func (h BFloat16) Bits() uint16 { return h.bits }

// Float32 returns h's value, which is exact.
func (h Float16) Float32() float32 {
	sign, size := uint32(h.bits&0x8000)<<16, uint32(h.bits&0x7fff)
	switch {
	case size >= 0x7c00:
		return math.Float32frombits(sign | 0x7f800000 | size<<13)
	case size < 0x400:
		return math.Float32frombits(sign | math.Float32bits(float32(size)*0x1p-24))
	}
	return math.Float32frombits(sign | (size<<13 + rebias))
}

// Float32 returns h's value, which is exact.
func (h BFloat16) Float32() float32 { return math.Float32frombits(uint32(h.bits) << 16) }

// rebias is the difference between the exponents' biases in float32 and Float16, in the place of a float32's exponent.
const rebias = (127 - 15) << 23

// ToFloat16 rounds x to the nearest Float16, with ties to even. From 65,520 on, that is an infinity.
func ToFloat16(x float32) Float16 {
	bits := math.Float32bits(x)
	sign, size := uint16(bits>>16)&0x8000, bits&0x7fffffff
	switch {
	case size > 0x7f800000:
		return Float16{sign | quietIfInfinite(uint16(size>>13)&0x7fff, 0x7c00)}
	case size < rebias+1<<23:
		// Float32s just above a half are as far apart as the subnormal Float16s, so this addition rounds.
		return Float16{sign | uint16(math.Float32bits(math.Float32frombits(size)+0.5))}
	}
	return Float16{sign | uint16(min(roundOff(size-rebias, 13), 0x7c00))}
}

// ToBFloat16 rounds x to the nearest BFloat16, with ties to even.
func ToBFloat16(x float32) BFloat16 {
	bits := math.Float32bits(x)
	if bits&0x7fffffff > 0x7f800000 {
		return BFloat16{uint16(bits>>16)&0x8000 | quietIfInfinite(uint16(bits>>16)&0x7fff, 0x7f80)}
	}
	return BFloat16{uint16(roundOff(bits, 16))}
}

// roundOff divides by 1 << n, to the nearest and with ties to even.
func roundOff(x uint32, n uint) uint32 { return (x + 1<<(n-1) - 1 + x>>n&1) >> n }

// quietIfInfinite keeps a NaN whose payload has been cut off from turning into an infinity.
func quietIfInfinite(nan, infinity uint16) uint16 {
	if nan == infinity {
		return nan | nan>>1
	}
	return nan
}
