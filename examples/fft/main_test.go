package main

import (
	"math"
	"math/cmplx"
	"testing"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
)

func TestAgainstTheDefinition(t *testing.T) {
	q := exampletest.Queue(t)
	for _, n := range []int{1, 2, 256} {
		signal := make([]complex128, n)
		for i := range signal {
			signal[i] = complex(float64(i*i%13)+1, float64(i%5))
		}
		spectrum, err := fft(t.Context(), q, signal)
		exampletest.Must(t, err)
		var got, want []float64
		for k, z := range spectrum {
			var sum complex128
			for i, x := range signal {
				sum += x * cmplx.Rect(1, -2*math.Pi*float64(i*k%n)/float64(n))
			}
			got, want = append(got, real(z), imag(z)), append(want, real(sum), imag(sum))
		}
		exampletest.Near(t, got, want, 1e-9)
	}
	if _, err := fft(t.Context(), q, make([]complex128, 6)); err == nil {
		t.Error("a length of 6 gave no error")
	}
}
