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
// # Groups
//
// A launch divides its grid into groups: boxes of one size, whose items run together. Only the items of one group can
// wait for each other, at [Item.Barrier], and share the fast memory of [Local] and [LocalSlice]. [GroupSum] and its kin
// combine their values. Groups run in any order and share only the arguments. OpenCL calls one a work-group, and CUDA
// a block.
//
// The launch gives the size, which must divide the grid's, as in runtime.Range(1024).Group(64). Without one, it is a
// size of up to 256 items that does divide it, the same on every device: so a prime length above 256 has groups of one
// item. A kernel that never asks about its group is not affected, and only in such a kernel can the translator share
// out the items' work among threads as it sees fit.
//
// # Devices
//
// Everything here is plain Go, and runs as written on the Go device. Launching is the job of package runtime.
package kernel
