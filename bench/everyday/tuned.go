package main

import (
	"math"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// The compiler's schedules were developed against these thirteen workloads.

func innerProduct(x, y []float32) float32 {
	var total float32
	for i := range x {
		total += x[i] * y[i]
	}
	return total
}

//gokernel:kernel
func search(it kernel.Item, scores, embeddings, query []float32) {
	start := it.X() * len(query)
	scores[it.X()] = innerProduct(embeddings[start:start+len(query)], query)
}

//gokernel:kernel fastmath
func matVec(it kernel.Item, out, weights, in []float32) {
	var total float32
	for j, x := range in {
		total += weights[it.X()*len(in)+j] * x
	}
	out[it.X()] = total
}

//gokernel:kernel
func softmax(it kernel.Item, probabilities, logits []float32, classes int) {
	x := logits[it.X()*classes:][:classes]
	p := probabilities[it.X()*classes:][:classes]
	largest := x[0]
	for j := range classes {
		largest = max(largest, x[j])
	}
	var total float32
	for j := range classes {
		e := kernel.Exp(x[j] - largest)
		p[j] = e
		total += e
	}
	for j := range classes {
		p[j] /= total
	}
}

//gokernel:kernel fastmath
func layerNorm(it kernel.Item, out, in, weights []float32) {
	n := len(weights)
	start := it.X() * n
	x := in[start : start+n]
	var total float32
	for _, v := range x {
		total += v
	}
	mean := total / float32(n)
	var squares float32
	for _, v := range x {
		d := v - mean
		squares += d * d
	}
	deviation := kernel.Sqrt(squares/float32(n) + 1e-5)
	for j, w := range weights {
		out[start+j] = w * (x[j] - mean) / deviation
	}
}

//gokernel:kernel
func linear(it kernel.Item, out, in, weights []float32, n int) {
	sample, unit := it.Y(), it.X()
	out[sample*n+unit] = innerProduct(in[sample*n:sample*n+n], weights[unit*n:unit*n+n])
}

//gokernel:kernel fastmath
func product(it kernel.Item, c, a, b []float32, n int) {
	i, j := it.Y(), it.X()
	var total float32
	for k := 0; k < n; k++ {
		total += a[i*n+k] * b[k*n+j]
	}
	c[i*n+j] = total
}

//gokernel:kernel fastmath
func columnSums(it kernel.Item, totals, table []float32, rows int) {
	var total float32
	for i := range rows {
		total += table[i*len(totals)+it.X()]
	}
	totals[it.X()] = total
}

//gokernel:kernel
func histogram(it kernel.Item, counts *[256]uint32, text []byte) {
	b := text[it.X()]
	atomic.AddUint32(&counts[b], 1)
}

//gokernel:kernel
func filteredTotal(it kernel.Item, total *int64, amounts []int32, threshold int32) {
	amount := amounts[it.X()]
	if amount < threshold {
		return
	}
	atomic.AddInt64(total, int64(amount))
}

type vector struct{ x, y, z float32 }

func (v vector) plus(w vector) vector   { return vector{v.x + w.x, v.y + w.y, v.z + w.z} }
func (v vector) times(s float32) vector { return vector{v.x * s, v.y * s, v.z * s} }
func (v vector) dot(w vector) float32   { return v.x*w.x + v.y*w.y + v.z*w.z }

type body struct {
	position, velocity vector
	weight             float32
}

//gokernel:kernel
func move(it kernel.Item, bodies []body, dt float32) {
	b := bodies[it.X()]
	b.velocity.y -= b.weight * dt
	b.position = b.position.plus(b.velocity.times(dt))
	bodies[it.X()] = b
}

//gokernel:kernel
func heat(it kernel.Item, after, before []float32, side int) {
	x, y, z := it.X(), it.Y(), it.Z()
	plane := side * side
	at := z*plane + y*side + x
	t := before[at]
	if 0 < x && x < side-1 && 0 < y && y < side-1 && 0 < z && z < side-1 {
		around := before[at-1] + before[at+1] + before[at-side] + before[at+side] + before[at-plane] + before[at+plane]
		t += (around - 6*t) * 0.1
	}
	after[at] = t
}

func squaredDistance(p, q []float32) float32 {
	var total float32
	for i := range p {
		d := p[i] - q[i]
		total += d * d
	}
	return total
}

//gokernel:kernel fastmath
func nearest(it kernel.Item, distances, points, centres []float32, count, dimensions int) {
	point := points[it.X()*dimensions:][:dimensions]
	closest := float32(math.Inf(1))
	for c := range count {
		if d := squaredDistance(point, centres[c*dimensions:][:dimensions]); d < closest {
			closest = d
		}
	}
	distances[it.X()] = closest
}

func fnv1a(data []byte) uint32 {
	hash := uint32(0x811c9dc5)
	for _, b := range data {
		hash ^= uint32(b)
		hash *= 0x01000193
	}
	return hash
}

//gokernel:kernel
func hashRows(it kernel.Item, hashes []uint32, records []byte, size int) {
	start := it.X() * size
	hashes[it.X()] = fnv1a(records[start : start+size])
}
