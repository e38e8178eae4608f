package main

import (
	"encoding/binary"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gokernel/gokernel/bench/kernels"
	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/runtime"
)

// Each of these has a baseline of its name.
var suite = []benchmark{
	{"add", add}, {"saxpy", saxpy}, {"product", product}, {"transpose", transpose}, {"convolve", convolve},
	{"life", life}, {"nbody", nbody}, {"blackscholes", blackScholes}, {"mandelbrot", mandelbrot},
	{"histogram", histogram}, {"sparse", sparse}, {"sha256", hash}, {"tiled", tiled},
}

func add(r *rig) {
	n := r.size(1<<28, 1)
	c, a, b := share(r, floats(n)), share(r, floats(n)), share(r, floats(n))
	ours := duel[float32]{width: n, out: c, args: []argument{a.arg, b.arg}, launch: func(g runtime.Grid) {
		kernels.LaunchAdd(r.q, g, c.kept, a.kept, b.kept)
	}}.fight(r)
	copying := r.medians(r.runs, r.rawTrial(func(done *cl.Event) error {
		return r.raw.queue.Copy(c.buffer, 0, a.buffer, 0, 4*n, done)
	}))[0]
	r.report(row{ours: ours, theirs: copying * 3 / 2, against: "as many bytes at the device's copy rate"})
	r.report(row{ours: ours, against: "Numba", peer: &peer{name: "numba_add", size: n}})
}

func saxpy(r *rig) {
	n := r.size(1<<28, 1)
	y, x := share(r, floats(n)), share(r, floats(n))
	duel[float32]{width: n, out: y, args: []argument{x.arg, f32(1.7)}, launch: func(g runtime.Grid) {
		kernels.LaunchSaxpy(r.q, g, y.kept, x.kept, 1.7)
	}}.fight(r)
}

func matrices(r *rig, launch func(q *runtime.Queue, g runtime.Grid, c, a, b []float32, n int)) duel[float32] {
	n := r.size(4096, 3)
	c, a, b := share(r, floats(n*n)), share(r, floats(n*n)), share(r, floats(n*n))
	return duel[float32]{width: n, height: n, out: c, args: []argument{a.arg, b.arg, i32(n)}, launch: func(g runtime.Grid) {
		launch(r.q, g, c.kept, a.kept, b.kept, n)
	}}
}

func product(r *rig) {
	d := matrices(r, kernels.LaunchProduct)
	ours := d.fight(r)
	r.report(row{ours: ours, against: "Numba", peer: &peer{name: "numba_product", size: d.width}})
	r.report(row{ours: ours, against: "cuBLAS", peer: &peer{name: "cublas_product", size: d.width}})
}

func tiled(r *rig) {
	d := matrices(r, kernels.LaunchTiled)
	d.tile = 16
	d.fight(r)
}

func transpose(r *rig) {
	n := r.size(8192, 2)
	dst, src := share(r, floats(n*n)), share(r, floats(n*n))
	duel[float32]{width: n, height: n, out: dst, args: []argument{src.arg, i32(n), i32(n)}, launch: func(g runtime.Grid) {
		kernels.LaunchTranspose(r.q, g, dst.kept, src.kept, n, n)
	}}.fight(r)
}

func noise(n int, mask uint8) []uint8 {
	return random(n, func(source *rand.Rand) uint8 { return uint8(source.Uint32()) & mask })
}

func convolve(r *rig) {
	n := r.size(8192, 2)
	dst, src := share(r, noise(4*n*n, 255)), share(r, noise(4*n*n, 255))
	weights := share(r, random(25, func(source *rand.Rand) float32 { return source.Float32() / 26 }))
	picture := func(a array[uint8]) *image.RGBA {
		return &image.RGBA{Pix: a.kept, Stride: 4 * n, Rect: image.Rect(0, 0, n, n)}
	}
	duel[uint8]{width: n, height: n, out: dst, args: []argument{src.arg, weights.arg, i32(n), i32(n)}, launch: func(g runtime.Grid) {
		kernels.LaunchConvolve(r.q, g, picture(dst), picture(src), weights.kept)
	}}.fight(r)
}

func life(r *rig) {
	n := r.size(16384, 2)
	next, cells := share(r, noise(n*n, 255)), share(r, noise(n*n, 1))
	duel[uint8]{width: n, height: n, out: next, args: []argument{cells.arg, i32(n), i32(n)}, launch: func(g runtime.Grid) {
		kernels.LaunchLife(r.q, g, next.kept, cells.kept, n, n)
	}}.fight(r)
}

func nbody(r *rig) {
	n := r.size(1<<17, 2) >> min(r.shrink, 2) // a CPU lags most at square roots
	out := share(r, make([][3]float32, n))
	bodies := share(r, random(n, func(source *rand.Rand) kernels.Body {
		return kernels.Body{X: source.Float32(), Y: source.Float32(), Z: source.Float32(), Mass: source.Float32()}
	}))
	ours := duel[[3]float32]{width: n, out: out, args: []argument{bodies.arg, i32(n)}, launch: func(g runtime.Grid) {
		kernels.LaunchNBody(r.q, g, out.kept, bodies.kept)
	}}.fight(r)
	r.report(row{ours: ours, against: "Numba", peer: &peer{name: "numba_nbody", size: n}})
}

func blackScholes(r *rig) {
	n := r.size(1<<26, 1)
	between := func(lo, hi float64) array[float64] {
		return share(r, random(n, func(source *rand.Rand) float64 { return lo + (hi-lo)*source.Float64() }))
	}
	call, spot, strike, years := between(-2, -1), between(5, 30), between(1, 100), between(0.25, 10)
	duel[float64]{
		width: n, out: call, args: []argument{spot.arg, strike.arg, years.arg, f64(0.02), f64(0.3)},
		launch: func(g runtime.Grid) {
			kernels.LaunchBlackScholes(r.q, g, call.kept, spot.kept, strike.kept, years.kept, 0.02, 0.3)
		},
		close: func(a, b float64) bool { return math.Abs(a-b) < 1e-12 },
	}.fight(r)
}

func mandelbrot(r *rig) {
	const limit = 256
	n := r.size(8192, 2)
	steps, scale := share(r, slices.Repeat([]int32{-1}, n*n)), 3/float32(n)
	duel[int32]{width: n, height: n, out: steps, args: []argument{i32(n), i32(limit), f32(scale)}, launch: func(g runtime.Grid) {
		kernels.LaunchMandelbrot(r.q, g, steps.kept, n, limit, scale)
	}}.fight(r)
}

func histogram(r *rig) {
	n := r.size(1<<26, 1)
	bins, data := share(r, make([]uint32, 256)), share(r, noise(n, 255))
	duel[uint32]{width: n, out: bins, args: []argument{data.arg}, launch: func(g runtime.Grid) {
		kernels.LaunchHistogram(r.q, g, bins.kept, data.kept)
	}}.fight(r)
}

// sparse has rows of 1 to 31 entries, in random columns.
func sparse(r *rig) {
	n := r.size(1<<22, 1)
	offsets := make([]int32, n+1)
	for i := range n {
		offsets[i+1] = offsets[i] + 1 + rand.Int32N(31)
	}
	starts, values := share(r, offsets), share(r, floats(int(offsets[n])))
	columns := share(r, random(len(values.kept), func(source *rand.Rand) int32 { return source.Int32N(int32(n)) }))
	y, x := share(r, floats(n)), share(r, floats(n))
	duel[float32]{width: n, out: y, args: []argument{starts.arg, columns.arg, values.arg, x.arg}, launch: func(g runtime.Grid) {
		kernels.LaunchSparseProduct(r.q, g, y.kept, kernels.Sparse{Starts: starts.kept, Columns: columns.kept, Values: values.kept}, x.kept)
	}}.fight(r)
}

func hash(r *rig) {
	n := r.size(1<<23, 1)
	sums, messages := share(r, make([][32]byte, n)), share(r, random(n, func(source *rand.Rand) (m [64]byte) {
		for word := range slices.Chunk(m[:], 8) {
			binary.LittleEndian.PutUint64(word, source.Uint64())
		}
		return m
	}))
	duel[[32]byte]{width: n, out: sums, args: []argument{messages.arg}, launch: func(g runtime.Grid) {
		kernels.LaunchHash(r.q, g, sums.kept, messages.kept)
	}}.fight(r)
}
