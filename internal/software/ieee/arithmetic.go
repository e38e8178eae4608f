package ieee

import (
	"math"
	"math/bits"
)

// Neg returns -x.
func Neg(x float64) float64 { return math.Float64frombits(math.Float64bits(x) ^ 1<<63) }

// Fabs is [math.Abs].
func Fabs(x float64) float64 { return math.Float64frombits(magnitude(math.Float64bits(x))) }

// Copysign is [math.Copysign].
func Copysign(x, y float64) float64 {
	return math.Float64frombits(magnitude(math.Float64bits(x)) | sign(math.Float64bits(y)))
}

// Add returns x + y.
func Add(x, y float64) float64 {
	return math.Float64frombits(add(math.Float64bits(x), math.Float64bits(y)))
}

func add(a, b uint64) uint64 {
	if magnitude(a) < magnitude(b) {
		a, b = b, a
	}
	if magnitude(a) >= infinity[uint64]() {
		if a^b == 1<<63 {
			return nan[uint64]()
		}
		return a
	}
	const spare = 9
	m, e := split(a)
	n, f := split(b)
	if n = shrink(n<<spare, e-f); sign(a) != sign(b) {
		n = -n
	}
	if m = m<<spare + n; m == 0 {
		return sign(a & b)
	}
	return sign(a) | join(m, e-spare)
}

// Mul returns x * y.
func Mul(x, y float64) float64 {
	a, b := math.Float64bits(x), math.Float64bits(y)
	if isSpecial(a) || isSpecial(b) {
		return math.Float64frombits(specialProduct(a, b))
	}
	p, e := product(a, b)
	return math.Float64frombits(sign(a^b) | join(p.high|sticky(p.low), e+64))
}

// specialProduct multiplies two numbers, of which one is zero, infinite or NaN.
func specialProduct[W word](a, b W) W {
	switch greater := max(magnitude(a), magnitude(b)); {
	case greater < infinity[W]():
		return sign(a ^ b)
	case isNaN(greater) || isZero(a) || isZero(b):
		return nan[W]()
	}
	return sign(a^b) | infinity[W]()
}

// A wide is an integer of 128 bits.
type wide struct{ high, low uint64 }

// product returns the magnitude of a × b as p × 2^e, where p has 125 or 126 bits.
func product(a, b uint64) (p wide, e int32) {
	m, e := normalise(a)
	n, f := normalise(b)
	p.high, p.low = bits.Mul64(m<<10, n<<10)
	return p, e + f - 20
}

func (w wide) shrink(n int32) wide {
	switch {
	case n == 0:
		return w
	case n >= 64:
		return wide{0, shrink(w.high, n-64) | sticky(w.low)}
	}
	return wide{right(w.high, n), left(w.high, 64-n) | right(w.low, n) | sticky(left(w.low, 64-n))}
}

func (w wide) negate() wide { return wide{-w.high - sticky(w.low), -w.low} }

// FMA is [math.FMA].
func FMA(x, y, z float64) float64 {
	return math.Float64frombits(fma(math.Float64bits(x), math.Float64bits(y), math.Float64bits(z)))
}

func fma(a, b, c uint64) uint64 {
	if isSpecial(a) || isSpecial(b) {
		return add(specialProduct(a, b), c)
	}
	if magnitude(c) >= infinity[uint64]() {
		return c
	}
	p, e := product(a, b)
	negative := sign(a ^ b)
	if !isZero(c) {
		m, f := normalise(c)
		f -= 64 + 9
		top := max(e, f)
		addend := wide{m << 9, 0}.shrink(top - f)
		if p, e = p.shrink(top-e), top; sign(c) != negative {
			addend = addend.negate()
		}
		var carry uint64
		p.low, carry = bits.Add64(p.low, addend.low, 0)
		if p.high += addend.high + carry; sign(p.high) != 0 {
			p, negative = p.negate(), negative^1<<63
		}
	}
	if p == (wide{}) {
		return 0
	}
	n := 65 - leadingZeros(p.high)
	return negative | join(p.shrink(n).low, e+n)
}

// Fmod is [math.Mod].
func Fmod(x, y float64) float64 {
	a, b := math.Float64bits(x), math.Float64bits(y)
	switch {
	case magnitude(a) >= infinity[uint64]() || isZero(b) || isNaN(b):
		return math.NaN()
	case magnitude(a) < magnitude(b):
		return x
	}
	m, e := split(a)
	n, f := split(b)
	for m %= n; e > f && m != 0; m %= n {
		step := min(e-f, 11)
		m, e = left(m, step), e-step
	}
	if m == 0 {
		return math.Float64frombits(sign(a))
	}
	return math.Float64frombits(sign(a) | join(m, f))
}
