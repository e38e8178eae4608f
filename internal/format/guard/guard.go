// Package guard is the interval arithmetic that decides, on the host, whether a launch may take a fast variant.
//
// The translator writes a [Program], and the runtime evaluates it over the launch's own scalars, lengths and grid.
// Programs are stored in users' generated files, so an operation's number and meaning never change.
package guard

import (
	"math"
	"math/bits"
)

// An Op is an operation on the intervals a and b of two earlier steps. Unless it says otherwise, it gives the
// empty interval when either is empty.
type Op = int64

// The operations.
const (
	Const      Op = iota // from A to B themselves
	Input                // the launch's input number A
	Add                  // a + b
	Sub                  // a - b
	Mul                  // a * b
	Div                  // a / b, signed
	Rem                  // a % b, signed
	Shl                  // a << b
	Shr                  // a >> b, signed
	And                  // a & b
	Or                   // a | b
	Xor                  // a ^ b
	Min                  // min(a, b)
	Max                  // max(a, b)
	Union                // a and b and all between; an empty one adds nothing
	Meet                 // the part of a in b
	AtLeast              // the part of a that is >= some of b
	AtMost               // the part of a that is <= some of b
	Above                // the part of a that is > some of b
	Below                // the part of a that is < some of b
	Except               // the part of a that is != some of b
	Fit                  // a if b holds all of it, or else Unknown
	IfNatural            // Unknown if part of b is negative, even if a is empty; or else a
	Log2                 // for one value a in [1, 2³¹), the least s with a <= 1<<s; or else Unknown
	Reciprocal           // for such an a, the m < 2³² with x/a == x*m >> (31+s) for all x in [0, 2³¹); or else Unknown
	Require              // a; the guard fails unless b holds all of it
	lastOp     = Require
)

// A Step is an operation and its operands A and B, which are the numbers of earlier steps.
// An operation on one interval names it twice.
type Step [3]int64

// A Program is steps in the order of their evaluation.
type Program []Step

// Valid reports whether p can be evaluated over that many inputs.
func (p Program) Valid(inputs int) bool {
	for i, s := range p {
		switch op, a, b := s[0], s[1], s[2]; {
		case op == Const:
		case op == Input:
			if a < 0 || a >= int64(inputs) {
				return false
			}
		case op < 0 || op > lastOp || min(a, b) < 0 || max(a, b) >= int64(i):
			return false
		}
	}
	return true
}

// Holds evaluates p into results, which has room for every step, and reports whether every Require is met.
// It stops at the first that is not.
func (p Program) Holds(inputs []int64, results []Interval) bool {
	for i, s := range p {
		switch s[0] {
		case Const:
			results[i] = Interval{s[1], s[2]}
		case Input:
			results[i] = Point(inputs[s[1]])
		default:
			a, b := results[s[1]], results[s[2]]
			if s[0] == Require && !a.Within(b) {
				return false
			}
			results[i] = Apply(s[0], a, b)
		}
	}
	return true
}

// Apply computes an operation other than Const and Input.
func Apply(op Op, a, b Interval) Interval {
	if op == Union {
		return a.union(b)
	}
	if op == Fit && !a.Within(b) || op == IfNatural && !b.Empty() && b.Lo < 0 {
		return Unknown
	}
	if a.Empty() || b.Empty() {
		return empty
	}
	switch op {
	case Add:
		return corners(a, b, add)
	case Sub:
		return corners(a, b, sub)
	case Mul:
		return corners(a, b, mul)
	case Div:
		return divide(a, b)
	case Rem:
		return remainder(a, b)
	case Shl:
		if b.Within(Interval{0, 63}) {
			return corners(a, b, shl)
		}
	case Shr:
		if b.Lo >= 0 {
			return corners(a, b, shr)
		}
		return a.union(Interval{a.Lo >> 63, a.Hi >> 63})
	case And:
		return and(a, b)
	case Or, Xor:
		if a.Lo != a.Hi || b.Lo != b.Hi {
			return mix(a, b)
		}
		if op == Or {
			return Point(a.Lo | b.Lo)
		}
		return Point(a.Lo ^ b.Lo)
	case Min:
		return Interval{min(a.Lo, b.Lo), min(a.Hi, b.Hi)}
	case Max:
		return Interval{max(a.Lo, b.Lo), max(a.Hi, b.Hi)}
	case Meet:
		return Interval{max(a.Lo, b.Lo), min(a.Hi, b.Hi)}
	case AtLeast:
		return Interval{max(a.Lo, b.Lo), a.Hi}
	case AtMost:
		return Interval{a.Lo, min(a.Hi, b.Hi)}
	case Above:
		if b.Lo == math.MaxInt64 {
			return empty
		}
		return Interval{max(a.Lo, b.Lo+1), a.Hi}
	case Below:
		if b.Hi == math.MinInt64 {
			return empty
		}
		return Interval{a.Lo, min(a.Hi, b.Hi-1)}
	case Except:
		return except(a, b)
	case Log2, Reciprocal:
		if a.Lo == a.Hi && a.Within(Interval{1, math.MaxInt32}) {
			s := bits.Len64(uint64(a.Lo - 1))
			if op == Log2 {
				return Point(int64(s))
			}
			return Point((1<<(31+s) + a.Lo - 1) / a.Lo)
		}
	case Fit, IfNatural, Require:
		return a
	}
	return Unknown
}
