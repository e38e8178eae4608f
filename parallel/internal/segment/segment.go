// Package segment reduces the segments of a slice, whatever their lengths.
//
// It first takes the totals of the slice's whole blocks, then those of their whole blocks, and so on. One item can then
// reduce any segment, from the loose ends that it has at each level.
package segment

import (
	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

// An Operand stands for every type of its width, but for a float.
type Operand interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// An Operator is a sum or a least value, of the elements' images x*Scale+Offset. That map must be its own inverse. So it
// can turn the greatest value into the least, and a signed order into an unsigned one.
type Operator[T Operand] struct {
	Least         bool
	Scale, Offset T
	Identity      T // of the images
}

func (op Operator[T]) image(x T) T { return x*op.Scale + op.Offset }

func (op Operator[T]) combine(a, b T) T {
	if op.Least {
		return min(a, b)
	}
	return a + b
}

const (
	blockBits = 4
	blockSize = 1 << blockBits
	looseEnds = 2 * blockSize // a shorter stretch is taken as it is
)

// Reduce sets each dst[i] to the total of src[offsets[i]:offsets[i+1]]. If there is a count, it takes only the first
// count[0] segments, and the last of those ends with src.
func Reduce[T Operand](q *runtime.Queue, dst, src []T, offsets, count []int, op Operator[T]) {
	blocks := collective.Scratch[T](q, collective.Counts, len(src)/(blockSize-1))
	for level, free := src, blocks; len(level) >= looseEnds; {
		n := len(level) / blockSize
		p := collective.Each(q, n)
		launchReduceBlocks(q, p.Grid(), free[:n], level, p.Span, op)
		level, free = free[:n], free[n:]
	}
	p := collective.Each(q, len(dst))
	launchReduceSegments(q, p.Grid(), dst, src, blocks, offsets, count, p.Span, op)
}

//gokernel:kernel types=uint8,uint16,uint32,uint64,float32,float64
func reduceBlocks[T Operand](it kernel.Item, dst, src []T, span int, op Operator[T]) {
	base := it.Group().X * span
	for i := base + it.Local().X; i < min(base+span, len(dst)); i += it.GroupSize().X {
		var block [blockSize]T
		for k, x := range src[i*blockSize : i*blockSize+blockSize] {
			block[k] = op.image(x)
		}
		if op.Least { // a branch between the loads would keep them from being wide
			dst[i] = op.image(fold(&block, func(a, b T) T { return min(a, b) }))
		} else {
			dst[i] = op.image(fold(&block, func(a, b T) T { return a + b }))
		}
	}
}

func fold[T Operand](block *[blockSize]T, op func(a, b T) T) T {
	a, b := block[0], block[1]
	for k := 2; k < blockSize; k += 2 {
		a, b = op(a, block[k]), op(b, block[k+1])
	}
	return op(a, b)
}

//gokernel:kernel types=uint8,uint16,uint32,uint64,float32,float64
func reduceSegments[T Operand](it kernel.Item, dst, src, blocks []T, offsets, count []int, span int, op Operator[T]) {
	base, segments := it.Group().X*span, len(dst)+1
	if len(count) > 0 {
		segments = count[0]
	}
	for i := base + it.Local().X; i < min(base+span, len(dst)) && i < segments; i += it.GroupSize().X {
		start, end := offsets[i], offsets[i+1]
		if i+1 == segments {
			end = len(src)
		}
		if start < 0 || start > end || end > len(src) {
			panic("the offsets of segments must not fall, nor lie outside src")
		}
		total, level, at, next, n := op.Identity, src, 0, 0, len(src) // the level is n elements from level[at]
		for end-start >= looseEnds {
			first, last := (start+blockSize-1)>>blockBits, end>>blockBits
			head, tail := op.fold(level, at+start, at+first<<blockBits), op.fold(level, at+last<<blockBits, at+end)
			total, n = op.combine(total, op.combine(head, tail)), n>>blockBits
			start, end, level, at, next = first, last, blocks, next, next+n
		}
		dst[i] = op.image(op.combine(total, op.fold(level, at+start, at+end)))
	}
}

func (op Operator[T]) fold(s []T, start, end int) T {
	total := op.Identity
	for i := uint(start); i < uint(end) && i < uint(len(s)); i++ {
		total = op.combine(total, op.image(s[i]))
	}
	return total
}
