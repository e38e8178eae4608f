package corpus

import "github.com/gokernel/gokernel/kernel"

// The whole group runs each loop, and may leave it in two ways, of which one skips barriers. Within it the items part,
// on a condition that does not change.
//
//gokernel:kernel
func twoWaysOut(it kernel.Item, out []int64, in *[8]int64, n, k int) {
	x, turns := it.X(), 0
	some := x%3 == 1
	it.Barrier()
	for i := 0; i < n; i++ {
		if i >= 19*k {
			return
		}
		if some {
			out[x] += in[i&7]
		}
	}
	it.Barrier()
	for i := n; i != 0; i >>= 1 {
		if turns++; !some {
			out[x] ^= int64(turns)
		}
		if turns == k {
			return
		}
	}
	it.Barrier()
	out[x] *= 3
}
