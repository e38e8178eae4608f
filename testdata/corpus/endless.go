package corpus

import (
	"math"

	"github.com/gokernel/gokernel/kernel"
)

// Each of these loops would never end for some n or k that no launch has. Only some items run them, between barriers.
//
//gokernel:kernel
func almostEndless(it kernel.Item, out []int64, in *[8]int64, n, k int) {
	x, shared := it.X(), kernel.Local[[8]int64](it)
	s := int64(x)
	exchange := func() {
		it.Barrier()
		shared[x&7] = s
		it.Barrier()
		s += shared[(x+1)&7]
	}
	if exchange(); x%3 == 1 {
		for i := 0; i < 9; i += n % k { // by zero, if k is -1
			s += in[i&7]
		}
	}
	if exchange(); x%3 == 2 {
		for i := 0; ; i++ {
			if s += in[i&7]; n > 0 && i > x {
				break
			}
		}
	}
	if exchange(); x%3 == 1 {
		for n < 0 {
			out[x]++
		}
		s *= 3
	}
	if exchange(); x%3 == 2 {
		last := uint8(9)
		if n < 0 {
			last = math.MaxUint8
		}
		for i := uint8(0); i <= last; i++ {
			s += in[i&7]
		}
	}
	if exchange(); x%3 == 1 {
		for i := uint32(9); int(i) >= n; i-- {
			if s += in[i&7]; n == 0 {
				out[x]++
			}
		}
	}
	if exchange(); x%3 == 2 {
		for i := int32(0); i < int32(n); i += 2 {
			if s += in[i&7]; int32(n) == math.MaxInt32 {
				out[x]++
			}
		}
	}
	exchange()
	out[x] += s
}

//gokernel:kernel
func endlessIfNegative(it kernel.Item, out []int64, n int) {
	x, shared := it.X(), kernel.Local[[8]int64](it)
	shared[x&7] = int64(x)
	if it.Barrier(); x%3 == 1 {
		if out[x] = 4; n < 0 {
			for {
			}
		}
	}
	if n < -1 {
		for {
			it.Barrier()
		}
	}
	it.Barrier()
	out[x] += shared[(x+1)&7]
}
