package algo

import (
	"unsafe"

	"github.com/gokernel/gokernel/kernel"
)

// Each group takes span consecutive elements, a tile at a time, and each item takes one run of a tile. An operator
// need only be associative, and may panic, so it is applied to neighbouring parts of the input alone, left to right,
// and never to padding.
//
// Indexes are bounded by comparisons with lengths, which the launch guard can follow. So no check is left, and the
// barriers are the device's own.

// runLength returns how many consecutive elements an item takes: a power of two that fills at most 32 bytes. With
// longer runs, neighbouring items' loads are too far apart for a GPU's cache.
func runLength[T any]() int {
	var x T
	switch size := unsafe.Sizeof(x); {
	case size <= 4:
		return 8
	case size <= 8:
		return 4
	case size <= 16:
		return 2
	}
	return 1
}

// Reduce combines each group's span of src into one element of dst, after seed if seeded.
func Reduce[T any](it kernel.Item, dst, src []T, span int, seeded bool, seed T, op func(a, b T) T) {
	run, n := runLength[T](), len(src)
	g, l, items := it.Group().X, it.Local().X, it.GroupSize().X
	totals := kernel.LocalSlice[T](it, items)
	end := min((g+1)*(span/run), (n+run-1)/run)
	for first := g * (span / run); first < end; first += items {
		active := min(end-first, items)
		if l < active {
			totals[l] = foldRun(src, (first+l)*run, run, op)
		}
		for step := 1; step < items; step *= 2 {
			it.Barrier()
			if right := uint(l + step); l&(2*step-1) == 0 && right < uint(active) && right < uint(items) {
				totals[l] = op(totals[l], totals[right])
			}
		}
		if l == 0 {
			seed, seeded = after(seeded, seed, totals[0], op), true
		}
		it.Barrier()
	}
	if l == 0 {
		dst[g] = seed
	}
}

// foldRun combines the run at start, or as much of it as there is.
func foldRun[T any](src []T, start, run int, op func(a, b T) T) T {
	if start <= len(src)-run {
		return fold(src[start:start+run], op)
	}
	return foldRest(src, start, op)
}

func fold[T any](s []T, op func(a, b T) T) T {
	total := s[0]
	for k := 1; k < len(s); k++ {
		total = op(total, s[k])
	}
	return total
}

func foldRest[T any](src []T, start int, op func(a, b T) T) (total T) {
	for i := start; i < len(src); i++ {
		total = after(i > start, total, src[i], op)
	}
	return total
}

// after combines x with what comes before it, if anything does. It stands in for an identity, which a scan lacks.
func after[T any](exists bool, before, x T, op func(a, b T) T) T {
	if exists {
		return op(before, x)
	}
	return x
}

// Scan writes the inclusive scan of each group's span of src to dst, which may be src. For each group but the first,
// carries[group-1] combines all that comes before its span.
func Scan[T any](it kernel.Item, dst, src, carries []T, span int, op func(a, b T) T) {
	Sweep(it, dst, src, carries, span, false, op)
}

// Sweep is Scan with the choice of an exclusive one, which starts with the zero value.
func Sweep[T any](it kernel.Item, dst, src, carries []T, span int, exclusive bool, op func(a, b T) T) {
	run, n := runLength[T](), len(src)
	g, l, items := it.Group().X, it.Local().X, it.GroupSize().X
	totals := kernel.LocalSlice[T](it, items)
	var carry T
	if g > 0 {
		carry = carries[g-1]
	}
	end := min((g+1)*(span/run), (n+run-1)/run)
	for first := g * (span / run); first < end; first += items {
		active, start := min(end-first, items), (first+l)*run
		var total T
		if l < active {
			total = after(l == 0 && first > 0, carry, foldRun(src, start, run, op), op)
		}
		Spread(it, totals, total, active, op)
		if l > 0 {
			carry = totals[l-1]
		}
		// The run is read again, from the cache.
		if l < active && start > 0 && start <= n-run {
			sweepRun(dst[start:start+run], src[start:start+run], carry, exclusive, op)
		} else if l < active {
			for i := start; i < min(start+run, n); i++ {
				before := carry
				carry = after(i > 0, carry, src[i], op)
				dst[i] = either(exclusive, before, carry)
			}
		}
		carry = totals[min(uint(active-1), uint(items-1))]
		it.Barrier()
	}
}

// sweepRun loads a whole run before it stores any, so that both can be wide even if dst is src.
func sweepRun[T any](dst, src []T, before T, exclusive bool, op func(a, b T) T) {
	sums := make([]T, len(src)+1)
	sums[0] = before
	for k, x := range src {
		sums[k+1] = op(sums[k], x)
	}
	if exclusive {
		for k := range dst {
			dst[k] = sums[k]
		}
		return
	}
	for k := range dst {
		dst[k] = sums[k+1]
	}
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// Spread leaves the inclusive scan of the first active items' values in totals, which has an element for each item.
// It ends with a barrier. The method is Hillis and Steele's.
func Spread[T any](it kernel.Item, totals []T, value T, active int, op func(a, b T) T) {
	l := it.Local().X
	totals[l] = value
	it.Barrier()
	for step := 1; step < len(totals); step *= 2 {
		if left := uint(l - step); left < uint(len(totals)) && l < active {
			value = op(totals[left], value)
		}
		it.Barrier()
		totals[l] = value
		it.Barrier()
	}
}
