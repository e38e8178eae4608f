// Package keyed holds the kernels that bench times beside other libraries' sorts and scatters.
package keyed

import "github.com/gokernel/gokernel/kernel"

//go:generate go tool gokernel generate

// A Point is sorted as CuPy sorts a complex64.
type Point struct{ X, Y float32 }

// Compare orders points by X, and then by Y.
//
//gokernel:sort
func Compare(a, b Point) int {
	switch {
	case a.X < b.X || a.X == b.X && a.Y < b.Y:
		return -1
	case a == b:
		return 0
	}
	return 1
}

// Greatest raises *most to the greatest value.
//
//gokernel:kernel
func Greatest(it kernel.Item, most *float32, values []float32) {
	kernel.AtomicMax(most, values[it.X()])
}

// GreatestByBin raises each element of most to the greatest value in its bin.
//
//gokernel:kernel
func GreatestByBin(it kernel.Item, most []float32, bins []int32, values []float32) {
	kernel.AtomicMax(&most[bins[it.X()]], values[it.X()])
}
