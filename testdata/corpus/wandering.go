package corpus

import "github.com/gokernel/gokernel/kernel"

// NVIDIA's compiler counts a loop's iterations as if each brought its counter nearer to the bound. These counters stand
// still, or move away from it.
//
//gokernel:kernel
func wander(it kernel.Item, out [][4]uint64, start, bound, step int) {
	x := it.X()
	out[x] = [4]uint64{
		wandering(int32(start+x), int32(bound), int32(step), -1<<31),
		wandering(int64(start+x), int64(bound), int64(step), -1<<63),
		wandering(uint32(start+x), uint32(bound), uint32(step), 0),
		wandering(uint64(start+x), uint64(bound), uint64(step), 0),
	}
}

// The start is small and positive, and so is the bound. The step is not negative.
func wandering[T int32 | int64 | uint32 | uint64](start, bound, step, least T) (sum uint64) {
	i, n := start+least, uint64(0)
	for ; i-1 < bound; i-- {
		n++
	}
	sum = mix(sum, n, uint64(i))
	for i, n = start+least, 0; ; {
		n++
		if i--; i >= bound {
			break
		}
	}
	sum = mix(sum, n, uint64(i))
	for i, n = start+least, 0; i < 40; i -= 3 {
		n++
	}
	sum = mix(sum, n, uint64(i))
	for i, n = least-1-start, 0; i > bound; i += 2 {
		n++
	}
	sum = mix(sum, n, uint64(i))
	last := T(0)
	for i = start + bound + 20; i-1 < bound; i-- { // this one and the next never run
		last = i
	}
	sum = mix(sum, uint64(last), uint64(i))
	for i = start; i+1 > bound+50; i++ {
		last = i
	}
	sum = mix(sum, uint64(last), uint64(i))
	for i, n = start+bound+20, 0; ; {
		n++
		if i--; i >= bound {
			break
		}
	}
	sum = mix(sum, n, uint64(i))
	for i, n = start, 0; ; {
		n++
		if i += step; i >= 1 {
			break
		}
	}
	sum = mix(sum, n, uint64(i))
	for i, n = start+bound, 0; ; {
		n++
		if i += step; i >= bound {
			break
		}
	}
	return mix(sum, n, uint64(i))
}
