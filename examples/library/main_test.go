package main

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
)

func TestPercentages(t *testing.T) {
	s := make([]float32, 5003)
	for i := range s {
		s[i] = float32((i+7)*(i+3)%1009 - 300)
	}
	low, high := slices.Min(s), slices.Max(s)
	var want []float32
	for _, x := range s {
		want = append(want, (x-low)/(high-low)*100)
	}
	exampletest.Must(t, percentages(t.Context(), exampletest.Queue(t), s))
	exampletest.Equal(t, s, want)
}
