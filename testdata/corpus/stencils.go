package corpus

import "github.com/gokernel/gokernel/kernel"

// These kernels have borders, which the fused variant tests once for each thread. All take an output, an input and
// a width.

//gokernel:kernel
func diffuseCube(it kernel.Item, out, in []int32, n int) {
	x, y, z := it.X(), it.Y(), it.Z()
	i := (z*n+y)*n + x
	if x == 0 || y == 0 || z == 0 || x == n-1 || y == n-1 || z == n-1 {
		out[i] = -in[i]
		return
	}
	out[i] += in[i-1] + 2*in[i+1] + 3*in[i-n] + 5*in[i+n] + 7*in[i-n*n] + 11*in[i+n*n] + 13*in[i]
}

//gokernel:kernel
func diffuseFlat(it kernel.Item, out, in []int32, n int) {
	i := it.X()
	y := i / n
	if x := i - y*n; x > 0 && y > 0 && x < n-1 && y < n-1 {
		out[i] = in[i-1] + 2*in[i+1] + 3*in[i-n] + 5*in[i+n] + 7*in[i]
	}
}

//gokernel:kernel
func sumPresentNeighbours(it kernel.Item, out, in []uint8, n int) {
	var sum uint8
	for dy := -1; dy <= 1; dy++ {
		for dx := -1; dx <= 1; dx++ {
			if x, y := it.X()+dx, it.Y()+dy; x >= 0 && x < n && y >= 0 && y < n {
				sum = 3*sum + in[y*n+x]
			}
		}
	}
	out[it.Y()*n+it.X()] = sum
}

//gokernel:kernel
func sumClampedNeighbours(it kernel.Item, out, in []int64, n int) {
	at := func(dx, dy int) int64 { return in[min(max(it.Y()+dy, 0), n-1)*n+min(max(it.X()+dx, 0), n-1)] }
	out[it.Y()*n+it.X()] = at(0, 0) + 2*at(-1, 0) + 3*at(1, 0) + 5*at(0, -1) + 7*at(0, 1)
}

// Its loop shares loads between the items that are inside the border.
//
//gokernel:kernel
func weighWindow(it kernel.Item, out, in []int32, n int) {
	i, radius := it.X(), n/4
	if i < radius || i >= n*n-radius {
		out[i] = -1
		return
	}
	var sum int32
	for j := range 2*radius + 1 {
		sum += in[j] * in[i-radius+j]
	}
	out[i] = sum
}

//gokernel:kernel
func hashWindow(it kernel.Item, out, in []uint8, n int) {
	var h uint8
	for y := it.Y() - 1; y <= it.Y()+1; y++ {
		for x := it.X() + 1; x > it.X()-2; x-- {
			if x >= 0 && x < n && y >= 0 && y < n {
				h = 3*h + in[y*n+x]
			}
		}
	}
	out[it.Y()*n+it.X()] = h
}

//gokernel:kernel
func hashClampedWindow(it kernel.Item, out, in []int32, n int) {
	var h int32
	for y := max(it.Y()-1, 0); y <= min(it.Y()+1, n-1); y++ {
		for x := max(it.X()-1, 0); x < min(it.X()+2, n); x++ {
			h = 3*h + in[y*n+x]
		}
	}
	out[it.Y()*n+it.X()] = h
}
