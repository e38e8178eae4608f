package ieee

import "math"

// A quotient or a root is found a digit of many bits at a time. A float32 estimates each digit, and an integer keeps the
// exact remainder, so that the next digit makes up for the error. A remainder is small, though its terms may wrap.

// An estimate is a float32 function that may be off by a few units in the last place, as OpenCL's are.
type estimate func(float32) float32

func roughInverse(x float32) float32 { return 1 / x }
func roughRoot(x float32) float32    { return float32(math.Sqrt(float64(x))) }

// approximate returns a remainder, which has a sign, as a float32.
func approximate[W word](r W) float32 {
	if width[W]() == 32 {
		return float32(int32(r))
	}
	return float32(int64(r))
}

func nearest[W word](x float32) W { return W(int32(math.RoundToEven(float64(x)))) }

// Div returns x / y.
func Div(x, y float64) float64 {
	return math.Float64frombits(divide(math.Float64bits(x), math.Float64bits(y), roughInverse))
}

// Div32 returns x / y.
func Div32(x, y float32) float32 {
	return math.Float32frombits(divide(math.Float32bits(x), math.Float32bits(y), roughInverse))
}

func divide[W word](a, b W, inverse estimate) W {
	if isSpecial(a) || isSpecial(b) {
		if isZero(b) || isInf(b) {
			b ^= infinity[W]()
		}
		return specialProduct(a, b)
	}
	r, e := normalise(a)
	divisor, f := normalise(b)
	digits, size := by[W](2, 3), by[W](13, 18)
	scale := inverse(approximate(divisor)) * approximate(left(W(1), size))
	var q W
	for range digits {
		digit := nearest[W](approximate(r) * scale)
		q, r = left(q, size)+digit, left(r, size)-digit*divisor
	}
	if sign(r) != 0 {
		q--
	}
	return sign(a^b) | join(q<<1|sticky(r), e-f-digits*size-1)
}

// Sqrt is [math.Sqrt].
func Sqrt(x float64) float64 {
	return math.Float64frombits(squareRoot(math.Float64bits(x), roughRoot, roughInverse))
}

// Sqrt32 is [math.Sqrt], rounded to a float32.
func Sqrt32(x float32) float32 {
	return math.Float32frombits(squareRoot(math.Float32bits(x), roughRoot, roughInverse))
}

func squareRoot[W word](a W, root, inverse estimate) W {
	switch {
	case isZero(a) || a == infinity[W]():
		return a
	case a > infinity[W]():
		return nan[W]()
	}
	m, e := normalise(a)
	m, e = left(m, by[W](1, 0)), e-by[W](1, 0)
	m, e = left(m, e&1), e&^1
	digits, size := by[W](1, 2), by[W](13, 14)
	q := nearest[W](root(approximate(m)))
	r := m - q*q
	scale := inverse(approximate(q)) * approximate(left(W(1), size-1))
	for range digits {
		digit := nearest[W](approximate(r) * scale)
		q = left(q, size)
		q, r = q+digit, left(r, 2*size)-digit*(2*q+digit)
		scale /= approximate(left(W(1), size))
	}
	if sign(r) != 0 {
		q--
	}
	return join(q<<1|sticky(r), e>>1-digits*size-1)
}
