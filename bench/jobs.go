package main

import (
	"math"
	"slices"

	"github.com/gokernel/gokernel/bench/kernels"
	"github.com/gokernel/gokernel/parallel"
	"github.com/gokernel/gokernel/runtime"
)

// Whole jobs are timed by the wall clock, with their data on the device. Their peers get the same input, and must
// give the same answer.
var jobs = []benchmark{{"gradient", apart, gradient}, {"kmeans", apart, kmeans}}

// scrambled is the number in [0, 1) that peers.py also gives for i.
func scrambled(i int) float32 {
	x := uint32(i) * 2654435761
	x = (x ^ x>>15) * 2246822519
	return float32((x^x>>13)>>8) / (1 << 24)
}

// laplacian returns the five-point Laplacian of a square, with 0.01 added to its diagonal.
func laplacian(side int) kernels.Sparse {
	m := kernels.Sparse{Starts: []int32{0}}
	for i := range side * side {
		entry := func(exists bool, column int, value float32) {
			if exists {
				m.Columns, m.Values = append(m.Columns, int32(column)), append(m.Values, value)
			}
		}
		entry(i >= side, i-side, -1)
		entry(i%side > 0, i-1, -1)
		entry(true, i, 4.01)
		entry(i%side < side-1, i+1, -1)
		entry(i+side < side*side, i+side, -1)
		m.Starts = append(m.Starts, int32(len(m.Values)))
	}
	return m
}

// gradient solves m x = b by conjugate gradients, and tests for convergence on the host at each iteration.
func gradient(r *rig) {
	side := r.size(1000, 2)
	n, m := side*side, laplacian(side)
	vector := func() []float32 { return keep(r, make([]float32, n)) }
	x, residual, p, mp, b := vector(), vector(), vector(), vector(), make([]float32, n)
	for i := range b {
		b[i] = scrambled(i)
	}
	keep(r, b)
	keep(r, m.Starts)
	keep(r, m.Columns)
	keep(r, m.Values)
	dots, grid := keep(r, make([]float32, 2)), runtime.Range(n)
	rr, pmp := &dots[0], &dots[1]
	norm := func() float32 {
		parallel.Dot(r.q, rr, residual, residual)
		return fetch(r, dots[:1])[0]
	}
	solve := func() {
		parallel.Fill(r.q, x, 0)
		parallel.Copy(r.q, residual, b)
		parallel.Copy(r.q, p, b)
		last := norm()
		for goal, i := last*1e-10, 0; last > goal && i < 1000 && r.err == nil; i++ {
			kernels.LaunchSparseProduct(r.q, grid, mp, m, p)
			parallel.Dot(r.q, pmp, p, mp)
			kernels.LaunchAdvance(r.q, grid, x, residual, p, mp, rr, pmp)
			next := norm()
			kernels.LaunchTurn(r.q, grid, p, residual, next/last)
			last = next
		}
		r.wait()
	}

	solve()
	fetch(r, x)
	answer := 0.0
	for i, want := range b {
		for j := m.Starts[i]; j < m.Starts[i+1]; j++ {
			want -= m.Values[j] * x[m.Columns[j]]
		}
		r.require(math.Abs(float64(want)) < 0.01, "the solution is wrong")
		answer += float64(x[i])
	}
	ours := r.medians(r.runs, byTheClock(solve))[0]
	r.report(row{ours: ours, against: "CuPy, fused", peer: &peer{name: "cupy_gradient", size: side, answer: answer}})
}

// kmeans makes one step from the first 64 points, and brings the new centres to the host.
func kmeans(r *rig) {
	const clusters, group = kernels.Clusters, 256
	points := make([]kernels.Point, r.size(50_000_000, 1))
	for i := range points {
		for d := range points[i] {
			points[i][d] = scrambled(8*i + d)
		}
	}
	keep(r, points)
	centres, next := keep(r, slices.Clone(points[:clusters])), keep(r, make([]kernels.Point, clusters))
	sums, counts := keep(r, make([]kernels.Point, clusters)), keep(r, make([]int32, clusters))
	grid := runtime.Range(group * min(len(points)/group+1, 4096)).Group(group)
	assign := func() { kernels.LaunchAssign(r.q, grid, sums, counts, points, centres) }
	recentre := func() {
		kernels.LaunchRecentre(r.q, runtime.Range(clusters), next, sums, counts)
		fetch(r, next)
	}

	assign()
	assigned, answer := 0, 0.0
	for _, count := range fetch(r, counts) {
		assigned += int(count)
	}
	r.require(assigned == len(points), "not every point was assigned once")
	recentre()
	for c, centre := range next {
		for d, x := range centre {
			answer += math.Abs(float64(x - centres[c][d]))
		}
	}
	ours := r.medians(r.runs, byTheClock(func() { assign(); recentre() }))[0]
	r.report(row{ours: ours, against: "Numba", peer: &peer{name: "numba_kmeans", size: len(points), answer: answer}})
	r.report(row{ours: ours, against: "CUDA C, through CuPy", peer: &peer{name: "cupy_kmeans", size: len(points), answer: answer}})
}
