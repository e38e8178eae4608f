// Package devicetest helps a test to show that a kernel computes the same on every device.
package devicetest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/gokernel/gokernel/runtime"
)

// TB is the part of [testing.TB] that this package uses.
type TB interface {
	Context() context.Context
	Errorf(format string, args ...any)
	Helper()
	Logf(format string, args ...any)
}

// Compare calls launch once for each device present, and waits for its queue. Launch makes fresh arguments, enqueues
// the work, and returns the slice that will hold the results.
//
// For each device, Compare fails the test with the first element that differs from the Go device's, or with the error.
// Floats must have the same bits, except that any NaN equals any other. It logs which devices it ran on, and returns
// the Go device's results.
func Compare[T any](t TB, launch func(q *runtime.Queue) []T) []T {
	t.Helper()
	return CompareFunc(t, func(got, want T) bool { return same(reflect.ValueOf(&got).Elem(), reflect.ValueOf(&want).Elem()) }, launch)
}

// CompareFunc is [Compare] with your own idea of equal, such as one with a tolerance.
func CompareFunc[T any](t TB, equal func(got, want T) bool, launch func(q *runtime.Queue) []T) []T {
	t.Helper()
	devices, err := runtime.Devices()
	if err != nil {
		t.Errorf("listing devices: %v", err)
		return nil
	}
	t.Logf("comparing %v", devices)
	last := len(devices) - 1
	want, err := run(t.Context(), devices[last], launch)
	if err != nil {
		t.Errorf("on %v: %v", devices[last], err)
		return nil
	}
	for _, d := range devices[:last] {
		got, err := run(t.Context(), d, launch)
		if err == nil {
			err = firstDifference(got, want, equal)
		}
		if err != nil {
			t.Errorf("on %v: %v", d, err)
		}
	}
	return want
}

func run[T any](ctx context.Context, d *runtime.Device, launch func(q *runtime.Queue) []T) ([]T, error) {
	q, err := runtime.Open(runtime.On(d))
	if err != nil {
		return nil, err
	}
	results := launch(q)
	err = errors.Join(q.Wait(ctx), q.Close())
	return slices.Clone(results), err // a launch that reused one slice would otherwise be compared with itself
}

func firstDifference[T any](got, want []T, equal func(got, want T) bool) error {
	if len(got) != len(want) {
		return fmt.Errorf("there are %d elements, and %d on the Go device", len(got), len(want))
	}
	for i := range got {
		if !equal(got[i], want[i]) {
			return fmt.Errorf("element %d of %d is %v, and %v on the Go device", i, len(got), got[i], want[i])
		}
	}
	return nil
}

// same is like [reflect.DeepEqual], which would take NaN for a difference and -0 for none.
func same(a, b reflect.Value) bool {
	switch kind := a.Kind(); {
	case a.CanFloat():
		return sameFloat(a.Float(), b.Float())
	case a.CanComplex():
		return sameFloat(real(a.Complex()), real(b.Complex())) && sameFloat(imag(a.Complex()), imag(b.Complex()))
	case kind == reflect.Struct:
		return all(a.NumField(), a.Field, b.Field)
	case kind == reflect.Array || kind == reflect.Slice:
		return a.Len() == b.Len() && all(a.Len(), a.Index, b.Index)
	case kind == reflect.Pointer && !a.IsNil() && !b.IsNil():
		return same(a.Elem(), b.Elem())
	}
	return !a.Comparable() || a.Equal(b) // a kernel cannot have written a map or a function
}

func all(n int, a, b func(int) reflect.Value) bool {
	for i := range n {
		if !same(a(i), b(i)) {
			return false
		}
	}
	return true
}

func sameFloat(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}
