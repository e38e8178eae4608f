// Package corpus holds kernels for every feature, and tests that run each beside the Go function.
//
// Its generated files are not checked in: internal/test/conformance copies it to a module of its own, translates it with
// today's compiler, and runs it on OpenCL, on the Go device and under Oclgrind.
//
// A build takes a driver about a second, so most kernels hold many cases. Each case is a function of two words, and has
// a name for -run, as in TestControl/iterators.
package corpus

import "math"

// noSuchCase ends each list of cases.
const noSuchCase = "no such case"

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// word gives every NaN the same bits, since Go leaves them open.
func word[T float32 | float64](f T) uint64 {
	if f != f {
		return 1
	}
	return math.Float64bits(float64(f))
}

// mix folds values into one, so that a change in any of them shows.
func mix(values ...uint64) (sum uint64) {
	for _, v := range values {
		sum = (sum<<7|sum>>57)*0x9e3779b97f4a7c15 + v
	}
	return sum
}

func digest[T string | []byte](s T) (sum uint64) {
	for i := range len(s) {
		sum = sum*257 + uint64(s[i]) + 1
	}
	return sum
}
