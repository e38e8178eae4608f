package parallel

import (
	"github.com/gokernel/gokernel/internal/algo"
	"github.com/gokernel/gokernel/kernel"
)

// alone reports whether the item is its whole group, as on a CPU. It then walks its span in a plain loop.
func alone(it kernel.Item) bool { return it.GroupSize().X == 1 }

// bounds returns where the group's span of n elements starts and ends.
func bounds(it kernel.Item, span, n int) (start, end int) {
	start = it.Group().X * span
	return start, min(start+span, n)
}

func add[T operand](a, b T) T      { return a + b }
func multiply[T operand](a, b T) T { return a * b }

// The plain loops keep several totals, so that an operation need not wait for the one before it.

//gokernel:kernel types=uint8,uint16,uint32,uint64,float32,float64
func sums[T operand](it kernel.Item, dst, src []T, span int) {
	if !alone(it) {
		algo.Reduce(it, dst, src, span, true, 0, add[T])
		return
	}
	var a, b, c, d T
	i, end := bounds(it, span, len(src))
	for ; i < end-3; i += 4 {
		a, b, c, d = a+src[i], b+src[i+1], c+src[i+2], d+src[i+3]
	}
	for ; i < end; i++ {
		a += src[i]
	}
	dst[it.Group().X] = (a + b) + (c + d)
}

// A product keeps one total: with large and small factors in turn, several could overflow where one does not.
//
//gokernel:kernel types=uint8,uint16,uint32,uint64,float32,float64
func products[T operand](it kernel.Item, dst, src []T, span int) {
	if !alone(it) {
		algo.Reduce(it, dst, src, span, true, 1, multiply[T])
		return
	}
	total := T(1)
	for i, end := bounds(it, span, len(src)); i < end; i++ {
		total *= src[i]
	}
	dst[it.Group().X] = total
}

//gokernel:kernel types=uint8,uint16,uint32,uint64,float32,float64
func dots[T operand](it kernel.Item, dst, x, y []T, span int) {
	if !alone(it) {
		algo.Fold(it, dst, len(x), span, true, 0, func(i int) T { return x[i] * y[i] }, add[T])
		return
	}
	var a, b T
	i, end := bounds(it, span, len(x))
	for ; i < end-1; i += 2 {
		a, b = a+x[i]*y[i], b+x[i+1]*y[i+1]
	}
	if i < end {
		a += x[i] * y[i]
	}
	dst[it.Group().X] = a + b
}

// firsts finds the element of each span that comes first in an order.
//
//gokernel:kernel types=uint8,uint16,uint32,uint64
func firsts[W word](it kernel.Item, dst, src []W, span int, by order[W]) {
	if !alone(it) {
		algo.Reduce(it, dst, src, span, false, 0, func(a, b W) W {
			if by.key(b) < by.key(a) {
				return b
			}
			return a
		})
		return
	}
	first, least := W(0), ^W(0)
	i, end := bounds(it, span, len(src))
	if by.infinity == 0 {
		other := least
		for ; i < end-1; i += 2 {
			least, other = min(least, src[i]^by.flip), min(other, src[i+1]^by.flip)
		}
		least = min(least, other)
		first = least ^ by.flip
	}
	for ; i < end; i++ {
		if key := by.key(src[i]); key <= least {
			first, least = src[i], key
		}
	}
	dst[it.Group().X] = first
}

//gokernel:kernel types=uint8,uint16,uint32,uint64,float32,float64
func scans[T operand](it kernel.Item, dst, src, carries []T, span int, exclusive bool) {
	if !alone(it) {
		algo.Sweep(it, dst, src, carries, span, exclusive, add[T])
		return
	}
	var total T
	if g := it.Group().X; g > 0 {
		total = carries[g-1]
	}
	i, end := bounds(it, span, len(src))
	if exclusive {
		for ; i < end; i++ {
			dst[i], total = total, total+src[i]
		}
	}
	for ; i < end; i++ {
		total += src[i]
		dst[i] = total
	}
}
