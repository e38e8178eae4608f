package kernels

import (
	"math"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// Advance moves x along the direction p, and the residual r along ap, by *rr / *pap.
//
//gokernel:kernel
func Advance(it kernel.Item, x, r, p, ap []float32, rr, pap *float32) {
	i, alpha := it.X(), *rr / *pap
	x[i] += alpha * p[i]
	r[i] -= alpha * ap[i]
}

// Turn makes p the next direction of a conjugate gradient.
//
//gokernel:kernel
func Turn(it kernel.Item, p, r []float32, beta float32) {
	i := it.X()
	p[i] = r[i] + beta*p[i]
}

// A Point has 8 dimensions.
type Point [8]float32

// Clusters is how many centres there are. A group of Assign has at least as many items.
const Clusters = 64

// Assign adds each point to the sum and the count of the nearest centre. A group takes many points, and adds them up
// in local memory first, one dimension to a row, so that different centres' sums fall in different banks.
//
//gokernel:kernel fastmath
func Assign(it kernel.Item, sums []Point, counts []int32, points, centres []Point) {
	near, halfNorms := kernel.Local[[Clusters]Point](it), kernel.Local[[Clusters]float32](it)
	groupSums, groupCounts := kernel.Local[[len(Point{})][Clusters]float32](it), kernel.Local[[Clusters]int32](it)
	l := it.Local().X
	if l < Clusters {
		near[l] = centres[l]
		for _, x := range centres[l] {
			halfNorms[l] += x * x / 2
		}
	}
	it.Barrier()
	for i := it.X(); i < len(points); i += it.Size().X {
		p := points[i]
		nearest, least := 0, float32(math.MaxFloat32)
		for c := range near {
			// This is half the squared distance, less a term that is the same for all centres.
			score := halfNorms[c]
			for d := range p {
				score -= p[d] * near[c][d]
			}
			if score < least {
				nearest, least = c, score
			}
		}
		for d := range p {
			kernel.AtomicAdd(&groupSums[d][nearest], p[d])
		}
		atomic.AddInt32(&groupCounts[nearest], 1)
	}
	it.Barrier()
	if l < Clusters {
		for d := range groupSums {
			kernel.AtomicAdd(&sums[l][d], groupSums[d][l])
		}
		atomic.AddInt32(&counts[l], groupCounts[l])
	}
}

// Recentre computes the next centres, and clears the sums and counts for the next step.
//
//gokernel:kernel
func Recentre(it kernel.Item, next, sums []Point, counts []int32) {
	c := it.X()
	for d, sum := range sums[c] {
		next[c][d] = sum / float32(max(counts[c], 1))
	}
	sums[c], counts[c] = Point{}, 0
}
