package parallel_test

import (
	"flag"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/parallel"
	"github.com/gokernel/gokernel/runtime"
)

var long = flag.Int("long", 0, "the length for TestLong, such as 4294968296; it needs 4 bytes for each element")

// TestLong works on bytes that stay on the device, so that it can be run past 2³¹ and 2³² elements.
func TestLong(t *testing.T) {
	r := open(t, 0)
	q, n := r.q, max(*long, slices.Max(r.lengths))
	a, b, flags := runtime.Make[uint8](q, n), runtime.Make[uint8](q, n), runtime.Make[bool](q, n)
	s, other, keep := a.Slice(), b.Slice(), flags.Slice()
	tail := func(s []uint8) []uint8 {
		runtime.Get(q, s[n-3:])
		return s[n-3:]
	}

	parallel.Fill(q, s, 3)
	copy(s[n-3:], []uint8{9, 1, 5})
	runtime.Put(q, s[n-3:])
	keep[n-2], keep[n-1] = true, true
	runtime.Put(q, keep[n-2:])
	got, counts, kept, threes := make([]uint8, 5), make([]int64, 2), make([]int, 1), uint8(3*(n-3))
	parallel.Sum(q, &got[0], s)
	parallel.Min(q, &got[1], s)
	parallel.TopK(q, got[2:], s)
	parallel.Histogram(q, counts, s, 0, 9)
	parallel.Scan(q, other, s)
	scanned := tail(other)
	parallel.Compact(q, other, &kept[0], s, keep)
	runtime.Get(q, other[:2])
	r.wait()
	expect(r, "Sum, Min and TopK", n, got, []uint8{threes + 15, 1, 9, 5, 3}, equal)
	expect(r, "Histogram", n, counts, []int64{int64(n - 2), 2}, equal)
	expect(r, "Scan", n, scanned, []uint8{threes + 9, threes + 10, threes + 15}, equal)
	expect(r, "Compact", n, other[:kept[0]], []uint8{1, 5}, equal)

	parallel.Sort(q, s)
	sorted := tail(s)
	runtime.Get(q, s[:2])
	r.wait()
	expect(r, "Sort", n, slices.Concat(s[:2], sorted), []uint8{1, 3, 3, 5, 9}, equal)
	if err := runtime.Release(a, b, flags); err != nil {
		t.Error(err)
	}
}
