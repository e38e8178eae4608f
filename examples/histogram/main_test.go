package main

import (
	"testing"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
)

func TestHistogram(t *testing.T) {
	q := exampletest.Queue(t)
	for _, data := range [][]byte{nil, {0, 255, 255}, rolls(50_001)} {
		var want [256]uint32
		for _, b := range data {
			want[b]++
		}
		got, err := histogram(t.Context(), q, data)
		exampletest.Must(t, err)
		exampletest.Equal(t, got[:], want[:])
	}
}
