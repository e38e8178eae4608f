package parallel

import (
	"github.com/gokernel/gokernel/internal/collective/algo"
	"github.com/gokernel/gokernel/kernel"
)

// alone reports whether the item is its whole group, as on a CPU. It then walks its span in a plain loop.
func alone(it kernel.Item) bool { return it.GroupSize().X == 1 }

// part returns the group's span of s.
func part[T any](it kernel.Item, s []T, span int) []T {
	s = rest(s, it.Group().X*span)
	if uint(span) <= uint(len(s)) {
		return s[:span]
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

//gokernel:kernel types=uint8,uint16,uint32,uint64,float32,float64
func sums[T operand](it kernel.Item, dst, src []T, span int) {
	// Four adjacent elements are one load on a GPU, and four additions that need not wait for each other on a CPU.
	var a, b, c, d T
	g, items := it.Group().X, it.GroupSize().X
	i, end := g*(span/4)+it.Local().X, min((g+1)*(span/4), len(src)/4)
	for ; !alone(it) && i < end-items; i += 2 * items { // two loads at a time hide the memory's latency
		four, more := src[4*i:4*i+4], src[4*(i+items):4*(i+items)+4]
		a, b, c, d = a+four[0], b+four[1], c+four[2], d+four[3]
		a, b, c, d = a+more[0], b+more[1], c+more[2], d+more[3]
	}
	for ; i < end; i += items {
		four := src[4*i : 4*i+4]
		a, b, c, d = a+four[0], b+four[1], c+four[2], d+four[3]
	}
	if it.X() == it.Size().X-1 {
		for i := len(src) / 4 * 4; i < len(src); i++ {
			a += src[i]
		}
	}
	if total, first := finish(it, (a+b)+(c+d), add[T]); first {
		dst[g] = total
	}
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
	var total T
	x, y = part(it, x, span), part(it, y, span)
	for i, step := uint(it.Local().X), uint(it.GroupSize().X); i < uint(len(x)) && i < uint(len(y)); i += step {
		total += x[i] * y[i]
	}
	if total, first := finish(it, total, add[T]); first {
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
