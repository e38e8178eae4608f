package corpus

import (
	"math"

	"github.com/gokernel/gokernel/kernel"
)

// NVIDIA's driver matches the plain translation of each of these to an instruction that is only alike.

type narrow interface {
	int8 | int16 | uint8 | uint16
}

// beyond counts the comparisons that hold of an extreme of v and a counter. A 16-bit one is taken on both halves of a
// register, and they must not see the upper half. Each has a loop of its own, so that no value has a second use.
func beyond[T narrow](v T, n int, extreme func(a, b T) T) (count [4]int32) {
	for i := T(0); i < T(n); i++ {
		if extreme(v, i) != 0 {
			count[0]++
		}
	}
	for i := T(0); i < 3; i++ {
		if extreme(v, i) != 0 {
			count[1] += 1 << i
		}
	}
	for i := T(0); i < 3; i++ {
		if extreme(v^1, i) == i {
			count[2] += 1 << i
		}
	}
	for i := T(0); i < T(n); i++ {
		count[3] += int32(extreme(v+2, i))
	}
	return count
}

func extremesOf[T narrow](v T, n int) [4][4]int32 {
	return [4][4]int32{
		beyond(v, n, func(a, b T) T { return max(a, b) }),
		beyond(v, n, func(a, b T) T { return min(a, b) }),
		beyond(v, n, func(a, b T) T {
			if a > b {
				return a
			}
			return b
		}),
		beyond(v, n, func(a, b T) T {
			if b < a {
				a = b
			}
			return a
		}),
	}
}

//gokernel:kernel
func narrowExtremes(it kernel.Item, out [][4][4][4]int32, in []int64, n int) {
	v := in[it.X()]
	out[it.X()] = [4][4][4]int32{extremesOf(int8(v), n), extremesOf(int16(v), n), extremesOf(uint8(v), n), extremesOf(uint16(v), n)}
}

// nearRotations has what would be rotations, if the shift to the right did not copy the sign or if the two were added.
//
//gokernel:kernel
func nearRotations(it kernel.Item, out [][8]int64, in [][8]int64) {
	v := in[it.X()]
	unrolled := int64(0)
	for k := 8; k < 32; k += 8 {
		unrolled ^= v[3]>>k + v[3]<<(64-k)
	}
	a, b, c, d := uint64(v[4]), uint64(v[5]), uint64(v[6]), uint64(v[7])
	out[it.X()] = [8]int64{
		v[0]>>32 + v[0]<<32, v[1]<<5 + v[1]>>59, v[2]*2 + v[2]>>63, unrolled,
		int64(a<<1 - a>>63), int64(b>>20 - b<<44), int64(c*(1<<32) - uint64(uint32(c>>32))), int64(d<<7 - d>>50>>7),
	}
}

// narrowNegations uses negations of 8 and 16 bits, which leave the top bit alone as it is. The last is the driver's own.
//
//gokernel:kernel
func narrowNegations(it kernel.Item, out [][5]uint64, in [][6]int64) {
	v := in[it.X()]
	out[it.X()] = [5]uint64{
		uint64(uint16(-int8(v[0])) >> 6), uint64(uint16(int8(-uint16(v[1])))),
		bit(-uint8(v[2])&0x80 != 0), bit(-uint16(v[3])&0x8000 != 0), bit(uint16(v[4])+uint16(v[5]) != 0),
	}
}

// nearMinima has choices that differ from a minimum only for -0 or a NaN.
func nearMinima[T float32 | float64](v [3]T, n int) [3]T {
	var negative, least, magnitude T
	if v[0] < 0 {
		negative = v[0]
	}
	for i := range 2 {
		if x := v[1] * T(i*n+1); x < least {
			least = x
		}
	}
	if m := T(math.Abs(float64(v[2]))); !(m >= 0) {
		magnitude = m
	}
	return [3]T{negative, least, magnitude}
}

//gokernel:kernel
func chooseFloats(it kernel.Item, singles [][3]float32, doubles [][3]float64, n int) {
	singles[it.X()], doubles[it.X()] = nearMinima(singles[it.X()], n), nearMinima(doubles[it.X()], n)
}

// convertedClamps has choices of zero or a converted float, which differ from an extreme only for -0.
//
//gokernel:kernel
func convertedClamps(it kernel.Item, wide [][4]float64, narrow [][3]float32, singles [][4]float32, doubles [][3]float64) {
	s, d := singles[it.X()], doubles[it.X()]
	var w [4]float64
	var n [3]float32
	if !(s[0] > 0) {
		w[0] = float64(s[0])
	}
	if w[1] = float64(s[1]); w[1] < 0 {
		w[1] = 0
	}
	if x := -math.Abs(float64(s[2])); !(x < 0) {
		w[2] = x
	}
	if !(d[0] > 0) {
		n[0] = float32(d[0])
	}
	if !(d[1] < 0) {
		n[1] = float32(d[1])
	}
	if s[3] <= 0 {
		w[3] = float64(s[3])
	}
	if d[2] >= 0 {
		n[2] = float32(d[2])
	}
	wide[it.X()], narrow[it.X()] = w, n
}
