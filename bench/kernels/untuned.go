package kernels

import (
	"image"
	"image/color"
	"slices"

	"github.com/gokernel/gokernel/kernel"
)

// No pass was written or tuned for the kernels of this file, and none of them is written to suit a pass. They show
// what a new kernel can expect. A kernel that work on the compiler is aimed at no longer belongs here.

// Stencil makes one step of heat diffusion, and leaves the border as it is.
//
//gokernel:kernel
func Stencil(it kernel.Item, next, heat []float32, w, h int) {
	x, y := it.X(), it.Y()
	i := y*w + x
	if x == 0 || y == 0 || x == w-1 || y == h-1 {
		next[i] = heat[i]
		return
	}
	next[i] = 0.2 * (heat[i] + heat[i-1] + heat[i+1] + heat[i-w] + heat[i+w])
}

// Clamped is the same step, with the edges repeated.
//
//gokernel:kernel
func Clamped(it kernel.Item, next, heat []float32, w, h int) {
	x, y := it.X(), it.Y()
	at := func(x, y int) float32 { return heat[min(max(y, 0), h-1)*w+min(max(x, 0), w-1)] }
	next[y*w+x] = 0.2 * (at(x, y) + at(x-1, y) + at(x+1, y) + at(x, y-1) + at(x, y+1))
}

// Interior is the same step, with items only for the cells inside the border.
//
//gokernel:kernel
func Interior(it kernel.Item, next, heat []float32, w int) {
	i := (it.Y()+1)*w + it.X() + 1
	next[i] = 0.2 * (heat[i] + heat[i-1] + heat[i+1] + heat[i-w] + heat[i+w])
}

// Rows multiplies a dense matrix by x.
//
//gokernel:kernel
func Rows(it kernel.Item, y, m, x []float32) {
	row := m[it.X()*len(x):][:len(x)]
	var sum float32
	for j, v := range row {
		sum += v * x[j]
	}
	y[it.X()] = sum
}

// Softmax turns each row of n scores into probabilities.
//
//gokernel:kernel
func Softmax(it kernel.Item, out, scores []float32, n int) {
	start := it.X() * n
	in, row := scores[start:start+n], out[start:start+n]
	top := slices.Max(in)
	var sum float32
	for j, v := range in {
		row[j] = kernel.Exp(v - top)
		sum += row[j]
	}
	for j := range row {
		row[j] /= sum
	}
}

// Filter applies a finite impulse response to a signal.
//
//gokernel:kernel
func Filter(it kernel.Item, out, signal, taps []float32) {
	var sum float32
	for j, tap := range taps {
		sum += tap * signal[it.X()+j]
	}
	out[it.X()] = sum
}

// Search finds each key's place in a sorted table, or -1.
//
//gokernel:kernel
func Search(it kernel.Item, places []int32, keys, table []uint32) {
	place, found := slices.BinarySearch(table, keys[it.X()])
	if !found {
		place = -1
	}
	places[it.X()] = int32(place)
}

// A Particle moves in the unit cube.
type Particle struct{ Position, Velocity [3]float32 }

// Move lets each particle fall for a time, and bounce off the walls.
//
//gokernel:kernel
func Move(it kernel.Item, particles []Particle, dt float32) {
	p := &particles[it.X()]
	p.Velocity[2] -= 9.8 * dt
	for d := range p.Position {
		p.Position[d] += p.Velocity[d] * dt
		if p.Position[d] < 0 || p.Position[d] > 1 {
			p.Velocity[d] = -p.Velocity[d]
		}
	}
}

// Gray converts an image to gray.
//
//gokernel:kernel
func Gray(it kernel.Item, dst *image.Gray, src *image.RGBA) {
	x, y := it.X(), it.Y()
	dst.SetGray(x, y, color.GrayModel.Convert(src.RGBAAt(x, y)).(color.Gray))
}

// A Word has 16 letters.
type Word [16]byte

// Distance computes each word's edit distance from a query.
//
//gokernel:kernel
func Distance(it kernel.Item, distances []int32, words []Word, query *Word) {
	var row [len(query) + 1]int
	for j := range row {
		row[j] = j
	}
	for i, a := range words[it.X()] {
		diagonal := row[0]
		row[0] = i + 1
		for j, b := range query {
			cost := 1
			if a == b {
				cost = 0
			}
			diagonal, row[j+1] = row[j+1], min(row[j+1]+1, row[j]+1, diagonal+cost)
		}
	}
	distances[it.X()] = int32(row[len(query)])
}
