package schedules

import (
	"math"

	"github.com/gokernel/gokernel/kernel"
)

// A kernel's comment lists its variants, but for the general one: the items in a thread, if they are several, the threads
// in a GPU's group, and the one kind of device on which it pays.

// Variants: fused 4x1 in 256x1x1 on a gpu, fast in 256x1x1.
//
//gokernel:kernel
func shift(it kernel.Item, out, in []int32, from int) {
	out[it.X()] = in[it.X()+from] + 1 // guarded
}

// Variants: fused 4x4 in 16x16x1, fast in 32x8x1.
//
//gokernel:kernel
func product(it kernel.Item, c, a, b []float32, n int) {
	var sum float32
	for k := range n {
		sum += a[it.Y()*n+k] * b[k*it.Size().X+it.X()] // guarded
	}
	c[it.Y()*it.Size().X+it.X()] = sum // guarded
}

// Variants: fused 4x4 in 8x32x1 on a gpu, fast in 8x32x1.
//
//gokernel:kernel
func transpose(it kernel.Item, out, in []float32, width, height int) {
	out[it.X()*height+it.Y()] = in[it.Y()*width+it.X()] // guarded
}

// Variants: fused 4x1 in 32x4x2 on a gpu, fast in 32x4x2.
//
//gokernel:kernel
func volume(it kernel.Item, out []float32, n int) {
	out[(it.Z()*n+it.Y())*n+it.X()] = 1 // guarded
}

// Variants: fused 2x1 in 256x1x1 on a cpu, fast in 256x1x1.
//
//gokernel:kernel
func distances(it kernel.Item, out, at []float32) {
	own, sum := at[it.X()], float32(0) // guarded
	for _, other := range at {
		sum += 1 / float32(math.Sqrt(float64((own-other)*(own-other)+1)))
	}
	out[it.X()] = sum // guarded
}

// A loop along a ragged row runs in small groups, which evict less of each other's rows from the cache.
//
// Variants: fast in 32x1x1.
//
//gokernel:kernel
func sparse(it kernel.Item, y []float32, starts, columns []int32, x []float32) {
	var sum float32
	for k := starts[it.X()]; k < starts[it.X()+1]; k++ { // guarded
		sum += x[columns[k]] // kept: index
	}
	y[it.X()] = sum // guarded
}

// A table that bytes index stays in the cache. The second variant is for a table of under 256 entries.
//
// Variants: fast in 256x1x1, fast in 256x1x1.
//
//gokernel:kernel
func weigh(it kernel.Item, out []float32, texts []string, weights []float32) {
	text, sum := texts[it.X()], float32(0) // guarded
	for i := range len(text) {
		sum += weights[text[i]] // guarded
	}
	out[it.X()] = sum // guarded
}

// Items that see their group are never fused.
//
// Variants: fast in 256x1x1.
//
//gokernel:kernel
func groupNumbers(it kernel.Item, out []int) {
	out[it.X()] = it.Group().X // guarded
}

// Variants: fused 4x1 in 256x1x1 on a gpu, fast in 256x1x1.
//
//gokernel:kernel
func window(it kernel.Item, out, in []int32, from, base int) {
	if x := it.X(); x < len(out) {
		out[x] = in[from+x-base] // guarded
	}
}

// Variants: fused 4x1 in 32x8x1 on a gpu, fast in 32x8x1.
//
//gokernel:kernel
func smooth(it kernel.Item, out, in []float32, width, height int) {
	x, y := it.X(), it.Y()
	if i := y*width + x; x != 0 && y != 0 && x != width-1 && y != height-1 {
		out[i] = (in[i-1] + in[i+1] + in[i-width] + in[i+width]) / 3 // guarded
	}
}

// Variants: fused 1x4 in 128x2x1 on a gpu, fast in 32x8x1.
//
//gokernel:kernel
func smoothDoubles(it kernel.Item, out, in []float64, width int) {
	i := (it.Y()+1)*width + it.X()
	out[i] = in[i-width] + in[i] + in[i+width] // guarded
}

// A window is unrolled however it is spelt, and a thread takes a square of narrow elements.
//
// Variants: fused 4x4 in 64x4x1 on a gpu, fast in 32x8x1.
//
//gokernel:kernel
func erode(it kernel.Item, out, in []uint8, width, height int) {
	least := uint8(255)
	for y := it.Y() - 1; y <= it.Y()+1; y++ {
		for x := it.X() - 1; x <= it.X()+1; x++ {
			if y >= 0 && y < height && x >= 0 && x < width {
				least = min(least, in[y*width+x]) // guarded
			}
		}
	}
	out[it.Y()*width+it.X()] = least // guarded
}
