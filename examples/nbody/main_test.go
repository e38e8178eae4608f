package main

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
)

func numbers(bodies []body) (list []float32) {
	for _, b := range bodies {
		list = append(list, b.x, b.y, b.vx, b.vy)
	}
	return list
}

func TestSimulate(t *testing.T) {
	want := discs(201)
	var got []body
	exampletest.Must(t, simulate(t.Context(), exampletest.Queue(t), want, 2, func(bodies []body) error {
		got = slices.Clone(bodies)
		return nil
	}))
	for range 2 * stepsPerFrame {
		before := slices.Clone(want)
		for i, b := range before {
			want[i] = b.moved(before)
		}
	}
	exampletest.Near(t, numbers(got), numbers(want), 1e-4)
}
