// Package exampletest holds what the examples' tests share.
package exampletest

import (
	"math"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

// Queue opens the device that GOKERNEL_DEVICE names, until the test ends.
func Queue(t *testing.T) *runtime.Queue {
	t.Helper()
	q, err := runtime.Open()
	Must(t, err)
	t.Cleanup(func() { Must(t, q.Close()) })
	return q
}

// Must ends the test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal ends the test at the first element that differs.
func Equal[T comparable](t *testing.T, got, want []T) {
	t.Helper()
	compare(t, got, want, func(a, b T) bool { return a == b })
}

// Near is Equal for floats that may be apart by a tolerance.
func Near[T float32 | float64](t *testing.T, got, want []T, tolerance float64) {
	t.Helper()
	compare(t, got, want, func(a, b T) bool { return math.Abs(float64(a-b)) <= tolerance })
}

func compare[T any](t *testing.T, got, want []T, same func(a, b T) bool) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d elements, want %d", len(got), len(want))
	}
	for i := range want {
		if !same(got[i], want[i]) {
			t.Fatalf("element %d: got %v, want %v", i, got[i], want[i])
		}
	}
}
