// Package golden holds a few kernels whose generated files are kept, so that a change to the output is seen.
package golden

import "github.com/gokernel/gokernel/kernel"

//gokernel:kernel
func saxpy(it kernel.Item, a float32, x, y []float32) {
	i := it.X()
	y[i] += a * x[i]
}

//gokernel:kernel
func gather(it kernel.Item, rows []int32, values, sums []float64) {
	for k := rows[it.X()]; k < rows[it.X()+1]; k++ {
		sums[it.X()] += values[k]
	}
}

//gokernel:kernel
func reverse(it kernel.Item, s []int32) {
	tile, self := kernel.Local[[64]int32](it), it.Local().X
	tile[self] = s[it.X()]
	it.Barrier()
	s[it.X()] = tile[63-self]
}
