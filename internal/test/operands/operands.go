// Package operands makes the floats on which arithmetic goes wrong: the special ones, and random ones that tie,
// cancel, overflow and underflow far more often than uniform bits do.
package operands

import (
	"iter"
	"math"
	"math/rand/v2"
	"unsafe"
)

// A Float is either float type.
type Float interface{ float32 | float64 }

// Same reports whether two floats have the same bits, or are both NaN.
func Same[T Float](x, y T) bool {
	return math.Float64bits(float64(x)) == math.Float64bits(float64(y)) || math.IsNaN(float64(x)) && math.IsNaN(float64(y))
}

// A format makes floats from their fields.
type format[T Float] struct{ fraction, exponents uint64 }

func formatOf[T Float]() format[T] {
	if unsafe.Sizeof(T(0)) == 4 {
		return format[T]{23, 1 << 8}
	}
	return format[T]{52, 1 << 11}
}

func (f format[T]) float(sign, exponent, fraction uint64) T {
	bits := (sign&1*f.exponents+exponent&(f.exponents-1))<<f.fraction | fraction&(1<<f.fraction-1)
	if f.fraction == 23 {
		return T(math.Float32frombits(uint32(bits)))
	}
	return T(math.Float64frombits(bits))
}

// specials has the zeros, infinities, NaNs and subnormals, and the neighbours of each power of two at which a rounding
// or a conversion changes its ways.
func (f format[T]) specials() (list []T) {
	bias := f.exponents/2 - 1
	exponents := []uint64{0, 1, 2, f.exponents - 2, f.exponents - 1, bias / 2, bias + bias/2}
	for _, e := range []int{-150, -149, -127, -126, -54, -53, -24, -2, -1, 0, 1, 22, 23, 24, 30, 31, 32, 51, 52, 53, 62, 63, 64, 127, 128} {
		exponents = append(exponents, bias+uint64(e))
	}
	for _, e := range exponents {
		for _, fraction := range []uint64{0, 1, 1 << (f.fraction - 1), math.MaxUint64} {
			list = append(list, f.float(0, e, fraction), f.float(1, e, fraction))
		}
	}
	return list
}

// randomFraction is as likely to have long runs of equal bits as not.
func (f format[T]) randomFraction(r *rand.PCG) uint64 {
	bits, choice := r.Uint64(), r.Uint64()
	run := uint64(1)<<(choice>>8%f.fraction) - 1
	switch choice % 8 {
	case 0:
		return bits &^ run
	case 1:
		return bits | run
	case 2:
		return bits & run
	case 3:
		return run ^ (uint64(1)<<(choice>>16%(f.fraction+1)) - 1)
	}
	return bits
}

// Pairs yields every pair of special values, and then n random pairs, the same each time.
func Pairs[T Float](n int) iter.Seq2[T, T] {
	return func(yield func(x, y T) bool) {
		f, r := formatOf[T](), rand.NewPCG(7, 11)
		specials := f.specials()
		for i := range len(specials) * len(specials) {
			if !yield(specials[i/len(specials)], specials[i%len(specials)]) {
				return
			}
		}
		for range n {
			choice, bias := r.Uint64(), f.exponents/2-1
			e, other, near := choice>>8, choice>>20, choice>>32%128-64
			m, k := f.randomFraction(r), f.randomFraction(r)
			switch choice >> 2 % 8 {
			case 0: // a sum rounds
				other = e + near
			case 1: // it cancels
				other, k = e+choice>>40%2, m+k>>(choice>>48%64)
			case 2: // a product underflows or overflows
				other = bias - e + near
			case 3: // a quotient does
				other = bias + e + near
			case 4: // there is a whole part and a fraction
				e, other = bias+near+8, bias+other%16
			case 5:
				e, other = bias+e%320-160, other%4
			}
			if !yield(f.float(choice, e, m), f.float(choice>>1, other, k)) {
				return
			}
		}
	}
}
