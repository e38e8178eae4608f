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

// Assign adds each point to the sum and the count of the nearest centre.
//
//gokernel:kernel
func Assign(it kernel.Item, sums []Point, counts []int32, points, centres []Point) {
	p := points[it.X()]
	nearest, least := 0, float32(math.MaxFloat32)
	for c, centre := range centres {
		var distance float32
		for d := range p {
			distance += (p[d] - centre[d]) * (p[d] - centre[d])
		}
		if distance < least {
			nearest, least = c, distance
		}
	}
	for d := range p {
		kernel.AtomicAdd(&sums[nearest][d], p[d])
	}
	atomic.AddInt32(&counts[nearest], 1)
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
