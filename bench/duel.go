package main

import (
	"bytes"
	"slices"
	"time"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/runtime"
)

// A duel is a generated kernel and a hand-written one of the same algorithm.
type duel[T any] struct {
	width, height int // of the grid; a height of 0 makes it a line
	launch        func(runtime.Grid)
	out           array[T]
	args          []argument // of the baseline, after out

	tile  int               // if not 0, both sides have square groups of this side, and the duel is outside the suite
	close func(a, b T) bool // if nil, the bits must be the same
}

// The baseline gets the best of these groups.
var (
	lines  = [][3]int{{32, 1, 1}, {64, 1, 1}, {128, 1, 1}, {256, 1, 1}, {512, 1, 1}, {1024, 1, 1}}
	blocks = [][3]int{
		{8, 8, 1}, {16, 8, 1}, {16, 16, 1}, {8, 32, 1}, {4, 64, 1}, {32, 4, 1}, {32, 8, 1}, {32, 16, 1}, {32, 32, 1},
		{64, 4, 1}, {128, 1, 1}, {256, 1, 1}, {1024, 1, 1},
	}
)

// fight reports the duel's row, and returns the generated kernel's time.
func (d duel[T]) fight(r *rig) time.Duration {
	grid, groups, global := runtime.Range(d.width), lines, [3]int{d.width, max(d.height, 1), 1}
	if d.height > 0 {
		grid, groups = runtime.Range(d.width, d.height), blocks
	}
	if d.tile > 0 {
		grid, groups = grid.Group(d.tile, d.tile), [][3]int{{d.tile, d.tile, 1}}
	}
	k := r.baseline(append([]argument{d.out.arg}, d.args...))
	if r.err != nil {
		return 0
	}
	// NVIDIA's limit for a kernel is 256 whatever it could run, so a group counts if the driver takes it.
	var candidates []trial
	ours := r.onDevice(func() { d.launch(grid) })
	for _, group := range groups {
		launch := func(done *cl.Event) error { return r.raw.queue.Launch(k, 3, global, group, done) }
		if global[0]%group[0] != 0 || global[1]%group[1] != 0 || launch(nil) != nil {
			continue
		}
		if candidates = append(candidates, r.rawTrial(launch)); len(candidates) == 1 {
			ours()
			d.compare(r)
		}
	}
	if r.require(len(candidates) > 0, "the baseline runs with none of the groups"); r.err != nil {
		return 0
	}
	times := r.medians(min(r.runs, 3), candidates...)
	times = r.medians(r.runs, ours, candidates[slices.Index(times, slices.Min(times))])
	r.report(row{ours: times[0], theirs: times[1], against: "hand-written", variant: r.variant, inSuite: d.tile == 0})
	return times[0]
}

// compare checks the outputs, once each side has run once.
func (d duel[T]) compare(r *rig) {
	want := make([]T, len(d.out.kept))
	r.check(r.raw.queue.Read(d.out.buffer, 0, bytesOf(want)))
	r.require(!bytes.Equal(bytesOf(want), bytesOf(d.out.kept)), "the baseline changed nothing")
	got := fetch(r, d.out.kept)
	if d.close != nil {
		r.require(slices.EqualFunc(got, want, d.close), "the results differ by more than rounding")
	} else {
		r.require(bytes.Equal(bytesOf(got), bytesOf(want)), "the results differ")
	}
}
