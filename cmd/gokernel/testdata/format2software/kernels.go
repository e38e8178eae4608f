// Package format2software holds frozen generated files with the records and the names by which a runtime's software
// stands in for what a device lacks. Never regenerate them.
package format2software

import (
	"math"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

type counts struct{ sum, next int64 }

//gokernel:kernel
func mixed(it kernel.Item, c *counts, out []float32) {
	x := float32(it.X() + 1)
	atomic.AddInt64(&c.sum, int64(math.Exp2(float64(it.X()+30))/3.5))
	out[atomic.AddInt64(&c.next, 1)-1] = kernel.Sqrt(x) / 7
}

//gokernel:kernel
func swap(_ kernel.Item, word *int64) { atomic.SwapInt64(word, 1<<40) }
