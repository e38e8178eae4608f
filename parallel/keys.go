package parallel

import (
	"unsafe"

	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// Distinct sets *n to the number of different values in src, and writes them to the front of dst, in the order of
// [Sort] and as far as they fit. The rest of dst stays as it was, and dst may be src.
//
// All NaNs are one value, and so are -0 and +0. The first in src stands for them.
func Distinct[T Number](q *runtime.Queue, dst []T, n *int, src []T) {
	if !collective.Refuse(q, "parallel.Distinct", collective.Present("n", n)) &&
		!collective.Refuse(q, "parallel.Distinct", collective.Apart("n", unsafe.Slice(n, 1), "dst", dst)) {
		group(q, dst, nil, n, src, column{})
	}
}

// SumByKey is [Distinct] for keys, and also sets each sums[i] to the sum of the values whose key is distinct[i].
// The lengths of keys and values must match, and so must those of distinct and sums, which may be keys and values.
func SumByKey[K, V Number](q *runtime.Queue, distinct []K, sums []V, n *int, keys []K, values []V) {
	if collective.Refuse(q, "parallel.SumByKey", collective.Present("n", n)) {
		return
	}
	count := unsafe.Slice(n, 1)
	if collective.Refuse(q, "parallel.SumByKey",
		collective.SameLength("keys", keys, "values", values), collective.SameLength("distinct", distinct, "sums", sums),
		collective.Apart("distinct", distinct, "sums", sums),
		collective.Apart("n", count, "distinct", distinct), collective.Apart("n", count, "sums", sums)) {
		return
	}
	sums = sums[:min(len(sums), len(values))]
	sorted := collective.Scratch[V](q, collective.SortedValues, len(values))
	starts := collective.Scratch[int](q, collective.State, len(sums)+1)
	group(q, distinct, starts, n, keys, columnOf(sorted, values))
	operandOf[V]().segments(q, memoryOf(sums), memoryOf(sorted), starts, count, sumOfEach, classOf[V]())
}

// group sorts values by their keys, and gives each different key and where it starts.
func group[K Number](q *runtime.Queue, distinct []K, starts []int, n *int, keys []K, values column) {
	sorted := collective.Scratch[K](q, collective.SortedKeys, len(keys))
	widthOf[K]().sort(q, columnOf(sorted, keys), values, classOf[K]())
	marks := collective.Scratch[uint8](q, collective.Keys, len(keys))
	widthOf[K]().markFirsts(q, marks, memoryOf(sorted), classOf[K]())
	compact(q, columnOf(distinct, sorted), starts, n, marks, 1)
}

func (byWidth[W]) markFirsts(q *runtime.Queue, marks []uint8, sorted memory, c class) {
	p := collective.Split(q, len(marks), 0)
	launchMarkFirsts(q, p.Grid(), marks, view[W](sorted), p.Span, ascending[W](c))
}

//gokernel:kernel types=uint8,uint16,uint32,uint64
func markFirsts[W word](it kernel.Item, marks []uint8, sorted []W, span int, by order[W]) {
	base := it.Group().X * span
	for i := base + it.Local().X; i < min(base+span, len(marks)); i += it.GroupSize().X {
		marks[i] = uint8(oneIf(i == 0) | oneIf(by.key(sorted[i]) != by.key(sorted[max(i-1, 0)])))
	}
}
