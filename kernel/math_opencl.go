package kernel

import "math"

// Rsqrt returns 1 / Sqrt(x).
func Rsqrt[T Float](x T) T { return T(1 / math.Sqrt(float64(x))) }

// Exp10 returns 10 to the power x.
func Exp10[T Float](x T) T {
	whole := math.RoundToEven(float64(x))
	if !(math.Abs(whole) < 400) {
		return T(math.Exp(2 * float64(x))) // 0, infinite or NaN
	}
	// Two halves, because 10 to the whole may overflow where the result does not.
	half := int(whole) / 2
	if math.Abs(whole) < 300 {
		half = 0
	}
	return T(math.Exp((float64(x)-whole)*math.Ln10) * math.Pow10(int(whole)-half) * math.Pow10(half))
}

// Mad returns x*y + z in whichever way the device is fastest: fused or not, and perhaps less accurate than either.
func Mad[T Float](x, y, z T) T { return x*y + z }

// FMax returns the greater of x and y. Unlike max, it ignores one NaN and may give either zero for 0 and -0,
// which makes it a single instruction on a GPU.
func FMax[T Float](x, y T) T {
	if x < y || math.IsNaN(float64(x)) {
		return y
	}
	return x
}

// FMin returns the lesser of x and y, in the manner of [FMax].
func FMin[T Float](x, y T) T {
	if y < x || math.IsNaN(float64(x)) {
		return y
	}
	return x
}

// Radians converts an angle from degrees.
func Radians[T Float](degrees T) T { return degrees * (math.Pi / 180) }

// Degrees converts an angle from radians.
func Degrees[T Float](radians T) T { return radians * (180 / math.Pi) }

// AcosPi returns Acos(x) / π.
func AcosPi[T Float](x T) T { return T(Acos(float64(x)) / math.Pi) }

// AsinPi returns Asin(x) / π.
func AsinPi[T Float](x T) T { return T(Asin(float64(x)) / math.Pi) }

// AtanPi returns Atan(x) / π.
func AtanPi[T Float](x T) T { return T(math.Atan(float64(x)) / math.Pi) }

// Atan2Pi returns Atan2(y, x) / π.
func Atan2Pi[T Float](y, x T) T { return T(math.Atan2(float64(y), float64(x)) / math.Pi) }

// SinPi returns Sin(π * x), accurately for any x.
// In this and the other Pi functions, devices differ on the sign of a zero result.
func SinPi[T Float](x T) T {
	sin, _ := sinCosPi(float64(x))
	return T(sin)
}

// CosPi returns Cos(π * x), accurately for any x.
func CosPi[T Float](x T) T {
	_, cos := sinCosPi(float64(x))
	return T(cos)
}

// TanPi returns SinPi(x) / CosPi(x).
func TanPi[T Float](x T) T {
	sin, cos := sinCosPi(float64(x))
	return T(sin / cos)
}

// sinCosPi takes whole quarter turns out of x, which is exact, before it multiplies by π.
func sinCosPi(x float64) (sin, cos float64) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return math.NaN(), math.NaN()
	}
	turn := math.Mod(x, 2)
	quarters := math.RoundToEven(2 * turn)
	sin, cos = math.Sincos(math.Pi * (turn - quarters/2))
	for range int(quarters) & 3 {
		sin, cos = cos, -sin
	}
	if sin == 0 {
		sin = math.Copysign(0, x)
	}
	if cos == 0 {
		cos = 0 // never -0
	}
	return sin, cos
}
