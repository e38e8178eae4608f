// Package format2tensor holds frozen generated files with a tensor variant. Never regenerate them.
package format2tensor

import "github.com/gokernel/gokernel/kernel"

// gram multiplies each row by each, at their even elements.
//
//gokernel:kernel fastmath
func gram(it kernel.Item, out []float32, rows []kernel.Float16, n int) {
	var sum float32
	for k := range n {
		sum += rows[2*(it.Y()*n+k)].Float32() * rows[2*(it.X()*n+k)].Float32()
	}
	out[it.Y()*it.Size().X+it.X()] = sum
}
