// Package brute finds the true result of an operation on two intervals, by trying every pair of 8-bit operands.
package brute

import "github.com/gokernel/gokernel/internal/format/guard"

// A Window is 256 integers in rising order, which stand for the 8-bit ones.
type Window [256]int64

// Around returns the integers from n-128 to n+127.
func Around(n int64) (w Window) {
	for i := range w {
		w[i] = n + int64(i-128)
	}
	return w
}

// Scaled returns the 8-bit integers as the top bytes of int64s.
func Scaled() (w Window) {
	for i := range w {
		w[i] = int64(i-128) << 56
	}
	return w
}

// Ends returns the 64 integers at each end of r, and the 128 in its middle. For an 8-bit type that is all of them.
func Ends(r guard.Interval) Window {
	w := Around(r.Lo>>1 + r.Hi>>1 + 1)
	for i := range 64 {
		w[i], w[255-i] = r.Lo+int64(i), r.Hi-int64(i)
	}
	return w
}

// None is the result for operands that cannot occur together.
var None = guard.Interval{Lo: 1, Hi: 0}

// hull is a union that does not depend on the code under test.
func hull(a, b guard.Interval) guard.Interval {
	switch {
	case a.Lo > a.Hi:
		return b
	case b.Lo > b.Hi:
		return a
	}
	return guard.Interval{Lo: min(a.Lo, b.Lo), Hi: max(a.Hi, b.Hi)}
}

// Pairs calls check with every two intervals that start and end at an edge, and the least interval that holds op's
// results for all the numbers in them. Edges are places in a window, in rising order from 0 to 255.
func Pairs(xs, ys *Window, edges []int, op func(x, y int64) guard.Interval, check func(a, b, want guard.Interval)) {
	// Piece 2i is edge i, and piece 2i+1 is the numbers between it and the next.
	var piece [256]int
	for i, e := range edges {
		for j := e; j < len(piece); j++ {
			piece[j] = 2*i + min(j-e, 1)
		}
	}
	row := func() []guard.Interval {
		r := make([]guard.Interval, 2*len(edges))
		for i := range r {
			r[i] = None
		}
		return r
	}
	table := make([][]guard.Interval, 2*len(edges))
	for i := range table {
		table[i] = row()
	}
	for i, x := range xs {
		for j, y := range ys {
			cell := &table[piece[i]][piece[j]]
			*cell = hull(*cell, op(x, y))
		}
	}
	for lo := range edges {
		columns := row()
		for p := 2 * lo; p < len(table); p++ {
			for q, r := range table[p] {
				columns[q] = hull(columns[q], r)
			}
			if p%2 == 0 {
				a := guard.Interval{Lo: xs[edges[lo]], Hi: xs[edges[p/2]]}
				runs(ys, edges, columns, func(b, want guard.Interval) { check(a, b, want) })
			}
		}
	}
}

// runs visits each interval from one edge to another, with the hull of its pieces.
func runs(w *Window, edges []int, pieces []guard.Interval, visit func(r, want guard.Interval)) {
	for lo := range edges {
		want := None
		for p := 2 * lo; p < len(pieces); p++ {
			if want = hull(want, pieces[p]); p%2 == 0 {
				visit(guard.Interval{Lo: w[edges[lo]], Hi: w[edges[p/2]]}, want)
			}
		}
	}
}
