// Package narrow has the products of 16-bit floats and of bytes that bench/everyday times.
package narrow

import "github.com/gokernel/gokernel/kernel"

//go:generate go tool gokernel generate

// Linear is A·Bᵀ.
//
//gokernel:kernel fastmath
func Linear(it kernel.Item, c []float32, a, b []kernel.BFloat16, depth int) {
	row, col := it.Y(), it.X()
	var sum float32
	for k := range depth {
		sum += a[row*depth+k].Float32() * b[col*depth+k].Float32()
	}
	c[row*it.Size().X+col] = sum
}

// Product is A·B.
//
//gokernel:kernel fastmath
func Product(it kernel.Item, c []float32, a, b []kernel.BFloat16, n int) {
	row, col := it.Y(), it.X()
	var sum float32
	for k := range n {
		sum += a[row*n+k].Float32() * b[k*n+col].Float32()
	}
	c[row*n+col] = sum
}

// Gradient is Aᵀ·B.
//
//gokernel:kernel fastmath
func Gradient(it kernel.Item, c []float32, a, b []kernel.Float16, n int) {
	row, col := it.Y(), it.X()
	var sum float32
	for k := range n {
		sum += a[k*n+row].Float32() * b[k*n+col].Float32()
	}
	c[row*n+col] = sum
}

// ByteLinear is A·Bᵀ.
//
//gokernel:kernel
func ByteLinear(it kernel.Item, c []int32, a, b []int8, n int) {
	row, col := it.Y(), it.X()
	var sum int32
	for k := range n {
		sum += int32(a[row*n+k]) * int32(b[col*n+k])
	}
	c[row*n+col] = sum
}

// ByteProduct is A·B.
//
//gokernel:kernel
func ByteProduct(it kernel.Item, c []int32, a, b []int8, n int) {
	row, col := it.Y(), it.X()
	var sum int32
	for k := range n {
		sum += int32(a[row*n+k]) * int32(b[k*n+col])
	}
	c[row*n+col] = sum
}
