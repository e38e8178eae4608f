package parallel

import (
	"fmt"
	"unsafe"

	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/runtime"
)

// TopK sets dst to the len(dst) greatest elements of src, the greatest first. The order is the reverse of [Sort]'s,
// so NaNs are the least. dst must not be longer than src, nor overlap it.
func TopK[T Number](q *runtime.Queue, dst, src []T) {
	var tooLong error
	if len(dst) > len(src) {
		tooLong = fmt.Errorf("dst has length %d, but src has only %d elements", len(dst), len(src))
	}
	if !collective.Refuse(q, "parallel.TopK", tooLong, collective.Apart("dst", dst, "src", src)) && len(dst) > 0 {
		widthOf[T]().top(q, memoryOf(dst), memoryOf(src), classOf[T]())
	}
}

// top finds the last key wanted by radix selection, which copies nothing, then collects and sorts the keys up to it.
func (byWidth[W]) top(q *runtime.Queue, dstMemory, srcMemory memory, c class) {
	dst, src, by := view[W](dstMemory), view[W](srcMemory), ascending[W](c).reversed()
	p := splitDigits[W](q, len(src), 0)
	counted := newCensus(q, p, 1)
	ends := counted.counts[:radix*p.Groups]
	search := collective.Scratch[selection](q, collective.State, 1)

	var soFar []selection
	rank := uint64(len(dst))
	for shift := bitsOf[W](); shift > 0; soFar, rank = search, 0 {
		shift -= 8
		launchCountDigits(q, p.Grid(), counted, src, by, shift, soFar)
		Scan(q, ends, ends)
		launchNarrow(q, runtime.Range(1), &search[0], ends, shift, rank)
	}
	launchCollect(q, p.Grid(), routesOf(dst, src), len(src), len(dst), p.Span, by.wide(), uint64(^W(0)), &search[0])
	sortBy(q, dst, cargo{}, by)
}

// Compact copies each src[i] for which keep[i] is true to the front of dst, in order, and sets *n to their number.
// The rest of dst stays as it was. The three lengths must match, dst must overlap no other argument, and T must hold
// no pointers.
func Compact[T any](q *runtime.Queue, dst []T, n *int, src []T, keep []bool) {
	if collective.Refuse(q, "parallel.Compact", movable[T](), collective.Present("n", n)) {
		return
	}
	count := unsafe.Slice(n, 1)
	if collective.Refuse(q, "parallel.Compact",
		collective.SameLength("dst", dst, "src", src), collective.SameLength("keep", keep, "src", src),
		collective.Apart("dst", dst, "src", src), collective.Apart("dst", dst, "keep", keep),
		collective.Apart("n", count, "dst", dst), collective.Apart("n", count, "src", src)) {
		return
	}
	p := collective.Split(q, len(keep), 2*keptRun+4)
	ends := collective.Scratch[uint64](q, collective.Counts, p.Groups)
	launchCountKept(q, p.Grid(), ends, keep, p.Span)
	Scan(q, ends, ends)
	launchMoveKept(q, p.Grid(), cargoOf(dst, src), n, keep, ends, p.Span)
}
