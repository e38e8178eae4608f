package main

import (
	"encoding/binary"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gokernel/gokernel/bench/kernels"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime"
)

// The compiler was tuned on these. Each has a baseline of its name.
var tunedKernels = []benchmark{
	{"add", tuned, add}, {"saxpy", tuned, saxpy}, {"product", tuned, product}, {"transpose", tuned, transpose}, {"convolve", tuned, convolve},
	{"life", tuned, life}, {"nbody", tuned, nbody}, {"blackscholes", tuned, blackScholes}, {"mandelbrot", tuned, mandelbrot},
	{"histogram", tuned, histogram}, {"sparse", tuned, sparse}, {"sha256", tuned, hash}, {"tiled", apart, tiled},
}

func add(r *rig) {
	n := r.size(1<<28, 1)
	c, a, b := keep(r, floats(n)), keep(r, floats(n)), keep(r, floats(n))
	ours := duel[float32]{width: n, out: c, args: []any{a, b}, launch: func(g runtime.Grid) {
		kernels.LaunchAdd(r.q, g, c, a, b)
	}}.fight(r)
	copying := r.copyTime(region.Of(a).Bytes())
	r.report(row{ours: ours, theirs: copying * 3 / 2, against: "as many bytes at the device's copy rate"})
	r.report(row{ours: ours, against: "torch.add", peer: &peer{name: "torch_add", size: n}})
}

func saxpy(r *rig) {
	n := r.size(1<<28, 1)
	y, x := keep(r, floats(n)), keep(r, floats(n))
	duel[float32]{width: n, out: y, args: []any{x, float32(1.7)}, launch: func(g runtime.Grid) {
		kernels.LaunchSaxpy(r.q, g, y, x, 1.7)
	}}.fight(r)
}

func matrices(r *rig, launch func(q *runtime.Queue, g runtime.Grid, c, a, b []float32, n int)) duel[float32] {
	n := r.size(4096, 3)
	c, a, b := keep(r, floats(n*n)), keep(r, floats(n*n)), keep(r, floats(n*n))
	return duel[float32]{width: n, height: n, out: c, args: []any{a, b, int32(n)}, launch: func(g runtime.Grid) {
		launch(r.q, g, c, a, b, n)
	}}
}

func product(r *rig) {
	d := matrices(r, kernels.LaunchProduct)
	ours := d.fight(r)
	r.report(row{ours: ours, against: "cuBLAS", peer: &peer{name: "cublas_product", size: d.width}})
}

func tiled(r *rig) {
	d := matrices(r, kernels.LaunchTiled)
	d.tile = 16
	d.fight(r)
}

func transpose(r *rig) {
	n := r.size(8192, 2)
	dst, src := keep(r, floats(n*n)), keep(r, floats(n*n))
	duel[float32]{width: n, height: n, out: dst, args: []any{src, int32(n), int32(n)}, launch: func(g runtime.Grid) {
		kernels.LaunchTranspose(r.q, g, dst, src, n, n)
	}}.fight(r)
}

func noise(n int, mask uint8) []uint8 {
	return random(n, func(source *rand.Rand) uint8 { return uint8(source.Uint32()) & mask })
}

func picture(r *rig, side int) *image.RGBA {
	return &image.RGBA{Pix: keep(r, noise(4*side*side, 255)), Stride: 4 * side, Rect: image.Rect(0, 0, side, side)}
}

func convolve(r *rig) {
	n := r.size(8192, 2)
	dst, src := picture(r, n), picture(r, n)
	weights := keep(r, random(25, func(source *rand.Rand) float32 { return source.Float32() / 26 }))
	duel[uint8]{width: n, height: n, out: dst.Pix, args: []any{src.Pix, weights, int32(n), int32(n)}, launch: func(g runtime.Grid) {
		kernels.LaunchConvolve(r.q, g, dst, src, weights)
	}}.fight(r)
}

func life(r *rig) {
	n := r.size(16384, 2)
	next, cells := keep(r, noise(n*n, 255)), keep(r, noise(n*n, 1))
	duel[uint8]{width: n, height: n, out: next, args: []any{cells, int32(n), int32(n)}, launch: func(g runtime.Grid) {
		kernels.LaunchLife(r.q, g, next, cells, n, n)
	}}.fight(r)
}

func nbody(r *rig) {
	n := r.size(1<<17, 2) >> min(r.shrink, 2) // a CPU lags most at square roots
	out := keep(r, make([][3]float32, n))
	bodies := keep(r, random(n, func(source *rand.Rand) kernels.Body {
		return kernels.Body{X: source.Float32(), Y: source.Float32(), Z: source.Float32(), Mass: source.Float32()}
	}))
	ours := duel[[3]float32]{width: n, out: out, args: []any{words[float32](bodies), int32(n)}, launch: func(g runtime.Grid) {
		kernels.LaunchNBody(r.q, g, out, bodies)
	}}.fight(r)
	r.report(row{ours: ours, against: "Numba, tiled and approximate", peer: &peer{name: "numba_nbody", size: n}})
	r.report(row{ours: ours, against: "CUDA C, tiled and approximate", peer: &peer{name: "cupy_nbody", size: n}})
}

func blackScholes(r *rig) {
	n := r.size(1<<26, 1)
	between := func(lo, hi float64) []float64 {
		return keep(r, random(n, func(source *rand.Rand) float64 { return lo + (hi-lo)*source.Float64() }))
	}
	call, spot, strike, years := between(-2, -1), between(5, 30), between(1, 100), between(0.25, 10)
	duel[float64]{
		width: n, out: call, args: []any{spot, strike, years, 0.02, 0.3},
		launch: func(g runtime.Grid) {
			kernels.LaunchBlackScholes(r.q, g, call, spot, strike, years, 0.02, 0.3)
		},
		close: func(a, b float64) bool { return math.Abs(a-b) < 1e-12 },
	}.fight(r)
}

func mandelbrot(r *rig) {
	const limit = 256
	n := r.size(8192, 2)
	steps, scale := keep(r, slices.Repeat([]int32{-1}, n*n)), 3/float32(n)
	duel[int32]{width: n, height: n, out: steps, args: []any{int32(n), int32(limit), scale}, launch: func(g runtime.Grid) {
		kernels.LaunchMandelbrot(r.q, g, steps, n, limit, scale)
	}}.fight(r)
}

func histogram(r *rig) {
	n := r.size(1<<26, 1)
	bins, data := keep(r, make([]uint32, 256)), keep(r, noise(n, 255))
	duel[uint32]{width: n, out: bins, args: []any{data}, launch: func(g runtime.Grid) {
		kernels.LaunchHistogram(r.q, g, bins, data)
	}}.fight(r)
}

// sparse has rows of 1 to 31 entries, in random columns.
func sparse(r *rig) {
	n := r.size(1<<22, 1)
	offsets := make([]int32, n+1)
	for i := range n {
		offsets[i+1] = offsets[i] + 1 + rand.Int32N(31)
	}
	starts, values := keep(r, offsets), keep(r, floats(int(offsets[n])))
	columns := keep(r, random(len(values), func(source *rand.Rand) int32 { return source.Int32N(int32(n)) }))
	y, x := keep(r, floats(n)), keep(r, floats(n))
	duel[float32]{width: n, out: y, args: []any{starts, columns, values, x}, launch: func(g runtime.Grid) {
		kernels.LaunchSparseProduct(r.q, g, y, kernels.Sparse{Starts: starts, Columns: columns, Values: values}, x)
	}}.fight(r)
}

func hash(r *rig) {
	n := r.size(1<<23, 1)
	sums, messages := keep(r, make([][32]byte, n)), keep(r, random(n, func(source *rand.Rand) (m [64]byte) {
		for word := range slices.Chunk(m[:], 8) {
			binary.LittleEndian.PutUint64(word, source.Uint64())
		}
		return m
	}))
	duel[[32]byte]{width: n, out: sums, view: words[uint32](sums), args: []any{words[uint32](messages)}, launch: func(g runtime.Grid) {
		kernels.LaunchHash(r.q, g, sums, messages)
	}}.fight(r)
}
