package parallel

import (
	"fmt"
	"slices"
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
	counted := newCensus(q, p, 0)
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
	for part := range slices.Chunk(src, collectLimit) {
		p := collective.Split(q, len(part), 0)
		launchCollect(q, p.Grid(), dst, part, p.Span, by, &search[0])
		if len(src) > collectLimit {
			launchSettle(q, runtime.Range(1), &search[0])
		}
	}
	sortBy(q, columnOf(dst, dst), column{}, by)
}

// collectLimit is the most keys for one launch of collect, whose counters have 32 bits. Tests lower it.
var collectLimit = 1 << 30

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
	compact(q, columnOf(dst, src), nil, n, view[uint8](memoryOf(keep)), 1)
}

// Offsets sets *n to the number of bytes of src that equal separator, and writes their indexes to the front of dst, in
// order and as far as they fit. The rest of dst stays as it was. With a nil dst, it only counts.
func Offsets(q *runtime.Queue, dst []int, n *int, src []byte, separator byte) {
	if collective.Refuse(q, "parallel.Offsets", collective.Present("n", n)) {
		return
	}
	count := unsafe.Slice(n, 1)
	if !collective.Refuse(q, "parallel.Offsets", collective.Apart("dst", dst, "src", src),
		collective.Apart("n", count, "dst", dst), collective.Apart("n", count, "src", src)) {
		compact(q, column{}, dst, n, src, separator)
	}
}

// compact counts the marks that equal wanted, and moves their values and writes their indexes as far as those fit.
func compact(q *runtime.Queue, values column, indexes []int, n *int, marks []uint8, wanted uint8) {
	p := collective.Split(q, len(marks), 2*markRun+4)
	ends := collective.Scratch[uint64](q, collective.Counts, p.Groups)
	launchCountMarked(q, p.Grid(), ends, marks, wanted, p.Span)
	if values.dst.size == 0 && len(indexes) == 0 {
		p.Groups, marks = 1, nil
	}
	Scan(q, ends, ends)
	launchMoveMarked(q, p.Grid(), values.cargo(), indexes, n, marks, wanted, ends, p.Span)
}
