package main

import (
	"errors"
	"testing"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
	"github.com/gokernel/gokernel/runtime"
)

func TestAdd(t *testing.T) {
	var a, b, want []float32
	for i := range 1001 {
		a, b = append(a, float32(i)/3), append(b, float32(i*i))
		want = append(want, a[i]+b[i])
	}
	got, err := addVectors(t.Context(), a, b)
	exampletest.Must(t, err)
	exampletest.Equal(t, got, want)
}

func TestShortVectorFaults(t *testing.T) {
	_, err := addVectors(t.Context(), make([]float32, 3), make([]float32, 2))
	if f, ok := errors.AsType[*runtime.Fault](err); !ok || f.Message != "index out of range [2] with length 2" {
		t.Fatalf("got %v, want a fault at index 2", err)
	}
}
