package main

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// These twelve spell the same kinds of work in other ways. The schedules were developed against them too.

// A matrix is stored row by row.
type matrix[T any] struct {
	data       []T
	rows, cols int
}

func (m matrix[T]) At(i, j int) T     { return m.data[i*m.cols+j] }
func (m matrix[T]) Set(i, j int, v T) { m.data[i*m.cols+j] = v }
func (m matrix[T]) Row(i int) []T     { return m.data[i*m.cols : (i+1)*m.cols] }

// drawdown finds each asset's largest fall from an earlier peak.
//
//gokernel:kernel
func drawdown(it kernel.Item, falls []float32, prices matrix[float32]) {
	var peak, worst float32
	for _, price := range prices.Row(it.X()) {
		if price > peak {
			peak = price
		}
		worst = max(worst, peak-price)
	}
	falls[it.X()] = worst
}

// lowPass runs a one-pole filter along each clip of sound.
//
//gokernel:kernel
func lowPass(it kernel.Item, out, clips matrix[float32], alpha float32) {
	clip := it.X()
	var level float32
	for t := 0; t < clips.cols; t++ {
		level += alpha * (clips.At(clip, t) - level)
		out.Set(clip, t, level)
	}
}

// countKmers counts each run of k bases, which are numbered from 0 to 3.
//
//gokernel:kernel
func countKmers(it kernel.Item, counts []uint32, genome []byte, k int) {
	code := 0
	for _, base := range genome[it.X() : it.X()+k] {
		code = code<<2 | int(base)
	}
	atomic.AddUint32(&counts[code], 1)
}

type sale struct {
	store, day      int32
	quantity, cents int32
}

// revenue is SELECT SUM(quantity * cents) WHERE day >= since GROUP BY store.
//
//gokernel:kernel
func revenue(it kernel.Item, byStore []int64, sales []sale, since int32) {
	if s := sales[it.X()]; s.day >= since {
		atomic.AddInt64(&byStore[s.store], int64(s.quantity)*int64(s.cents))
	}
}

// nextToken picks the likeliest word of a large vocabulary, for each of a few texts.
//
//gokernel:kernel
func nextToken(it kernel.Item, tokens []int32, logits matrix[float32]) {
	scores := logits.Row(it.X())
	best, top := 0, scores[0]
	for token, score := range scores {
		if score > top {
			best, top = token, score
		}
	}
	tokens[it.X()] = int32(best)
}

// covariance takes a row for each sample, and a column for each variable, whose mean has been subtracted.
//
//gokernel:kernel fastmath
func covariance(it kernel.Item, out, samples matrix[float32]) {
	a, b := it.Y(), it.X()
	var sum float32
	for s := range samples.rows {
		sum += samples.At(s, a) * samples.At(s, b)
	}
	out.Set(a, b, sum/float32(samples.rows-1))
}

// shortcuts finds the shortest way between each pair of a graph's nodes, with one stop at most.
//
//gokernel:kernel
func shortcuts(it kernel.Item, next, distance matrix[int32]) {
	from, to := it.Y(), it.X()
	best := distance.At(from, to)
	for via, first := range distance.Row(from) {
		best = min(best, first+distance.At(via, to))
	}
	next.Set(from, to, best)
}

// edges is Sobel's operator. It leaves the border alone.
//
//gokernel:kernel
func edges(it kernel.Item, strength []float32, image matrix[float32]) {
	y, x := it.X()/image.cols, it.X()%image.cols
	if x < 1 || y < 1 || x >= image.cols-1 || y >= image.rows-1 {
		return
	}
	p := func(dx, dy int) float32 { return image.At(y+dy, x+dx) }
	across := p(1, -1) + 2*p(1, 0) + p(1, 1) - p(-1, -1) - 2*p(-1, 0) - p(-1, 1)
	down := p(-1, 1) + 2*p(0, 1) + p(1, 1) - p(-1, -1) - 2*p(0, -1) - p(1, -1)
	strength[it.X()] = kernel.Abs(across) + kernel.Abs(down)
}

// A day has a temperature for each half hour.
type day [48]float32

//gokernel:foreach
func dailyHigh(d day) float32 { return slices.Max(d[:]) }

// tanimoto compares each molecule's fingerprint with the query's.
//
//gokernel:kernel
func tanimoto(it kernel.Item, similarity []float32, fingerprints matrix[uint64], query []uint64) {
	both, either := 0, 0
	for i, word := range fingerprints.Row(it.X()) {
		both += bits.OnesCount64(word & query[i])
		either += bits.OnesCount64(word | query[i])
	}
	similarity[it.X()] = float32(both) / float32(either)
}

type interval struct{ low, high float32 }

// sensorRanges finds the extremes of each channel of a long recording, whose channels are interleaved.
//
//gokernel:kernel
func sensorRanges(it kernel.Item, ranges []interval, readings []float32) {
	channel, channels := it.X(), len(ranges)
	r := interval{readings[channel], readings[channel]}
	for i := channel + channels; i < len(readings); i += channels {
		r.low = min(r.low, readings[i])
		r.high = max(r.high, readings[i])
	}
	ranges[channel] = r
}

type vertex struct {
	position, normal vector
	texture          [2]float32
}

type pose struct {
	rotation [3]vector
	offset   vector
}

func (p pose) rotate(v vector) vector {
	return vector{p.rotation[0].dot(v), p.rotation[1].dot(v), p.rotation[2].dot(v)}
}

// placeMesh takes a model's vertices into the world.
//
//gokernel:kernel
func placeMesh(it kernel.Item, world, model []vertex, p pose) {
	v := &model[it.X()]
	world[it.X()] = vertex{p.rotate(v.position).plus(p.offset), p.rotate(v.normal), v.texture}
}
