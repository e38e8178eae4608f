package corpus

import (
	"math"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func integers(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = integerCase(name, a[it.X()], b[it.X()])
}

func integerCase(name string, a, b uint64) uint64 {
	switch name {
	case "signed":
		return mix(integer[int8](a, b), integer[int16](a, b), integer[int32](a, b), integer[int64](a, b))
	case "unsigned":
		return mix(integer[uint8](a, b), integer[uint16](a, b), integer[uint32](a, b), integer[uintptr](a, b))
	case "narrowQuotient":
		return mix(quotient[int8](a, b), quotient[uint16](a, b))
	case "quotient32":
		return mix(quotient[int32](a, b), quotient[uint32](a, b))
	case "quotient64":
		return mix(quotient[int](a, b), quotient[uint64](a, b))
	case "shiftUpToTheWidth":
		return a<<min(b, 64) ^ uint64(uint32(a)>>min(b, 32))
	case "signedShift":
		return uint64(int32(a) >> int16(b))
	}
	panic(noSuchCase)
}

//gokernel:kernel
func floats(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = floatCase(name, a[it.X()], b[it.X()])
}

func floatCase(name string, a, b uint64) uint64 {
	x, y := math.Float64frombits(a), math.Float64frombits(b)
	switch name {
	case "float64":
		return float(x, y)
	case "narrowed":
		return float(float32(x), float32(y))
	case "float32":
		return float(math.Float32frombits(uint32(a)), math.Float32frombits(uint32(b)))
	case "fromIntegers":
		return mix(word(float64(a)), word(float32(a)), word(float64(int64(b))), word(float32(int64(b))),
			word(float32(uint32(a))), word(float32(int8(b))))
	case "truncated":
		return truncated(x)
	case "lowBits":
		return mix(lowBits(x), lowBits(float32(x)), lowBits(float64(int32(a))+0.5), lowBits(float32(int16(b))*3), lowBits(300.0))
	case "constants":
		return constants(a)
	case "complex128":
		return complexes(complex(x, float64(int8(b))), complex(float64(int8(a)), y))
	case "complex64":
		z, w := complex(float32(int8(a)), float32(int8(b))), complex(float32(int8(a>>8)), 0.5)
		return mix(word(real(z*w)), word(imag(z*w-z)), word(real(z/w)), word(imag(-z/w)), bit(z == w))
	}
	panic(noSuchCase)
}

type whole interface {
	int8 | int16 | int32 | int64 | int | uint8 | uint16 | uint32 | uint64 | uintptr
}

func integer[T whole](a, b uint64) uint64 {
	x, y := T(a), T(b)
	return mix(uint64(x+y), uint64((x-y)/2), uint64(x*y>>1), uint64(-x), uint64(^x>>2), uint64(x&^y|x^3), uint64(x%7),
		uint64(x<<b), uint64(x>>b), uint64(x<<(y&15)), uint64(x>>uint8(y)), uint64(min(x, y)), uint64(max(x, y, 5)),
		bit(x+1 > x), bit(x-1 < x), bit(-x < 0), bit(x*2/2 == x), bit(x <= y))
}

func quotient[T whole](a, b uint64) uint64 { return mix(uint64(T(a)/T(b)), uint64(T(a)%T(b))) }

func float[T float32 | float64](x, y T) uint64 {
	return mix(word(x+y), word(x-y), word(T(x*y)+x), word(x/y), word(-x), word(0-x), word(x+0), word(x*0), word(x/3),
		word(min(x, y)), word(max(x, y)), word(T(math.Sqrt(float64(x)))),
		bit(x < y), bit(!(x >= y)), bit(x == y), bit(x != x), bit(!(x > y)))
}

// lowBits converts beyond the range of the small integers, but within that of int32.
func lowBits[T float32 | float64](x T) uint64 {
	if !(x > -1<<31 && x < 1<<31) {
		return 0
	}
	return mix(uint64(uint8(x)), uint64(int8(x)), uint64(uint16(x)), uint64(int16(x)),
		uint64(uint8(x/3)), uint64(int16(x/5))) // a value that is converted once is printed in another way
}

func truncated(x float64) (r uint64) {
	if x > -129 && x < 128 {
		r = mix(uint64(int8(x)), uint64(int16(float32(x))))
	}
	if x > -1 && x < 1<<32 {
		r += uint64(uint32(x))
	}
	if x >= -1<<63 && x < 1<<63 {
		r += uint64(int64(x))
	}
	if x > -1 && x < 1<<64 {
		r += 3 * uint64(x)
	}
	return r
}

func constants(a uint64) uint64 {
	doubles := [...]float64{
		math.Inf(1), math.Inf(-1), math.NaN(), math.Copysign(0, -1), math.MaxFloat64, math.SmallestNonzeroFloat64,
		0.1, math.Pi, 1 + 0x1p-52, 1e23,
	}
	singles := [...]float32{math.MaxFloat32, math.SmallestNonzeroFloat32, 0.1, 16777217, float32(math.Inf(-1))}
	wholes := [...]int64{math.MinInt64, math.MaxInt64, math.MinInt32, math.MaxUint32, -1}
	return mix(word(doubles[a%10]), word(singles[a%5]), uint64(wholes[a%5]), math.MaxUint64-a, bit(int32(a) == math.MinInt32))
}

func complexes(z, w complex128) uint64 {
	both := func(c complex128) uint64 { return mix(word(real(c)), word(imag(c))) }
	return mix(both(z+w), both(z-w), both(z*w), both(z/w), both(z/(w-w)), both(-z), both(complex128(complex64(z))), bit(z != w))
}
