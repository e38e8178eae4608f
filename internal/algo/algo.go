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

// runLength returns how many consecutive elements an item takes: a power of two that fills about that many bytes.
func runLength[T any](bytes int) int {
	var x T
	switch size := int(unsafe.Sizeof(x)); {
	case size*16 <= bytes:
		return 16
	case size*8 <= bytes:
		return 8
	case size*4 <= bytes:
		return 4
	case size*2 <= bytes:
		return 2
	}
	return 1
}

// Reduce combines each group's span of src into one element of dst, after seed if seeded.
func Reduce[T any](it kernel.Item, dst, src []T, span int, seeded bool, seed T, op func(a, b T) T) {
	Fold(it, dst, len(src), span, seeded, seed, func(i int) T { return src[i] }, op)
}

// Fold is Reduce over the n elements that at gives.
func Fold[T any](it kernel.Item, dst []T, n, span int, seeded bool, seed T, at func(i int) T, op func(a, b T) T) {
	run := runLength[T](64)
	g, l, items := it.Group().X, it.Local().X, it.GroupSize().X
	totals := kernel.LocalSlice[T](it, items)
	end := min((g+1)*(span/run), (n+run-1)/run)
	for first := g * (span / run); first < end; first += items {
		active := min(end-first, items)
		if l < active {
			totals[l] = foldRun((first+l)*run, run, n, at, op)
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

// foldRun combines the run at start, or as much of it as lies before n.
func foldRun[T any](start, run, n int, at func(i int) T, op func(a, b T) T) (total T) {
	if start <= n-run {
		total = at(start)
		for k := 1; k < run; k++ {
			total = op(total, at(start+k))
		}
		return total
	}
	for i := start; i < n; i++ {
		total = after(i > start, total, at(i), op)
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
	run, n := runLength[T](32), min(len(dst), len(src))
	g, l, items := it.Group().X, it.Local().X, it.GroupSize().X
	totals := kernel.LocalSlice[T](it, items)
	var carry T
	carried := g > 0
	if g > 0 {
		carry = carries[g-1]
	}
	end := min((g+1)*(span/run), (n+run-1)/run)
	for first := g * (span / run); first < end; first += items {
		active, start := min(end-first, items), (first+l)*run
		var x [16]T
		var total T
		if l < active {
			if start <= n-run {
				for k := range run {
					x[k] = src[start+k]
				}
				total = foldRun(0, run, run, func(k int) T { return x[k] }, op)
			} else {
				for i := start; i < n; i++ {
					total = after(i > start, total, src[i], op)
				}
			}
			total = after(l == 0 && carried, carry, total, op)
		}
		Spread(it, totals, total, active, op)
		before, exists := carry, carried || l > 0
		if l > 0 {
			before = totals[l-1]
		}
		carry, carried = totals[min(uint(active-1), uint(items-1))], true
		it.Barrier()

		next := func(v T) T {
			previous := before
			before, exists = after(exists, before, v, op), true
			if exclusive {
				return previous
			}
			return before
		}
		if l < active {
			if start <= n-run {
				for k := range run {
					x[k] = next(x[k])
				}
				for k := range run {
					dst[start+k] = x[k]
				}
			} else {
				for i := start; i < n; i++ {
					dst[i] = next(src[i])
				}
			}
		}
	}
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
