package guard

import (
	"math"
	"math/bits"
)

// An Interval is the integers from Lo to Hi. It is empty, as in code that never runs, when Lo > Hi.
type Interval struct{ Lo, Hi int64 }

// Unknown is any 64 bits. Arithmetic that may overflow gives it, and adding to it or scaling it keeps it.
// A uint64 is read as the int64 of the same bits.
var Unknown = Interval{math.MinInt64, math.MaxInt64}

var empty = Interval{1, 0}

// Point returns the interval that holds n alone.
func Point(n int64) Interval { return Interval{n, n} }

// Empty reports whether a holds no integer.
func (a Interval) Empty() bool { return a.Lo > a.Hi }

// Within reports whether b holds all of a.
func (a Interval) Within(b Interval) bool { return a.Empty() || b.Lo <= a.Lo && a.Hi <= b.Hi }

func (a Interval) union(b Interval) Interval {
	switch {
	case a.Empty():
		return b
	case b.Empty():
		return a
	}
	return Interval{min(a.Lo, b.Lo), max(a.Hi, b.Hi)}
}

// corners bounds an operation that is monotonic in each operand.
func corners(a, b Interval, op func(x, y int64) (int64, bool)) Interval {
	r := empty
	for _, x := range [...]int64{a.Lo, a.Hi} {
		for _, y := range [...]int64{b.Lo, b.Hi} {
			z, ok := op(x, y)
			if !ok {
				return Unknown
			}
			r = r.union(Point(z))
		}
	}
	return r
}

func add(x, y int64) (int64, bool) { return x + y, (x+y > x) == (y > 0) }
func sub(x, y int64) (int64, bool) { return x - y, (x-y < x) == (y > 0) }

func mul(x, y int64) (int64, bool) {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	return int64(lo), int64(hi)-(x>>63&y)-(y>>63&x) == int64(lo)>>63
}

func quo(x, y int64) (int64, bool) { return x / y, x != math.MinInt64 || y != -1 }
func shl(x, y int64) (int64, bool) { return x << y, x<<y>>y == x }
func shr(x, y int64) (int64, bool) { return x >> y, true }

// divide leaves out a divisor of zero, since a division runs only after its check.
func divide(a, b Interval) Interval {
	r := empty
	if b.Hi > 0 {
		r = corners(a, Interval{max(b.Lo, 1), b.Hi}, quo)
	}
	if b.Lo < 0 {
		r = r.union(corners(a, Interval{b.Lo, min(b.Hi, -1)}, quo))
	}
	return r
}

func remainder(a, b Interval) Interval {
	if a.Lo == a.Hi && b.Lo == b.Hi && b.Lo != 0 {
		return Point(a.Lo % b.Lo)
	}
	most := int64(0) // the largest divisor's magnitude, less one
	if b.Hi > 0 {
		most = b.Hi - 1
	}
	if b.Lo < 0 {
		most = max(most, ^b.Lo)
	}
	return Interval{max(min(a.Lo, 0), -most), min(max(a.Hi, 0), most)}
}

func and(a, b Interval) Interval {
	switch {
	case a.Lo == a.Hi && b.Lo == b.Hi:
		return Point(a.Lo & b.Lo)
	case a.Lo >= 0 && b.Lo >= 0:
		return Interval{0, min(a.Hi, b.Hi)}
	case a.Lo >= 0:
		return Interval{0, a.Hi}
	case b.Lo >= 0:
		return Interval{0, b.Hi}
	}
	return Unknown
}

// mix bounds both | and ^, which set no bit above their operands' highest.
func mix(a, b Interval) Interval {
	if a.Lo < 0 || b.Lo < 0 {
		return Unknown
	}
	return Interval{0, 1<<bits.Len64(uint64(a.Hi|b.Hi)) - 1}
}

// except trims b's one value from an end of a.
func except(a, b Interval) Interval {
	switch {
	case b.Lo != b.Hi:
	case a == b:
		return empty
	case a.Lo == b.Lo:
		a.Lo++
	case a.Hi == b.Lo:
		a.Hi--
	}
	return a
}
