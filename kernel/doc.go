// Package kernel is what a kernel can say beyond ordinary Go: where an item is, what its group shares, and the atomic
// and mathematical functions that Go's library lacks.
//
// A kernel is a function that takes an [Item] first. A launch calls it once for each item of a grid, in any order and
// many at a time:
//
//	//gokernel:kernel
//	func saxpy(it kernel.Item, a float32, x, y []float32) {
//		i := it.X()
//		y[i] += a * x[i]
//	}
//
// Everything here is plain Go, and runs as written on the Go device. Launching is the job of package runtime.
package kernel
