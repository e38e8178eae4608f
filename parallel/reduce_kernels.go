package parallel

import (
	"github.com/gokernel/gokernel/internal/algo"
	"github.com/gokernel/gokernel/kernel"
)

// alone reports whether the item is its whole group, as on a CPU. It then walks its span in a plain loop.
func alone(it kernel.Item) bool { return it.GroupSize().X == 1 }

// part returns the group's span of s.
func part[T any](it kernel.Item, s []T, span int) []T {
	s = rest(s, it.Group().X*span)
	return s[:min(uint(span), uint(len(s)))]
}

func rest[T any](s []T, start int) []T { return s[min(uint(start), uint(len(s))):] }

// finish combines the items' totals. Kernels whose operator is commutative deal their span's elements out to the items
// in turn, and then need only this.
func finish[T Number](it kernel.Item, total T, op func(a, b T) T) (result T, last bool) {
	l, items := it.Local().X, it.GroupSize().X
	totals := kernel.LocalSlice[T](it, items)
	algo.Spread(it, totals, total, items, op)
	return totals[l], l == items-1
}

func add[T Number](a, b T) T      { return a + b }
func multiply[T Number](a, b T) T { return a * b }

//gokernel:kernel types=uint8,uint16,uint32,uint64,float32,float64
func sums[T operand](it kernel.Item, dst, src []T, span int) {
	if !alone(it) {
		algo.Reduce(it, dst, src, span, true, 0, add[T])
		return
	}
	var a, b, c, d T // so that an addition need not wait for the one before it
	for src = part(it, src, span); len(src) >= 4; src = src[4:] {
		a, b, c, d = a+src[0], b+src[1], c+src[2], d+src[3]
	}
	for _, x := range src {
		a += x
	}
	dst[it.Group().X] = (a + b) + (c + d)
}

//gokernel:kernel types=uint8,uint16,uint32,uint64
func integerProducts[W word](it kernel.Item, dst, src []W, span int) {
	total := W(1)
	src = part(it, src, span)
	for i, step := uint(it.Local().X), uint(it.GroupSize().X); i < uint(len(src)); i += step {
		total *= src[i]
	}
	if total, last := finish(it, total, multiply[W]); last {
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
	var total T
	x, y = part(it, x, span), part(it, y, span)
	for i, step := uint(it.Local().X), uint(it.GroupSize().X); i < uint(len(x)) && i < uint(len(y)); i += step {
		total += x[i] * y[i]
	}
	if total, last := finish(it, total, add[T]); last {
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
	if least, last := finish(it, least, func(a, b W) W { return min(a, b) }); last {
		dst[it.Group().X] = by.number(least)
	}
}

//gokernel:kernel types=uint8,uint16,uint32,uint64,float32,float64
func scans[T operand](it kernel.Item, dst, src, carries []T, span int, exclusive bool) {
	if !alone(it) {
		algo.Sweep(it, dst, src, carries, span, exclusive, add[T])
		return
	}
	total := load(carries, it.Group().X-1)
	dst, src = part(it, dst, span), part(it, src, span)
	for i := 0; i < len(src) && i < len(dst); i++ {
		x := src[i]
		if exclusive {
			dst[i] = total
		} else {
			dst[i] = total + x
		}
		total += x
	}
}
