package main

import (
	"math/rand/v2"
	"slices"

	"github.com/gokernel/gokernel/bench/kernels/keyed"
	"github.com/gokernel/gokernel/parallel"
	"github.com/gokernel/gokernel/runtime"
)

// beside reports the time of a call beside a peer's. Prepare, which is not timed, comes before each run.
func (r *rig) beside(against, name string, n int, prepare, call func(), right func() bool) {
	before, ours := r.onDevice(prepare), r.onDevice(call)
	before()
	ours()
	r.require(r.err == nil && right(), "the result is wrong")
	r.report(row{ours: r.medians(r.runs, before, ours)[1], variant: r.variant, against: against, peer: &peer{name: name, size: n}})
}

func nothing() {}

func keysBelow(kinds, n int) []int32 {
	return random(n, func(r *rand.Rand) int32 { return int32(r.IntN(kinds)) })
}

func sortPairs(r *rig) {
	n := r.size(1<<26, 1)
	src, keys, values := keep(r, keysBelow(1<<31-1, n)), keep(r, make([]int32, n)), keep(r, make([]int32, n))
	r.beside("torch.sort", "torch_sort", n,
		func() { parallel.Copy(r.q, keys, src); parallel.Copy(r.q, values, src) },
		func() { parallel.SortPairs(r.q, keys, values) },
		func() bool {
			return slices.IsSorted(fetch(r, keys)) && slices.Equal(fetch(r, values), keys) && fingerprint(keys) == fingerprint(src)
		})
}

func sortFunc(r *rig) {
	n := r.size(1<<26, 1)
	src, points := keep(r, floats(2*n)), keep(r, make([]keyed.Point, n))
	r.beside("CuPy's sort of complex64", "cupy_sort_complex", n,
		func() { parallel.Copy(r.q, words[float32](points), src) },
		func() { keyed.LaunchCompare(r.q, points) },
		func() bool {
			return slices.IsSortedFunc(fetch(r, points), keyed.Compare) && fingerprint(points) == fingerprint(src)
		})
}

// byKey returns the keys that occur, in order, and the sums of their values.
func byKey(kinds int, keys []int32, values []float32) (distinct []int32, sums []float64) {
	all, seen := make([]float64, kinds), make([]bool, kinds)
	for i, key := range keys {
		all[key], seen[key] = all[key]+float64(values[i]), true
	}
	for key, sum := range all {
		if seen[key] {
			distinct, sums = append(distinct, int32(key)), append(sums, sum)
		}
	}
	return distinct, sums
}

func distinct(r *rig) {
	n := r.size(1<<26, 1)
	src, dst, count := keep(r, keysBelow(n/64, n)), keep(r, make([]int32, n)), new(int)
	want, _ := byKey(n/64, src, make([]float32, n))
	r.beside("unique", "either_unique", n, nothing,
		func() { parallel.Distinct(r.q, dst, count, src) },
		func() bool { return slices.Equal(fetch(r, dst[:*count]), want) })
}

func sumByKey(r *rig) {
	n := r.size(1<<26, 1)
	keys, values, count := keep(r, keysBelow(n/64, n)), keep(r, floats(n)), new(int)
	gotKeys, gotSums := keep(r, make([]int32, n)), keep(r, make([]float32, n))
	wantKeys, wantSums := byKey(n/64, keys, values)
	r.beside("torch.unique and index_add", "torch_sum_by_key", n, nothing,
		func() { parallel.SumByKey(r.q, gotKeys, gotSums, count, keys, values) },
		func() bool {
			return slices.Equal(fetch(r, gotKeys[:*count]), wantKeys) && slices.EqualFunc(fetch(r, gotSums[:*count]), wantSums, near)
		})
}

func segments(r *rig) {
	n := r.size(1<<26, 1)
	src := keep(r, floats(n))
	of := func(mean int, against, name string) {
		offsets := random(n/mean+1, func(r *rand.Rand) int { return r.IntN(n) })
		slices.Sort(offsets)
		dst, want := keep(r, make([]float32, n/mean)), make([]float64, n/mean)
		for i := range want {
			for _, x := range src[offsets[i]:offsets[i+1]] {
				want[i] += float64(x)
			}
		}
		keep(r, offsets)
		r.beside(against, name, n, nothing,
			func() { parallel.SumSegments(r.q, dst, src, offsets) },
			func() bool { return slices.EqualFunc(fetch(r, dst), want, near) })
	}
	of(16, "segment_reduce or reduceat, of about 16", "either_short_segments")
	of(1024, "segment_reduce or reduceat, of about 1,024", "either_long_segments")
}

func offsets(r *rig) {
	n := r.size(1<<26, 1)
	text, want := keep(r, random(n, func(r *rand.Rand) byte { return byte(r.IntN(64)) })), []int{}
	for i, b := range text {
		if b == '\n' {
			want = append(want, i)
		}
	}
	dst, count := keep(r, make([]int, len(want))), new(int)
	r.beside("torch.nonzero", "torch_nonzero", n, nothing,
		func() { parallel.Offsets(r.q, dst, count, text, '\n') },
		func() bool { return *count == len(want) && slices.Equal(fetch(r, dst), want) })
}

func atomicMax(r *rig) {
	const kinds = 1024
	n := r.size(1<<26, 1)
	values, bins, most, want := keep(r, floats(n)), keep(r, keysBelow(kinds, n)), keep(r, make([]float32, kinds)), make([]float32, kinds)
	for i, bin := range bins {
		want[bin] = max(want[bin], values[i])
	}
	reset := func() { parallel.Fill(r.q, most, 0) }
	r.beside("torch.amax", "torch_amax", n, reset,
		func() { keyed.LaunchGreatest(r.q, runtime.Range(n), &most[0], values) },
		func() bool { return fetch(r, most)[0] == slices.Max(want) })
	r.beside("scatter_reduce or maximum.at", "either_scatter_max", n, reset,
		func() { keyed.LaunchGreatestByBin(r.q, runtime.Range(n), most, bins, values) },
		func() bool { return slices.Equal(fetch(r, most), want) })
}
