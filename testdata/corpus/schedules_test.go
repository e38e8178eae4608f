package corpus

import (
	"math"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

// A coarsened thread has a wide body, perhaps an interleaved one, and a plain loop. Which runs depends on where the
// slices start, on the length of a row, and on the edge of the range.
func TestCoarsenedBodies(t *testing.T) {
	t.Setenv("GOKERNEL_VARIANT", "fused")
	data := randomInts[int32](200)
	for name, k := range map[string]struct {
		launch func(q *runtime.Queue, grid runtime.Grid, out, in []int32, width int)
		planar bool
	}{"add": {launchAddPairs, false}, "flip": {launchFlipGrid, true}, "square": {launchSquareMatrix, true}} {
		q, inGo := open(t), goQueue(t)
		for _, width := range []int{1, 7, 8, 12} {
			grid := runtime.Range(width)
			if k.planar {
				grid = runtime.Range(width, max(width-2, 1))
			}
			for _, skip := range [][2]int{{0, 0}, {1, 0}, {0, 2}, {3, 3}} {
				got, want := make([]int32, len(data)), make([]int32, len(data))
				// A part of a kept slice is not uploaded on its own, so it stays misaligned.
				out, in := runtime.Keep(q, got), runtime.Keep(q, data)
				k.launch(q, grid, got[skip[0]:], data[skip[1]:], width)
				k.launch(inGo, grid, want[skip[0]:], data[skip[1]:], width)
				runtime.Get(q, got)
				wait(t, q)
				if err := runtime.Release(out, in); err != nil {
					t.Fatal(err)
				}
				if wait(t, inGo); !slices.Equal(got, want) {
					t.Errorf("%s, width %d, offsets %v:\n got %v\nwant %v", name, width, skip, got, want)
				}
			}
		}
		if stats := q.Stats(); q.Device().Kind() != runtime.Go && stats.Fused != stats.Launches {
			t.Errorf("%s: %d of %d launches were fused", name, stats.Fused, stats.Launches)
		}
	}
}

func TestPostponedCheckReportsTheFirstFault(t *testing.T) {
	q, inGo := open(t), goQueue(t)
	for name, launch := range map[string]func(q *runtime.Queue, out, in []int32){
		"unsigned limit": func(q *runtime.Queue, out, in []int32) {
			launchGatherUnsigned(q, runtime.Range(1), out, in, []int32{0, 9, 1}, []uint64{0, math.MaxUint64})
		},
		"length": func(q *runtime.Queue, out, in []int32) {
			launchGatherByLength(q, runtime.Range(1), out, in, []string{"a", "three", "longer"})
		},
	} {
		launch(q, make([]int32, 1), make([]int32, 3))
		launch(inGo, make([]int32, 1), make([]int32, 3))
		if got, want := outcome(q), outcome(inGo); got != want || want == "" {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
