package standin

import "math"

// Pow stands in for [math.Pow], which recurses. It gives Go's own bits for roots and whole exponents, where a
// program may count on an exact result, and leaves the rest and the special cases to the built-in.
func Pow(x, y float64) float64 {
	size := math.Abs(y)
	power := 0.0
	if size == 0.5 {
		power = math.Sqrt(x)
	} else if size < 1<<62 && size == math.Floor(size) {
		power = 1
		for n, square := uint64(size), x; n != 0; n, square = n>>1, square*square {
			if n&1 == 1 {
				power *= square
			}
		}
	}
	switch normal := math.Abs(power) >= 0x1p-1022 && math.Abs(power) <= math.MaxFloat64; {
	case y == 1:
		return x
	case !normal:
		return roughPow(x, y)
	case y < 0:
		return 1 / power
	}
	return power
}

// roughPow is a built-in on a device.
func roughPow(x, y float64) float64 { return math.Pow(x, y) }
