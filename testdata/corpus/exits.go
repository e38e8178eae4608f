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

// The items part just before the head of each loop, where the whole group must be together.
//
//gokernel:kernel
func partedAtHeads(it kernel.Item, out []int64, in *[8]int64, n, k int) {
	x, shared := it.X(), kernel.Local[[8]int64](it)
	s, turns, some := int64(x), 0, x%3 == 1
	shared[x&7] = s
	for {
		it.Barrier()
		if turns++; turns > n {
			break
		}
		if some {
			s += in[turns&7]
		}
	}
	for turns = 0; ; {
		it.Barrier()
		turns += k
		more := turns < 9
		if more {
			out[x]++
		}
		if some {
			if s += in[turns&7]; more {
				shared[x&7] += 3
			}
		}
		if !more {
			break
		}
	}
	rounds := k >> 1
	if it.Barrier(); rounds > 0 {
		out[x]++
	}
	if some {
		if s += in[x&7]; rounds > 0 {
			shared[x&7] *= 3
		}
	} else if out[x] += 2; rounds > 0 {
		s *= in[(x+1)&7]
	}
	for i := 0; i < rounds; i++ {
		it.Barrier()
		s += shared[i&7]
	}
	out[x] += s
}

// The group may skip the loops, and the branch at which its items then part depends on whether it did.
//
//gokernel:kernel
func partedAfterLoops(it kernel.Item, out []int64, in *[8]int64, n int) {
	x, few := it.X(), n&7
	s, turns, late, some := int64(x), 0, false, x%3 == 1
	it.Barrier()
	for i := 0; i < few; i++ {
		turns++
		for range few {
			turns++
			if late = turns > few; !some {
				if late {
					out[x] += s
					s += in[x&7]
					out[x] += s
				}
				s = s*3 + 2
				out[x] += s
			}
			it.Barrier()
		}
	}
	if some {
		if few > 0 {
			s += in[turns&7]
			out[x] += s
		}
		if late {
			out[x] += s
		}
	}
	it.Barrier()
	out[x] += s
}
