package gen1

import (
	"reflect"
	"unsafe"

	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/internal/collective/algo"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/runtime/internal/engine"
)

type (
	// A Sorter launches a kernel that does what [SortStep] does.
	Sorter[T any] = func(q *runtime.Queue, grid runtime.Grid, dst, src []T, cuts []int, crossed *uint32, span int, level uint, step int)

	// An Orderer launches a kernel that does what [OrderStep] does.
	Orderer[T any] = func(q *runtime.Queue, grid runtime.Grid, s []T, dst, src, cuts []int, crossed *uint32, span int, level uint, step int)

	// A Gatherer launches a kernel that does what [Gather] does.
	Gatherer[T any] = func(q *runtime.Queue, grid runtime.Grid, dst, src []T, order []int)
)

// Sort is the launcher of a sort directive, for small elements without pointers.
func Sort[T any](q *runtime.Queue, s []T, sort Sorter[T]) {
	if (*engine.Queue)(q).Recording() {
		sort(q, runtime.Grid{}, nil, nil, nil, nil, 0, 0, 0)
	} else if len(s) > 1 && unsafe.Sizeof(s[0]) > 0 {
		collective.Sort(q, s, sort)
	}
}

// SortByIndex is the launcher of a sort directive, for any other elements.
func SortByIndex[T any](q *runtime.Queue, s []T, order Orderer[T], gather Gatherer[T]) {
	if (*engine.Queue)(q).Recording() {
		order(q, runtime.Grid{}, nil, nil, nil, nil, nil, 0, 0, 0)
		gather(q, runtime.Grid{}, nil, nil, nil)
		return
	}
	if len(s) < 2 {
		return
	}
	indexes := collective.Order(q, len(s), func(q *runtime.Queue, grid runtime.Grid, dst, src, cuts []int, crossed *uint32, span int, level uint, step int) {
		order(q, grid, s, dst, src, cuts, crossed, span, level, step)
	})
	var sorted []T
	if region.HasPointers(reflect.TypeFor[T]()) {
		sorted = make([]T, len(s))
	} else {
		sorted = collective.Scratch[T](q, collective.Values, len(s))
	}
	gather(q, runtime.Range(len(s)), sorted, s, indexes)
	gather(q, runtime.Range(len(s)), s, sorted, nil)
}

// SortStep is the Go device's side of a [Sorter]: one step of a merge sort.
func SortStep[T any](it kernel.Item, dst, src []T, cuts []int, crossed *uint32, span int, level uint, step int, cmp func(a, b T) int) {
	algo.Sort(it, dst, src, cuts, crossed, span, level, step, cmp)
}

// OrderStep is SortStep for indexes of s.
func OrderStep[T any](it kernel.Item, s []T, dst, src, cuts []int, crossed *uint32, span int, level uint, step int, cmp func(a, b T) int) {
	algo.Order(it, s, dst, src, cuts, crossed, span, level, step, cmp)
}

// Gather sets the item's element of dst to src[order[i]], or to src[i] if there is no order.
func Gather[T any](it kernel.Item, dst, src []T, order []int) { algo.Gather(it, dst, src, order) }
