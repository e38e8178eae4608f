package ieee

import "math"

// FromFloat returns float64(x).
func FromFloat(x float32) float64 {
	a := math.Float32bits(x)
	b := uint64(magnitude(a)) << 29
	if !isSpecial(a) {
		m, e := normalise(a)
		b = uint64(e+1022+23)<<52 + uint64(m)<<29
	} else if b != 0 {
		b |= infinity[uint64]()
	}
	return math.Float64frombits(uint64(sign(a))<<32 | b)
}

// ToFloat returns float32(x).
func ToFloat(x float64) float32 {
	a := math.Float64bits(x)
	var b uint32
	switch {
	case isNaN(a):
		b = nan[uint32]()
	case !isZero(a):
		m, e := split(a)
		b = join(uint32(shrink(m, 22)), e+22)
	}
	return math.Float32frombits(uint32(sign(a)>>32) | b)
}

// FromULong returns float64(x).
func FromULong(x uint64) float64 {
	if x == 0 {
		return 0
	}
	n := x >> 63
	return math.Float64frombits(join(x>>n|x&n, int32(n)))
}

// FromLong returns float64(x).
func FromLong(x int64) float64 {
	return Copysign(FromULong(uint64(max(x, -x))), math.Float64frombits(uint64(x)))
}

// whole returns the whole part of x's magnitude, or limit if that is less. For NaN it returns 0.
func whole(x float64, limit uint64) uint64 {
	a := math.Float64bits(x)
	switch m, e := split(a); {
	case isNaN(a) || e < -52:
		return 0
	case e < 0:
		return min(right(m, -e), limit)
	case e < 12:
		return min(left(m, e), limit)
	}
	return limit
}

// within returns the whole part of x, as near as it comes between -below and above.
func within(x float64, below, above uint64) uint64 {
	if sign(math.Float64bits(x)) != 0 {
		return -whole(x, below)
	}
	return whole(x, above)
}

// ToInt returns int32(x). Like the next three, it saturates, and gives 0 for NaN, as devices with float64 do.
func ToInt(x float64) int32 { return int32(within(x, 1<<31, math.MaxInt32)) }

// ToUint returns uint32(x).
func ToUint(x float64) uint32 { return uint32(within(x, 0, math.MaxUint32)) }

// ToLong returns int64(x).
func ToLong(x float64) int64 { return int64(within(x, 1<<63, math.MaxInt64)) }

// ToULong returns uint64(x).
func ToULong(x float64) uint64 { return within(x, 0, math.MaxUint64) }

const (
	half = 1022 << 52
	one  = 1023 << 52
)

// round makes x whole. A magnitude under 1 becomes 1 if it is at least small. A greater one is cut, after it has gained
// what the function returns for the bit that stands for 1.
func round(x float64, small uint64, gain func(unit uint64) uint64) float64 {
	a := math.Float64bits(x)
	switch _, e := split(a); {
	case e >= 0:
	case magnitude(a) >= one:
		unit := left(uint64(1), -e)
		a = (a + gain(unit)) & -unit
	case magnitude(a) >= small:
		a = sign(a) | one
	default:
		a = sign(a)
	}
	return math.Float64frombits(a)
}

// Trunc is [math.Trunc].
func Trunc(x float64) float64 { return round(x, one, func(uint64) uint64 { return 0 }) }

// Ceil is [math.Ceil].
func Ceil(x float64) float64 {
	if sign(math.Float64bits(x)) != 0 {
		return Trunc(x)
	}
	return round(x, 1, func(unit uint64) uint64 { return unit - 1 })
}

// Floor is [math.Floor].
func Floor(x float64) float64 { return Neg(Ceil(Neg(x))) }

// Round is [math.Round].
func Round(x float64) float64 { return round(x, half, func(unit uint64) uint64 { return unit / 2 }) }

// Rint is [math.RoundToEven].
func Rint(x float64) float64 {
	return round(x, half+1, func(unit uint64) uint64 { return unit/2 - 1 + sticky(math.Float64bits(x)&unit) })
}
