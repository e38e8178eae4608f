package corpus

import (
	"math"

	"corpus/other"

	"github.com/gokernel/gokernel/kernel"
)

// Each case here once went wrong, in the translator or in a driver, or nearly did.
//
//gokernel:kernel
func found(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = foundCase(name, a[it.X()], b[it.X()])
}

func foundCase(name string, a, b uint64) uint64 {
	switch name {
	case "negate16": // NVIDIA's compiler negates in 32 bits
		x := int16(a)
		return mix(bit(-x < 0), uint64(-x>>1), uint64(kernel.Abs(x)>>1))
	case "wholePowers": // and its pow and log2 miss whole results
		return mix(uint64(math.Pow(2, float64(a%63))), uint64(math.Log2(float64(uint64(1)<<(b%64)))))
	case "untilItWraps":
		return mix(untilItWraps(int32(a), b), untilItWraps(int64(a), b), untilItWraps(uint32(a), b), untilItWraps(a, b),
			untilItWraps(int8(a), b), untilItWraps(uint8(a), b))
	case "order":
		return order(a, b)
	case "boundedList":
		return boundedList(a, b)
	case "guardedStack":
		return guardedStack(a)
	case "digits":
		return digitsOf(a)
	case "bigCopies":
		return bigCopies(a, b)
	case "overwritten":
		return other.Overwritten(a)
	case "keptCopies":
		return keptCopies(a, b)
	case "noIteration": // a loop that makes no iteration leaves its variables as they were
		n := int64(a)
		for digits := uint8(b) >> 9; digits > 0; digits /= 10 {
			n += int64(digits)
		}
		return bit(n < int64(b))
	case "addressesInLoops":
		return mix(copiedNodes(a), slidingPointers(a), freshAddresses(a))
	case "listAfterGoto":
		return listAfterGoto(a, b)
	case "minimumAsBound": // a minimum proves a slice's bounds
		s := []uint64{1, 2, 3}[min(a, 3):]
		return mix(s[:min(b, uint64(len(s)))]...)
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

// Each copy is still read after the next has been taken, from an original that has changed.
func keptCopies(a, b uint64) (r uint64) {
	var text [1]byte
	var table, previous [40]uint64
	var all [3]string
	var places [3]*[40]uint64
	least := "~"
	for i := range 3 {
		text[0], table[b%40] = byte(a)+byte(i), a>>i
		all[i] = string(text[:])
		if s := string(text[:]); s < least {
			least = s
		}
		current, kept := table, table
		r = r*2 + bit(current == previous)
		previous, places[i] = current, &kept
	}
	return mix(r, uint64(all[0][0]), uint64(all[1][0]), uint64(least[0]), places[0][b%40])
}

// The list's bound is known, though a cycle with two entries comes first.
func listAfterGoto(a, b uint64) uint64 {
	for range b % 3 {
		iterations := 0
		if a&1 == 0 {
			goto second
		}
	first:
		a = a*5 + 1
	second:
		if iterations++; iterations < 3 {
			goto first
		}
	}
	return boundedList(a, b)
}

// A node that is filled by a copy points to an earlier iteration's.
func copiedNodes(a uint64) (n uint64) {
	type node struct {
		next *node
		rest [80]uint8
	}
	var head *node
	for range a % 4 {
		original := node{next: head}
		copied := original
		head = &copied
	}
	for ; head != nil && n < 100; head = head.next {
		n++
	}
	return n
}

func slidingPointers(a uint64) (sum uint64) {
	window := []*uint64{nil, nil}
	for i := range a % 8 {
		window = append(window[1:2:2], nil)
		x := i
		if window[1] = &x; window[0] != nil {
			sum += *window[0]
		}
	}
	return sum
}

func freshAddresses(a uint64) (sum uint64) {
	var first uint64
	previous := &first
	for range a % 8 {
		sum += 100 * bit(previous == &first)
		var x uint64
		sum += bit(previous == &x)
		previous = &x
	}
	return sum
}

// Another item writes the original, on a path that does not lead to the copy's use.
//
//gokernel:kernel
func copyBeforeBarrier(it kernel.Item, out []int32) {
	shared, l := kernel.Local[[128]int32](it), it.Local().X
	shared[l] = 1
	it.Barrier()
	mine := *shared
	it.Barrier()
	if l == 0 {
		shared[1] = 99
	} else {
		out[it.X()] = mine[l]
	}
}

// These copies have no bound, and need none: each is dead before the write, though it passes through a loop.
//
//gokernel:kernel
func trimmedCopies(it kernel.Item, out []int, data []byte) {
	for i := range data {
		s := string(data[i:])
		for len(s) > 0 && s[0] == ' ' {
			s = s[1:]
		}
		out[it.X()] = out[it.X()]*10 + len(s)
	}
}

//gokernel:kernel
func emptyIsNotNil(it kernel.Item, out []bool, s []byte) {
	if it.X()&1 == 1 {
		s = []byte("")
	}
	out[it.X()] = s == nil
}

// The loop does not start from a negative counter, so it may not take several iterations at a time as a signed one does.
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

func stirred(t [70]uint64, by uint64) [70]uint64 {
	t[by%70] = t[by%70]*3 + t[(by+1)%70] + by
	return t
}

// Large values go round a loop without a bound, and change places there.
//
//gokernel:kernel
func carryLarge(it kernel.Item, out []uint64, steps []uint64) {
	var a, b [70]uint64
	for _, by := range steps {
		if a, b = b, stirred(a, by+uint64(it.X())); by&2 == 0 {
			a, b = b, a
		}
	}
	last, other := a, b
	out[it.X()] = mix(last[:]...) - 3*mix(other[:]...)
}

// The loaded index decides the next iteration, so its check cannot wait for the loop's end.
//
//gokernel:kernel
func decode(_ kernel.Item, out *int, kinds []int32, widths []int32) {
	n := 0
	for i := 0; i < len(kinds); i += int(widths[kinds[i]]) {
		n++
	}
	*out = n
}
