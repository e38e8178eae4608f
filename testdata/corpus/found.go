package corpus

import (
	"math"

	"corpus/other"

	"github.com/gokernel/gokernel/kernel"
)

// Each case here once went wrong, in the translator or in a driver, or nearly did.
//
//gokernel:kernel
func found(it kernel.Item, which int, a, b, out []uint64) {
	out[it.X()] = foundCase(which, a[it.X()], b[it.X()])
}

func foundCase(which int, a, b uint64) uint64 {
	switch which {
	case 0: // NVIDIA's compiler negates in 32 bits
		x := int16(a)
		return mix(bit(-x < 0), uint64(-x>>1), uint64(kernel.Abs(x)>>1))
	case 1: // and its pow and log2 miss whole results
		return mix(uint64(math.Pow(2, float64(a%63))), uint64(math.Log2(float64(uint64(1)<<(b%64)))))
	case 2:
		return mix(untilItWraps(int32(a), b), untilItWraps(int64(a), b), untilItWraps(uint32(a), b), untilItWraps(a, b),
			untilItWraps(int8(a), b), untilItWraps(uint8(a), b))
	case 3:
		return order(a, b)
	case 4:
		return boundedList(a, b)
	case 5:
		return guardedStack(a)
	case 6:
		return digitsOf(a)
	case 7:
		return bigCopies(a, b)
	case 8:
		return other.Overwritten(a)
	}
	panic(noSuchCase)
}

// NVIDIA's compiler takes each of these loops to run once or never.
func untilItWraps[T int8 | uint8 | int32 | int64 | uint32 | uint64](start T, b uint64) (sum uint64) {
	rounds := int(b % 8)
	for i, n := start, 0; i >= start && n < rounds; i, n = i+1, n+1 {
		sum = sum*31 + 1
	}
	for i, n := start-2, 0; i <= start && n < rounds; i, n = i-3, n+1 {
		sum = sum*31 + 2
	}
	for i, n := start, 0; uint32(i) >= uint32(start) && n < rounds; i, n = i+2, n+1 {
		sum = sum*31 + 3
	}
	for n := range rounds {
		if start&15+T(n) < start&15 {
			break
		}
		sum = sum*31 + 4
	}
	return sum
}

//gokernel:kernel
func compareNaNs(it kernel.Item, out []uint64) {
	out[it.X()] = mix(constantNaNs(float32(it.X())), constantNaNs(float64(it.X())))
}

// NVIDIA's compiler takes a constant that is NaN to equal itself, if it came of an overflow or a division by zero.
func constantNaNs[T float32 | float64](x T) uint64 {
	zero, large := T(0), T(1e30)
	nan, twin := zero/zero-1, zero/zero-1
	overflowed := large * large * large * large * large * large * large * large * large * large * large * zero
	smaller := min(nan, x)
	return mix(bit(nan != nan), bit(nan == twin), bit(nan <= twin), bit(overflowed != overflowed), bit(smaller != smaller))
}

func (t *trail) next() uint64 { t.steps += 3; return t.steps }

// The language leaves open whether a variable is read before or after a call beside it, but programs count on what
// Go's compiler does.
func order(a, b uint64) uint64 {
	t := &trail{a}
	f := func() uint64 { b++; return b }
	sum := t.steps + t.next()
	both := [2]uint64{t.steps, t.next()}
	t.steps += t.next()
	var cells [4]uint64
	cells[b%4] = f()
	p, q := b, f()
	less := b < f()
	product := b*f() + b
	return mix(sum, both[0], both[1], t.steps, mix(cells[:]...), p, q, bit(less), product)
}

func boundedList(a, b uint64) (r uint64) {
	var head *link
	for i := range a % 6 {
		head = &link{b + i, head}
	}
	for l := head; l != nil; l = l.next {
		r = r*7 + l.value
	}
	return r
}

func guardedStack(a uint64) (r uint64) {
	stack := append(make([]uint64, 0, 16), a%8)
	for len(stack) > 0 {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if r += v; v > 1 && len(stack) < 14 {
			stack = append(stack, v/2, v-2)
		}
	}
	return r
}

func digitsOf(n uint64) uint64 {
	var s []uint64
	for ; n > 0; n /= 10 {
		s = append(s, n%10)
	}
	return mix(s...)
}

func bigCopies(a, b uint64) (r uint64) {
	var x [100]uint64
	for i := range x {
		x[i] = a + uint64(i)
	}
	y := x
	for range b % 4 {
		z := y
		z[3] += y[4]
		y[4] = 9
		x, y = y, z
	}
	for i, v := range y {
		y[(i+1)%100] = 0
		r = r*3 + v + x[i]
	}
	return r
}

//gokernel:kernel
func emptyIsNotNil(it kernel.Item, out []bool, s []byte) {
	if it.X()&1 == 1 {
		s = []byte("")
	}
	out[it.X()] = s == nil
}

// The loop does not start from a negative counter, so it may not take several turns at a time as a signed one does.
//
//gokernel:kernel
func unsignedTest(it kernel.Item, out []int, from, to []int32, data []int) {
	sum, n := 0, to[it.X()]
	for i := from[it.X()]; uint(i) < uint(n); i++ {
		sum += data[i&3]
	}
	out[it.X()] = sum
}

// The size of the local slice has the branches turned into selections, of pointers that may both be nil.
//
//gokernel:kernel
func bothNil(it kernel.Item, out []int, large bool) {
	n := 4
	if large {
		n = 8
	}
	s := kernel.LocalSlice[int](it, n)
	var u, v int
	var p, q *int
	if it.X()&1 != 0 {
		p = &u
	}
	if it.X()&2 != 0 {
		q = &v
	}
	if p == q {
		out[it.X()] = 1 + s[0]
	}
}
