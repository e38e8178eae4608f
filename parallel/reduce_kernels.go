package parallel

import (
	"github.com/gokernel/gokernel/internal/collective/algo"
	"github.com/gokernel/gokernel/kernel"
)

// alone reports whether the item is its whole group, as on a CPU. It then walks its span in a plain loop.
func alone(it kernel.Item) bool { return it.GroupSize().X == 1 }

// part returns the group's span of s.
func part[T any](it kernel.Item, s []T, span int) []T { return piece(s, it.Group().X*span, span) }

// piece returns n elements from start, or as many as there are.
func piece[T any](s []T, start, n int) []T {
	if s = rest(s, start); uint(n) <= uint(len(s)) {
		return s[:n]
	}
	return s
}

func rest[T any](s []T, start int) []T { return s[min(uint(start), uint(len(s))):] }

// finish combines the items' totals. Kernels whose operator is commutative deal their span's elements out to the items
// in turn, and then need only this.
func finish[T Number](it kernel.Item, total T, op func(a, b T) T) (result T, first bool) {
	l, items := it.Local().X, it.GroupSize().X
	totals := kernel.LocalSlice[T](it, items)
	for step := 1; step < items; step *= 2 {
		place := l & (2*step - 1)
		if place == step { // an item hands over once, so one barrier a round is enough
			totals[l] = total
		}
		it.Barrier()
		if place == 0 && l+step < items {
			total = op(total, load(totals, l+step))
		}
	}
	return total, l == 0
}

func add[T Number](a, b T) T      { return a + b }
func multiply[T Number](a, b T) T { return a * b }

// A longSum also adds up what rounding loses, so that its error does not grow with the number of terms. The method is
// Knuth's two-sum.
type longSum[T operand] struct{ sum, lost T }

func (s longSum[T]) plus(x T) longSum[T] {
	sum := s.sum + x
	taken := sum - s.sum
	return longSum[T]{sum, s.lost + ((s.sum - (sum - taken)) + (x - taken))}
}

func (s longSum[T]) value() T {
	if s.lost <= 0 || s.lost > 0 { // beside an infinity it is NaN
		return s.sum + s.lost
	}
	return s.sum
}

// sumOfFour is one load on a GPU.
func sumOfFour[T operand](s []T, i int) T {
	four := s[4*i : 4*i+4]
	return (four[0] + four[1]) + (four[2] + four[3])
}

//gokernel:kernel types=uint8,uint16,uint32,uint64,float32,float64
func sums[T operand](it kernel.Item, dst, src []T, span int) {
	var total longSum[T]
	g, items := it.Group().X, it.GroupSize().X
	i, end := g*(span/4)+it.Local().X, min((g+1)*(span/4), len(src)/4)
	for ; i < end-3*items; i += 4 * items { // several loads at a time hide the memory's latency
		total = total.plus((sumOfFour(src, i) + sumOfFour(src, i+items)) + (sumOfFour(src, i+2*items) + sumOfFour(src, i+3*items)))
	}
	for ; i < end; i += items {
		total = total.plus(sumOfFour(src, i))
	}
	if it.X() == it.Size().X-1 {
		for i := len(src) / 4 * 4; i < len(src); i++ {
			total = total.plus(src[i])
		}
	}
	if total, first := finish(it, total.value(), add[T]); first {
		dst[g] = total
	}
}

// sumsAlone is sums for groups of one item. It adds in eight lanes, which a CPU does at once.
//
//gokernel:kernel types=uint8,uint16,uint32,uint64,float32,float64
func sumsAlone[T operand](it kernel.Item, dst, src []T, span int) {
	var total longSum[T]
	src = part(it, src, span)
	for ; len(src) >= 32; src = src[32:] {
		var lanes [8]T
		for k := range lanes {
			lanes[k] = (src[k] + src[k+8]) + (src[k+16] + src[k+24])
		}
		total = total.plus(sumOfFour(lanes[:], 0) + sumOfFour(lanes[:], 1))
	}
	for _, x := range src {
		total = total.plus(x)
	}
	dst[it.Group().X] = total.value()
}

//gokernel:kernel types=uint8,uint16,uint32,uint64
func integerProducts[W word](it kernel.Item, dst, src []W, span int) {
	total := W(1)
	src = part(it, src, span)
	for i, step := uint(it.Local().X), uint(it.GroupSize().X); i < uint(len(src)); i += step {
		total *= src[i]
	}
	if total, first := finish(it, total, multiply[W]); first {
		dst[it.Group().X] = total
	}
}

// Floats are multiplied in order: with large and small factors in turn, every other one alone could overflow.
//
//gokernel:kernel types=float32,float64
func floatProducts[T float](it kernel.Item, dst, src []T, span int) {
	if !alone(it) {
		algo.Reduce(it, dst, src, span, true, 1, multiply[T])
		return
	}
	total := T(1)
	for _, x := range part(it, src, span) {
		total *= x
	}
	dst[it.Group().X] = total
}

//gokernel:kernel types=uint8,uint16,uint32,uint64,float32,float64
func dots[T operand](it kernel.Item, dst, x, y []T, span int) {
	var total longSum[T]
	x, y = part(it, x, span), part(it, y, span)
	i, step := uint(it.Local().X), uint(it.GroupSize().X)
	for ; i+step < uint(len(x)) && i+step < uint(len(y)); i += 2 * step {
		total = total.plus(x[i]*y[i] + x[i+step]*y[i+step])
	}
	if i < uint(len(x)) && i < uint(len(y)) {
		total = total.plus(x[i] * y[i])
	}
	if total, first := finish(it, total.value(), add[T]); first {
		dst[it.Group().X] = total
	}
}

// firsts finds the element of each span that comes first in an extreme order.
//
//gokernel:kernel types=uint8,uint16,uint32,uint64
func firsts[W word](it kernel.Item, dst, src []W, span int, by order[W]) {
	least := ^W(0)
	src = part(it, src, span)
	i, step := uint(it.Local().X), uint(it.GroupSize().X)
	for ; by.infinity == 0 && i < uint(len(src)); i += step {
		least = min(least, src[i]^by.flip)
	}
	for ; i < uint(len(src)); i += step {
		least = min(least, by.key(src[i]))
	}
	if least, first := finish(it, least, func(a, b W) W { return min(a, b) }); first {
		dst[it.Group().X] = by.number(least)
	}
}
