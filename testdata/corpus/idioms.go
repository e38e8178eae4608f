package corpus

import "github.com/gokernel/gokernel/kernel"

// NVIDIA's assembler takes the greater of two 16-bit numbers with an instruction that works on both halves of a register.
// What follows must not see the upper half. Each count is made in a loop of its own, so that no value has a second use.

type narrow interface {
	int8 | int16 | uint8 | uint16
}

// beyond counts the comparisons that hold of an extreme of v and a counter.
func beyond[T narrow](v T, n int, extreme func(a, b T) T) (count [4]int32) {
	for i := T(0); i < T(n); i++ {
		if extreme(v, i) != 0 {
			count[0]++
		}
	}
	for i := T(0); i < 3; i++ {
		if extreme(v, i) != 0 {
			count[1] += 1 << i
		}
	}
	for i := T(0); i < 3; i++ {
		if extreme(v^1, i) == i {
			count[2] += 1 << i
		}
	}
	for i := T(0); i < T(n); i++ {
		count[3] += int32(extreme(v+2, i))
	}
	return count
}

func extremesOf[T narrow](v T, n int) [4][4]int32 {
	return [4][4]int32{
		beyond(v, n, func(a, b T) T { return max(a, b) }),
		beyond(v, n, func(a, b T) T { return min(a, b) }),
		beyond(v, n, func(a, b T) T {
			if a > b {
				return a
			}
			return b
		}),
		beyond(v, n, func(a, b T) T {
			if b < a {
				a = b
			}
			return a
		}),
	}
}

//gokernel:kernel
func narrowExtremes(it kernel.Item, out [][4][4][4]int32, in []int64, n int) {
	v := in[it.X()]
	out[it.X()] = [4][4][4]int32{extremesOf(int8(v), n), extremesOf(int16(v), n), extremesOf(uint8(v), n), extremesOf(uint16(v), n)}
}

// nearRotations has sums that would be rotations, if the shift to the right did not copy the sign.
//
//gokernel:kernel
func nearRotations(it kernel.Item, out [][4]int64, in [][4]int64) {
	v := in[it.X()]
	unrolled := int64(0)
	for k := 8; k < 32; k += 8 {
		unrolled ^= v[3]>>k + v[3]<<(64-k)
	}
	out[it.X()] = [4]int64{v[0]>>32 + v[0]<<32, v[1]<<5 + v[1]>>59, v[2]*2 + v[2]>>63, unrolled}
}
