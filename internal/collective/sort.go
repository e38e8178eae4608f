package collective

import (
	"math/bits"
	"unsafe"

	"github.com/gokernel/gokernel/internal/collective/algo"
	"github.com/gokernel/gokernel/runtime"
)

// A Sorter launches one step of [algo.Sort].
type Sorter[T any] = func(q *runtime.Queue, grid runtime.Grid, dst, src []T, cuts []int, crossed *uint32, span int, level uint, step int)

// Sort sorts s, which is not empty and whose elements take some memory.
func Sort[T any](q *runtime.Queue, s []T, sort Sorter[T]) {
	perRun := 2*algo.SortRun*int(unsafe.Sizeof(s[0])) + 4
	runs := fitting(q, perRun)
	tiles := Plan{Items: min(Split(q, 0, 0).Items, runs), Span: runs * algo.SortRun}.Spanning(len(s), 0)
	levels := uint(bits.Len(uint(tiles.Groups - 1)))
	sorted, other := s, Scratch[T](q, Keys, len(s)*int(min(levels, 1)))
	if levels%2 == 1 {
		sorted, other = other, sorted
	}
	sort(q, tiles.Grid(), sorted, s, nil, nil, tiles.Span, 0, algo.SortTiles)

	cuts, crossed, each := Scratch[int](q, Counts, tiles.Groups), &Scratch[uint32](q, State, 1)[0], Each(q, tiles.Groups).Grid()
	for level := range levels {
		sort(q, each, nil, sorted, cuts, crossed, tiles.Span, level, algo.FindCuts)
		sort(q, each, nil, sorted, cuts, crossed, tiles.Span, level, algo.CheckCuts)
		sort(q, tiles.Grid(), other, sorted, cuts, crossed, tiles.Span, level, algo.MergeTiles)
		sorted, other = other, sorted
	}
}

// Order returns scratch memory with the indexes up to n, as sort orders them.
func Order(q *runtime.Queue, n int, sort Sorter[int]) []int {
	order := Scratch[int](q, SortedKeys, n)
	sort(q, Split(q, n, 0).Grid(), order, nil, nil, nil, 0, 0, algo.Number)
	Sort(q, order, sort)
	return order
}
