package format2

import (
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func sumRows(it kernel.Item, sums, rows []int32, width int) {
	var sum int32
	for _, v := range rows[it.X()*width:][:width] {
		sum += v
	}
	sums[it.X()] = sum
}

//gokernel:kernel
func sumColumns(it kernel.Item, sums, rows []int32, height int) {
	var sum int32
	for y := range height {
		sum += rows[y*len(sums)+it.X()]
	}
	sums[it.X()] = sum
}

//gokernel:kernel
func tally(it kernel.Item, total *int32) { atomic.AddInt32(total, int32(it.X())) }

//gokernel:kernel
func histogram(it kernel.Item, bins []uint32, keys []byte) { atomic.AddUint32(&bins[keys[it.X()]], 1) }

type body struct {
	at, speed [3]int32
	mass      int32
}

//gokernel:kernel
func drift(it kernel.Item, bodies []body) {
	b := &bodies[it.X()]
	for d := range b.at {
		b.at[d] += b.mass * b.speed[d]
	}
}
