package ieee

import "math"

// rank orders numbers other than NaN as integers. The zeros are equal.
func rank(x float64) int64 {
	a := math.Float64bits(x)
	if sign(a) != 0 {
		return -int64(magnitude(a))
	}
	return int64(a)
}

func ordered(x, y float64) bool {
	return !isNaN(max(magnitude(math.Float64bits(x)), magnitude(math.Float64bits(y))))
}

// Eq reports whether x == y.
func Eq(x, y float64) bool { return rank(x) == rank(y) && ordered(x, y) }

// Lt reports whether x < y.
func Lt(x, y float64) bool { return rank(x) < rank(y) && ordered(x, y) }

// Le reports whether x <= y.
func Le(x, y float64) bool { return rank(x) <= rank(y) && ordered(x, y) }

// Max is the built-in max.
func Max(x, y float64) float64 {
	switch {
	case !ordered(x, y):
		return math.NaN()
	case rank(x) == rank(y):
		return math.Float64frombits(math.Float64bits(x) & math.Float64bits(y))
	case rank(x) < rank(y):
		return y
	}
	return x
}

// Min is the built-in min.
func Min(x, y float64) float64 { return Neg(Max(Neg(x), Neg(y))) }

// Greater is [math.Max], for which an infinity beats NaN.
func Greater(x, y float64) float64 {
	if math.Float64bits(x) == infinity[uint64]() || math.Float64bits(y) == infinity[uint64]() {
		return math.Inf(1)
	}
	return Max(x, y)
}

// Lesser is [math.Min].
func Lesser(x, y float64) float64 { return Neg(Greater(Neg(x), Neg(y))) }
