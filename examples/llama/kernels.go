package main

import "github.com/gokernel/gokernel/kernel"

//go:generate go tool gokernel generate

// Weights are a vector, or a matrix with a row for each output. All that is computed from them is float32.
type weights = []kernel.BFloat16

func row[T any](all []T, i, length int) []T { return all[i*length:][:length] }

// dot multiplies x by one row of a matrix.
func dot(x []float32, matrix weights, i int) (sum float32) {
	w := row(matrix, i, len(x))
	for k, v := range x {
		sum += v * w[k].Float32()
	}
	return sum
}

// A norm divides a vector by its root mean square, and multiplies each element by a gain.
type norm struct {
	gain    weights
	epsilon float32
}

func (n norm) scale(squares float32) float32 {
	return kernel.Rsqrt(squares/float32(len(n.gain)) + n.epsilon)
}

// dots multiplies the normalised x by two rows. Each item finding the norm for itself costs less than a launch.
func (n norm) dots(x []float32, a, b weights) (first, second float32) {
	var squares float32
	for k, v := range x {
		squares += v * v
		v *= n.gain[k].Float32()
		first += v * a[k].Float32()
		second += v * b[k].Float32()
	}
	return first * n.scale(squares), second * n.scale(squares)
}

// heads is the shape of attention. Each group of adjacent query heads shares a head of keys and one of values.
type heads struct{ queries, keys, size int }

func (h heads) shared(query int) int { return query / (h.queries / h.keys) }

// A cache has one layer's keys, in a row for each position, and its values, in a column for each. So the loops that
// read them go along rows.
type cache struct {
	keys, values []float32
	room         int // for positions
}

type rotation struct{ cos, sin float32 }

func (r rotation) apply(x, y float32) (float32, float32) { return x*r.cos - y*r.sin, y*r.cos + x*r.sin }

// embed has an item for each element of x.
//
//gokernel:kernel
func embed(it kernel.Item, x []float32, embeddings weights, token *int) {
	x[it.X()] = row(embeddings, *token, len(x))[it.X()].Float32()
}

// project makes one position's queries, keys and values, whose matrices are stacked in that order. Y is the head.
// X is a pair of its elements, one from each half, which the position rotates in a query or a key.
//
//gokernel:kernel fastmath
func project(it kernel.Item, h heads, queries []float32, c cache, position int, x []float32, n norm, matrix weights, rotations []rotation) {
	at, half := it.Y()*h.size+it.X(), len(rotations)
	a, b := n.dots(x, row(matrix, at, len(x)), row(matrix, at+half, len(x)))
	switch head, r := it.Y(), rotations[it.X()]; {
	case head < h.queries:
		queries[at], queries[at+half] = r.apply(a, b)
	case head < h.queries+h.keys:
		at = (position*h.keys+head-h.queries)*h.size + it.X()
		c.keys[at], c.keys[at+half] = r.apply(a, b)
	default:
		at = (head-h.queries-h.keys)*h.size + it.X()
		c.values[at*c.room+position], c.values[(at+half)*c.room+position] = a, b
	}
}

// score compares the query of head Y with the key at position X.
//
//gokernel:kernel fastmath
func score(it kernel.Item, h heads, scores, queries []float32, c cache) {
	key := row(c.keys, it.X()*h.keys+h.shared(it.Y()), h.size)
	var sum float32
	for i, v := range row(queries, it.Y(), h.size) {
		sum += v * key[i]
	}
	scores[it.Y()*it.Size().X+it.X()] = sum * kernel.Rsqrt(float32(h.size))
}

// attend averages element X of head Y's values, weighted by the softmax of its scores.
//
//gokernel:kernel fastmath
func attend(it kernel.Item, h heads, out, scores []float32, c cache, positions int) {
	own, values := row(scores, it.Y(), positions), row(c.values, h.shared(it.Y())*h.size+it.X(), c.room)
	most := own[0]
	for _, s := range own {
		most = max(most, s)
	}
	var sum, total float32
	for position, s := range own {
		weight := kernel.Exp(s - most)
		sum += weight * values[position]
		total += weight
	}
	out[it.Y()*h.size+it.X()] = sum / total
}

// expand is the first half of the feed-forward network, with an item for each of its units.
//
//gokernel:kernel fastmath
func expand(it kernel.Item, out, x []float32, n norm, gate, up weights) {
	g, u := n.dots(x, row(gate, it.X(), len(x)), row(up, it.X(), len(x)))
	out[it.X()] = g / (1 + kernel.Exp(-g)) * u
}

// addProduct has an item for each row of the matrix.
//
//gokernel:kernel fastmath
func addProduct(it kernel.Item, out, x []float32, matrix weights) {
	out[it.X()] += dot(x, matrix, it.X())
}

// normalise has an item for each row.
//
//gokernel:kernel fastmath
func normalise(it kernel.Item, out, rows []float32, n norm) {
	x, y := row(rows, it.X(), len(n.gain)), row(out, it.X(), len(n.gain))
	var squares float32
	for _, v := range x {
		squares += v * v
	}
	scale := n.scale(squares)
	for i, v := range x {
		y[i] = v * scale * n.gain[i].Float32()
	}
}

// product has an item for each row of the matrix.
//
//gokernel:kernel fastmath
func product(it kernel.Item, out, x []float32, matrix weights) {
	out[it.X()] = dot(x, matrix, it.X())
}

// choose has an item for each row of logits, and finds its first largest.
//
//gokernel:kernel
func choose(it kernel.Item, tokens []int, logits []float32, vocabulary int) {
	own := row(logits, it.X(), vocabulary)
	best, token := own[0], 0
	for i, v := range own {
		if v > best {
			best, token = v, i
		}
	}
	tokens[it.X()] = token
}
