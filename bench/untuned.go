package main

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gokernel/gokernel/bench/kernels"
	"github.com/gokernel/gokernel/runtime"
)

// The compiler was not tuned on these. Each has a baseline of its name.
var untunedKernels = []benchmark{
	{"stencil", untuned, stencil(kernels.LaunchStencil)}, {"clamped", untuned, stencil(kernels.LaunchClamped)},
	{"interior", untuned, interior}, {"rows", untuned, denseRows}, {"softmax", untuned, softmax}, {"filter", untuned, filter},
	{"search", untuned, search}, {"move", untuned, move}, {"gray", untuned, gray}, {"edits", untuned, edits},
}

func stencil(launch func(q *runtime.Queue, g runtime.Grid, next, heat []float32, w, h int)) func(*rig) {
	return func(r *rig) {
		n := r.size(8192, 2)
		next, heat := keep(r, floats(n*n)), keep(r, floats(n*n))
		duel[float32]{width: n, height: n, out: next, args: []any{heat, int32(n), int32(n)}, launch: func(g runtime.Grid) {
			launch(r.q, g, next, heat, n, n)
		}}.fight(r)
	}
}

func interior(r *rig) {
	w := r.size(8192, 2) + 2
	next, heat := keep(r, floats(w*w)), keep(r, floats(w*w))
	duel[float32]{width: w - 2, height: w - 2, out: next, args: []any{heat, int32(w)}, launch: func(g runtime.Grid) {
		kernels.LaunchInterior(r.q, g, next, heat, w)
	}}.fight(r)
}

func denseRows(r *rig) {
	const columns = 768
	n := max(r.size(1<<18, 1), 32)
	y, m, x := keep(r, floats(n)), keep(r, floats(n*columns)), keep(r, floats(columns))
	duel[float32]{width: n, out: y, args: []any{m, x, int32(columns)}, launch: func(g runtime.Grid) {
		kernels.LaunchRows(r.q, g, y, m, x)
	}}.fight(r)
}

func softmax(r *rig) {
	const classes = 10
	n := r.size(1<<23, 1)
	out, scores := keep(r, floats(n*classes)), keep(r, floats(n*classes))
	duel[float32]{
		width: n, out: out, args: []any{scores, int32(classes)},
		launch: func(g runtime.Grid) { kernels.LaunchSoftmax(r.q, g, out, scores, classes) },
		close:  func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-6 },
	}.fight(r)
}

func filter(r *rig) {
	n, taps := r.size(1<<26, 1), keep(r, floats(31))
	out, signal := keep(r, floats(n)), keep(r, floats(n+len(taps)-1))
	duel[float32]{width: n, out: out, args: []any{signal, taps, int32(len(taps))}, launch: func(g runtime.Grid) {
		kernels.LaunchFilter(r.q, g, out, signal, taps)
	}}.fight(r)
}

// search finds about a fifth of its keys.
func search(r *rig) {
	key := func(source *rand.Rand) uint32 { return source.Uint32N(1 << 22) }
	n, table := r.size(1<<24, 1), random(1<<20, key)
	slices.Sort(table)
	places, keys := keep(r, make([]int32, n)), keep(r, random(n, key))
	duel[int32]{width: n, out: places, args: []any{keys, keep(r, table), int32(len(table))}, launch: func(g runtime.Grid) {
		kernels.LaunchSearch(r.q, g, places, keys, table)
	}}.fight(r)
}

func move(r *rig) {
	const dt float32 = 0.01
	particles := keep(r, random(r.size(1<<25, 1), func(source *rand.Rand) (p kernels.Particle) {
		for d := range p.Position {
			p.Position[d], p.Velocity[d] = source.Float32(), 2*source.Float32()-1
		}
		return p
	}))
	duel[kernels.Particle]{width: len(particles), out: particles, view: words[float32](particles), args: []any{dt}, launch: func(g runtime.Grid) {
		kernels.LaunchMove(r.q, g, particles, dt)
	}}.fight(r)
}

func gray(r *rig) {
	n := r.size(16384, 2)
	dst := &image.Gray{Pix: keep(r, noise(n*n, 255)), Stride: n, Rect: image.Rect(0, 0, n, n)}
	src := picture(r, n)
	duel[uint8]{width: n, height: n, out: dst.Pix, args: []any{src.Pix, int32(n)}, launch: func(g runtime.Grid) {
		kernels.LaunchGray(r.q, g, dst, src)
	}}.fight(r)
}

func edits(r *rig) {
	word := func(source *rand.Rand) (w kernels.Word) {
		for i := range w {
			w[i] = "ACGT"[source.IntN(4)]
		}
		return w
	}
	n := r.size(1<<24, 1)
	distances, words, query := keep(r, make([]int32, n)), keep(r, random(n, word)), keep(r, random(1, word))
	duel[int32]{width: n, out: distances, args: []any{words, query}, launch: func(g runtime.Grid) {
		kernels.LaunchDistance(r.q, g, distances, words, &query[0])
	}}.fight(r)
}
