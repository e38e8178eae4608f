package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gokernel/gokernel/bench/kernels"
	"github.com/gokernel/gokernel/parallel"
)

var primitives = []benchmark{{"sum", apart, sum}, {"scan", apart, scan}, {"sort", apart, sort}}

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
	n := r.size(1<<28, 1)
	dst, src, want := keep(r, floats(n)), keep(r, floats(n)), 0.0
	ours := r.onDevice(func() { parallel.Scan(r.q, dst, src) })
	ours()
	for i, got := range fetch(r, dst) {
		want += float64(src[i])
		r.require(near(got, want), "the scan is wrong")
	}
	r.report(row{ours: r.medians(r.runs, ours)[0], variant: r.variant, against: "torch.cumsum", peer: &peer{name: "torch_cumsum", size: n}})
}

func sort(r *rig) {
	n := r.size(1<<26, 1)
	keys, src := keep(r, make([]uint32, n)), keep(r, random(n, (*rand.Rand).Uint32))
	sorting := r.onDevice(func() { parallel.Sort(r.q, keys) })
	shuffle := r.onDevice(func() { parallel.Copy(r.q, keys, src) })
	shuffle()
	sorting()
	r.require(slices.IsSorted(fetch(r, keys)) && fingerprint(keys) == fingerprint(src), "the sort is wrong")
	ours := r.medians(r.runs, shuffle, sorting)[1]
	r.report(row{ours: ours, variant: r.variant, against: "CuPy's sort", peer: &peer{name: "cupy_sort", size: n}})
}

// fingerprint depends on the elements of s, but not on their order.
func fingerprint(s []uint32) (total uint64) {
	for _, x := range s {
		total += rand.NewPCG(uint64(x), 1).Uint64()
	}
	return total
}
