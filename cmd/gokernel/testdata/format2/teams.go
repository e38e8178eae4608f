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
func tally(it kernel.Item, total *int32) { atomic.AddInt32(total, int32(it.X())) }
