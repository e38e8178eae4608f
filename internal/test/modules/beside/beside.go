// Package beside compares a foreach kernel with its Go function.
package beside

import (
	"math"
	"reflect"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

// Go runs both on the inputs, and the kernel on an OpenCL device. A float64 may differ in its last places.
func Go[T, U any](t *testing.T, launch func(*runtime.Queue, []U, []T), f func(T) U, inputs []T) {
	if len(inputs) == 0 {
		t.Fatal("there are no inputs")
	}
	q, err := runtime.Open(runtime.Require(runtime.GPU, runtime.Accelerator, runtime.CPU))
	if err != nil {
		t.Fatal(err)
	}
	results := make([]U, len(inputs))
	launch(q, results, inputs)
	if err := q.Wait(t.Context()); err != nil {
		t.Error(err)
	}
	if err := q.Close(); err != nil {
		t.Error(err)
	}
	for i, got := range results {
		if want := f(inputs[i]); !same(got, want) {
			t.Errorf("for %.200v: got %#v, want %#v", inputs[i], got, want)
		}
	}
}

func same(got, want any) bool {
	if w, ok := want.(float64); ok {
		return math.Abs(got.(float64)-w) <= 1e-12*math.Abs(w)
	}
	return reflect.DeepEqual(got, want)
}
