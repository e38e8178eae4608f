package kernel

import "math"

// Float is the types of this package's math functions.
//
// Those that share a name with one in package math share its special cases too. On a device they compute at the
// width of their type, so float32 needs no float64 support and runs at float32's speed.
type Float interface{ ~float32 | ~float64 }

// Abs returns the magnitude of x. That of the most negative integer wraps round to itself.
func Abs[T Float | ~int | ~int8 | ~int16 | ~int32 | ~int64](x T) T {
	if one := T(1); one/2 != 0 { // a float
		return T(math.Abs(float64(x)))
	}
	return max(x, -x)
}

// FMA returns x*y + z, rounded once.
func FMA[T Float](x, y, z T) T {
	if fine := 1 + 0x1p-30; float64(T(fine)) == fine {
		return T(math.FMA(float64(x), float64(y), float64(z)))
	}
	// The product of two float32 is exact in float64. An inexact sum is rounded to odd, so that rounding it again
	// to float32 cannot meet a false tie.
	product, addend := float64(x)*float64(y), float64(z)
	sum := product + addend
	part := sum - product
	lost := (product - (sum - part)) + (addend - part)
	if (lost < 0 || lost > 0) && math.Float64bits(sum)&1 == 0 {
		sum = math.Nextafter(sum, math.Copysign(math.MaxFloat64, lost))
	}
	return T(sum)
}

// Acos returns the arccosine of x, in radians.
func Acos[T Float](x T) T { return T(math.Atan2(otherSide(float64(x)), float64(x))) }

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh[T Float](x T) T { return T(math.Acosh(float64(x))) }

// Asin returns the arcsine of x, in radians.
func Asin[T Float](x T) T { return T(math.Atan2(float64(x), otherSide(float64(x)))) }

// otherSide returns Sqrt(1 - x*x). Unlike math.Asin and math.Acos, it loses no digits near 1 and -1.
func otherSide(x float64) float64 { return math.Sqrt((1 - x) * (1 + x)) }

// Asinh returns the inverse hyperbolic sine of x.
func Asinh[T Float](x T) T { return T(math.Asinh(float64(x))) }

// Atan returns the arctangent of x, in radians.
func Atan[T Float](x T) T { return T(math.Atan(float64(x))) }

// Atan2 returns the angle of the point (x, y), in radians.
func Atan2[T Float](y, x T) T { return T(math.Atan2(float64(y), float64(x))) }

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh[T Float](x T) T { return T(math.Atanh(float64(x))) }

// Cbrt returns the cube root of x.
func Cbrt[T Float](x T) T { return T(math.Cbrt(float64(x))) }

// Ceil returns the least whole number that is at least x.
func Ceil[T Float](x T) T { return T(math.Ceil(float64(x))) }

// Copysign returns x with the sign of y.
func Copysign[T Float](x, y T) T { return T(math.Copysign(float64(x), float64(y))) }

// Cos returns the cosine of x radians.
func Cos[T Float](x T) T { return T(math.Cos(float64(x))) }

// Cosh returns the hyperbolic cosine of x.
func Cosh[T Float](x T) T { return T(math.Cosh(float64(x))) }

// Erf returns the error function of x.
func Erf[T Float](x T) T { return T(math.Erf(float64(x))) }

// Erfc returns the complementary error function of x.
func Erfc[T Float](x T) T { return T(math.Erfc(float64(x))) }

// Exp returns e to the power x.
func Exp[T Float](x T) T { return T(math.Exp(float64(x))) }

// Exp2 returns 2 to the power x.
func Exp2[T Float](x T) T { return T(math.Exp2(float64(x))) }

// Expm1 returns Exp(x) - 1, accurately also near 0.
func Expm1[T Float](x T) T { return T(math.Expm1(float64(x))) }

// Floor returns the greatest whole number that is at most x.
func Floor[T Float](x T) T { return T(math.Floor(float64(x))) }

// Hypot returns Sqrt(x*x + y*y), without needless overflow.
func Hypot[T Float](x, y T) T { return T(math.Hypot(float64(x), float64(y))) }

// Log returns the natural logarithm of x.
func Log[T Float](x T) T { return T(math.Log(float64(x))) }

// Log10 returns the decimal logarithm of x.
func Log10[T Float](x T) T { return T(math.Log10(float64(x))) }

// Log1p returns Log(1 + x), accurately also near 0.
func Log1p[T Float](x T) T { return T(math.Log1p(float64(x))) }

// Log2 returns the binary logarithm of x.
func Log2[T Float](x T) T { return T(math.Log2(float64(x))) }

// Mod returns the remainder of x/y, with the sign of x.
func Mod[T Float](x, y T) T { return T(math.Mod(float64(x), float64(y))) }

// Pow returns x to the power y.
func Pow[T Float](x, y T) T { return T(math.Pow(float64(x), float64(y))) }

// Remainder returns x - n*y for the whole n nearest to x/y, as IEEE 754 defines it.
func Remainder[T Float](x, y T) T { return T(math.Remainder(float64(x), float64(y))) }

// Round returns the whole number nearest to x, with halves away from zero.
func Round[T Float](x T) T { return T(math.Round(float64(x))) }

// RoundToEven returns the whole number nearest to x, with halves to the even one.
func RoundToEven[T Float](x T) T { return T(math.RoundToEven(float64(x))) }

// Sin returns the sine of x radians.
func Sin[T Float](x T) T { return T(math.Sin(float64(x))) }

// Sinh returns the hyperbolic sine of x.
func Sinh[T Float](x T) T { return T(math.Sinh(float64(x))) }

// Sqrt returns the square root of x, correctly rounded.
func Sqrt[T Float](x T) T { return T(math.Sqrt(float64(x))) }

// Tan returns the tangent of x radians.
func Tan[T Float](x T) T { return T(math.Tan(float64(x))) }

// Tanh returns the hyperbolic tangent of x.
func Tanh[T Float](x T) T { return T(math.Tanh(float64(x))) }

// Trunc returns the whole part of x.
func Trunc[T Float](x T) T { return T(math.Trunc(float64(x))) }
