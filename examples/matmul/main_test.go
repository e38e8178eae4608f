package main

import (
	"testing"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
)

func TestProduct(t *testing.T) {
	a := newMatrix(37, 53, func(row, col int) float32 { return float32(row*col%11 - 5) })
	b := newMatrix(53, 41, func(row, col int) float32 { return float32(row + 2*col) })
	want := newMatrix(a.rows, b.cols, func(row, col int) (sum float32) {
		for k := range b.rows {
			sum += a.at(row, k) * b.at(k, col)
		}
		return sum
	})
	got, err := product(t.Context(), exampletest.Queue(t), a, b)
	exampletest.Must(t, err)
	exampletest.Equal(t, got.data, want.data)
}
