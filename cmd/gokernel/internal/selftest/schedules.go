package selftest

import "github.com/gokernel/gokernel/kernel"

// These kernels have the schedules, which are otherwise taken only by large launches on a GPU.

//gokernel:kernel
func smooth(it kernel.Item, out, in []float32) {
	i := it.X()
	out[i] = in[i] + in[i+1] + in[i+2]
}

type particle struct {
	at, speed [3]float32
	age       int32
}

//gokernel:kernel
func drift(it kernel.Item, all []particle) {
	p := &all[it.X()]
	for d := range p.at {
		p.at[d] += p.speed[d]
	}
	p.age++
}

//gokernel:kernel
func rowSums(it kernel.Item, sums, matrix []float32, width int) {
	var sum float32
	for _, v := range matrix[it.X()*width:][:width] {
		sum += v
	}
	sums[it.X()] = sum
}

//gokernel:kernel
func columnSums(it kernel.Item, sums, matrix []uint64, height int) {
	var sum uint64
	for y := range height {
		sum += matrix[y*it.Size().X+it.X()]
	}
	sums[it.X()] = sum
}

//gokernel:kernel
func product(it kernel.Item, c, a, b []float32, n int) {
	var sum float32
	for k := range n {
		sum += float32(a[it.Y()*n+k] * b[k*n+it.X()])
	}
	c[it.Y()*n+it.X()] = sum
}

//gokernel:kernel
func byteProduct(it kernel.Item, c []int32, a, b []int8, n int) {
	var sum int32
	for k := range n {
		sum += int32(a[it.Y()*n+k]) * int32(b[it.X()*n+k])
	}
	c[it.Y()*n+it.X()] = sum
}
