package main

import (
	"bytes"
	"context"
	"embed"
	"slices"
	"time"
	"unsafe"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime"
)

//go:embed baselines/*.cl
var baselines embed.FS

// A duel is a generated kernel and a naive hand-written one of the same algorithm.
//
// Both run on one queue and on the very same kept slices. Where a buffer lies in a GPU's memory can change a kernel's
// time: on an H100, the histogram takes twice as long if its bins start on a multiple of 1 KiB. Pass whole slices,
// since the runtime may give a hand-written kernel a copy of a part.
type duel[T any] struct {
	width, height int // of the grid; a height of 0 makes it a line
	launch        func(runtime.Grid)
	out           []T
	args          []any // of the baseline, after out

	tile  int               // if not 0, both sides have square groups of this side
	view  any               // out as the baseline takes it, if that is another type
	close func(a, b T) bool // if nil, the bits must be the same
}

// words returns the memory of s as the numbers that a baseline declares.
func words[W uint32 | float32, T any](s []T) []W {
	return unsafe.Slice((*W)(unsafe.Pointer(&s[0])), len(region.Of(s).Bytes())/4)
}

// The baseline gets the best of these groups.
var (
	lines  = [][]int{{32}, {64}, {128}, {256}, {512}, {1024}}
	blocks = [][]int{{8, 8}, {16, 8}, {16, 16}, {8, 32}, {4, 64}, {32, 4}, {32, 8}, {32, 16}, {32, 32}, {64, 4}, {128, 1}, {256, 1}, {1024, 1}}
)

// fight reports the duel's row, and returns the generated kernel's time.
func (d duel[T]) fight(r *rig) time.Duration {
	grid, groups := runtime.Range(d.width), lines
	if d.height > 0 {
		grid, groups = runtime.Range(d.width, d.height), blocks
	}
	if d.tile > 0 {
		grid, groups = grid.Group(d.tile, d.tile), [][]int{{d.tile, d.tile}}
	}
	program := r.baseline()
	if r.wait(); r.err != nil {
		return 0
	}
	if d.view == nil {
		d.view = d.out
	}
	var candidates []trial
	var variant string
	ours := r.onDevice(func() { d.launch(grid) })
	for _, group := range groups {
		if d.width%group[0] != 0 || d.height%group[len(group)-1] != 0 {
			continue
		}
		launch := func() { program.Launch(r.q, r.name, grid.Group(group...), append([]any{d.view}, d.args...)...) }
		theirs := r.onDevice(launch)
		if len(candidates) == 0 {
			d.compare(r, ours, theirs)
			variant = r.variant
		} else if launch(); r.q.Wait(context.Background()) != nil {
			continue // the group is too large for this kernel
		}
		candidates = append(candidates, theirs)
	}
	if r.require(len(candidates) > 0, "none of the groups divides the range"); r.err != nil {
		return 0
	}
	times := r.medians(min(r.runs, 3), candidates...)
	times = r.medians(r.runs, ours, candidates[slices.Index(times, slices.Min(times))])
	r.report(row{ours: times[0], theirs: times[1], against: "naive OpenCL", variant: variant, set: r.set})
	return times[0]
}

// compare runs each side once from the same start, ours last, and checks the outputs.
func (d duel[T]) compare(r *rig, ours, theirs trial) {
	same := func(a, b []T) bool { return bytes.Equal(region.Of(a).Bytes(), region.Of(b).Bytes()) }
	start := slices.Clone(d.out)
	theirs()
	want := slices.Clone(fetch(r, d.out))
	r.require(!same(want, start), "the baseline changed nothing")
	copy(d.out, start)
	runtime.Put(r.q, d.out)
	ours()
	if got := fetch(r, d.out); d.close != nil {
		r.require(slices.EqualFunc(got, want, d.close), "the results differ by more than rounding")
	} else {
		r.require(same(got, want), "the results differ")
	}
}

// baseline builds the benchmark's hand-written kernel, in the float mode of generated ones.
func (r *rig) baseline() *runtime.Program {
	source, err := baselines.ReadFile("baselines/" + r.name + ".cl")
	if !r.check(err) {
		return nil
	}
	program, err := r.q.Device().Build("#pragma OPENCL FP_CONTRACT OFF\n"+string(source), cl.ExactDivision)
	if r.check(err) {
		r.releases = append(r.releases, program.Close)
	}
	return program
}
