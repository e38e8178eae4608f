package corpus

import "github.com/gokernel/gokernel/kernel"

// These kernels lean on what is done to a loop before it gets a schedule.

// The division cannot leave the nest, and its first use is under a branch.
//
//gokernel:kernel
func markImage(it kernel.Item, d teamData) {
	var sum int32
	width := d.n / max(d.m, 1)
	for y := range d.m {
		mark := int32(d.n / (d.m | 1))
		for x := range width {
			at := it.X()*d.n + y*width + x
			if d.ints[at] > 0 {
				d.out[at] = mark
			}
			sum += mark ^ d.ints[at]
		}
	}
	d.results[it.X()] = float32(sum)
}

//gokernel:kernel
func hashImageBackwards(it kernel.Item, d teamData) {
	hash, previous := int32(1), int32(7)
	width := d.n / d.m
	for y := d.m - 1; y >= 0; y-- {
		for x := width - 1; x >= 0; x-- {
			hash, previous = hash*31+previous, d.ints[it.X()*d.n+y*width+x]
		}
	}
	d.out[it.X()] = hash + previous
}

// Only the tests of the counter keep these loads in range, so no iteration may make them for the data's sake.
//
//gokernel:kernel
func sumNeighbours(it kernel.Item, d teamData) {
	var sum int32
	row := rowAt(d.ints, it.X(), d.n)
	for i, v := range row {
		if v > 0 && i+1 < len(row) {
			sum += row[i+1]
		}
		if v < 0 && i > 0 {
			sum -= row[i-1]
		}
	}
	d.out[it.X()] = sum
}

// An odd item passes by the loop, and its index is in range only after its own store.
//
//gokernel:kernel
func lookUpParity(it kernel.Item, d teamData) {
	x, sum := it.X(), int32(0)
	if x%2 == 0 {
		for _, v := range rowAt(d.ints, x, d.n) {
			sum += v
		}
	}
	if d.ints[x] < 1000 {
		d.out[x] = sum & 1
	}
	d.results[x] = float32(d.bins[d.out[x]])
}

// Each of the values depends on other axes, and two of them only through their start or through another.
//
//gokernel:kernel
func oneSidedSums(it kernel.Item, d teamData) {
	other := rowAt(d.ints, it.X(), d.n)
	hash, late, last := int32(it.X()), int32(1), int32(3)
	for i, v := range rowAt(d.ints, it.Y(), d.n) {
		hash, late, last = hash*3+v, late+last, other[i]
	}
	d.out[it.Y()*it.Size().X+it.X()] = hash + 3*late + 5*last
}

//gokernel:kernel
func bestAngle(it kernel.Item, d teamData) {
	own, best := rowAt(d.ints, it.X(), d.n), int32(-1<<31)
	for c := range d.m {
		var both, norm int32
		for i, v := range rowAt(d.ints, c, d.n) {
			both, norm = both+v*own[i], norm+v*v
		}
		best = max(best, 2*both-norm)
	}
	d.out[it.X()] = best
}
