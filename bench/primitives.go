package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gokernel/gokernel/bench/kernels"
	"github.com/gokernel/gokernel/parallel"
)

var primitives = []benchmark{
	{"sum", apart, sum}, {"scan", apart, scan}, {"sort", apart, sort}, {"sortpairs", apart, sortPairs}, {"sortfunc", apart, sortFunc},
	{"distinct", apart, distinct}, {"sumbykey", apart, sumByKey}, {"segments", apart, segments}, {"offsets", apart, offsets},
	{"atomicmax", apart, atomicMax},
}

func near(got float32, want float64) bool { return math.Abs(float64(got)-want) <= 1e-4*want }

func sum(r *rig) {
	src, out, want := keep(r, floats(r.size(1<<28, 1))), keep(r, make([]float32, 2)), 0.0
	for _, x := range src {
		want += float64(x)
	}
	ours := r.onDevice(func() { parallel.Sum(r.q, &out[0], src) })
	users := r.onDevice(func() { kernels.LaunchPlus(r.q, &out[1], src, 0) })
	ours()
	users()
	fetch(r, out)
	r.require(near(out[0], want) && near(out[1], want), "a sum is wrong")
	times := r.medians(r.runs, ours, users)
	r.report(row{ours: times[0], variant: r.variant, against: "torch.sum", peer: &peer{name: "torch_sum", size: len(src)}})
	r.report(row{ours: times[1], variant: r.variant, against: "parallel.Sum, for a reduce directive", theirs: times[0]})
}

func scan(r *rig) {
	scanOf(r, r.size(1<<28, 1))
	scanOf(r, r.size(1<<26, 1))
}

func scanOf(r *rig, n int) {
	dst, src, want := keep(r, floats(n)), keep(r, floats(n)), 0.0
	ours := r.onDevice(func() { parallel.Scan(r.q, dst, src) })
	ours()
	for i, got := range fetch(r, dst) {
		want += float64(src[i])
		r.require(near(got, want), "the scan is wrong")
	}
	r.report(row{ours: r.medians(r.runs, ours)[0], variant: r.variant, against: fmt.Sprint("torch.cumsum of ", n), peer: &peer{name: "torch_cumsum", size: n}})
}

func sort(r *rig) {
	n := r.size(1<<26, 1)
	sortOf(r, "uint32", random(n, (*rand.Rand).Uint32))
	sortOf(r, "float32", floats(n))
	sortOf(r, "int64", random(n, (*rand.Rand).Int64))
}

func sortOf[T parallel.Number](r *rig, name string, src []T) {
	keys := keep(r, make([]T, len(keep(r, src))))
	r.beside("CuPy's sort of "+name, "cupy_sort_"+name, len(src),
		func() { parallel.Copy(r.q, keys, src) },
		func() { parallel.Sort(r.q, keys) },
		func() bool { return slices.IsSorted(fetch(r, keys)) && fingerprint(keys) == fingerprint(src) })
}

// fingerprint depends on the words of s, but not on their order.
func fingerprint[T any](s []T) (total uint64) {
	for _, x := range words[uint32](s) {
		total += rand.NewPCG(uint64(x), 1).Uint64()
	}
	return total
}
