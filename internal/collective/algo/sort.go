package algo

import (
	"math/bits"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// The sort is a stable merge sort. Each group first sorts a tile of span elements, and each later level merges pairs of
// sorted stretches. A merge is cut into pieces of equal output, by a search for where each begins in the two stretches:
// the merge path of Odeh, Green, Mwassi, Shmueli and Birk.
//
// An inconsistent comparison, as of floats with NaNs, can make those cuts cross. Such a level is left as it is, so that
// no element is ever lost.

// The steps of a sort, each of which is a launch.
const (
	SortTiles  = iota // a group for each tile of src, which it sorts into dst
	FindCuts          // any grid; it gives each tile its cut, and clears crossed
	CheckCuts         // any grid; it sets crossed if they cross
	MergeTiles        // a group for each tile of dst
	Number            // any grid, and only for Order; it sets dst[i] to i
)

// SortRun is how many elements an item merges at a time. It is odd, so items use different banks of local memory.
const SortRun = 11

// An index has 32 bits within a tile, which suits a GPU.
type index interface{ int | int32 }

// A pair is two neighbouring sorted stretches.
type pair[I index] struct{ start, middle, end I }

// pairOf returns the pair that holds a piece of that size, if stretches have 1<<level pieces and end by n.
func pairOf[I index](piece, size I, level uint, n I) pair[I] {
	first := piece >> (level + 1) << (level + 1)
	return pair[I]{first * size, min((first+1<<level)*size, n), min((first+2<<level)*size, n)}
}

// cut returns how far the pair's first stretch has been used when its merge comes to a place.
func cut[T any, I index](s []T, p pair[I], place I, cmp func(a, b T) int) I {
	low, high := max(p.start, place-(p.end-p.middle)), min(p.middle, place)
	for low < high {
		if a := low + (high-low)>>1; cmp(get(s, p.middle+place-a-1), get(s, a)) < 0 {
			high = a
		} else {
			low = a + 1
		}
	}
	return low
}

// A piece is what goes to the places from start to end: the first stretch from a to aEnd, and the second from b on.
type piece[I index] struct{ start, end, a, aEnd, b I }

// pieceOf returns the pair's piece of that size at start, given its cut and the next piece's.
func pieceOf[I index](p pair[I], start, size, own, next I) piece[I] {
	if start+size >= p.end {
		size, next = p.end-start, p.middle
	}
	return piece[I]{start, start + size, own, next, p.middle + start - own}
}

func (p piece[I]) crossed() bool { return uint(p.aEnd-p.a) > uint(p.end-p.start) }

func merge[T any](dst, src []T, p piece[int32], cmp func(a, b T) int) {
	a, b, bEnd := p.a, p.b, p.b+(p.end-p.start)-(p.aEnd-p.a)
	x, y := get(src, a), get(src, b)
	for to := p.start; to < p.end; to++ {
		second := a >= p.aEnd || b < bEnd && cmp(y, x) < 0
		put(dst, to, either(second, y, x))
		a, b = either(second, a, a+1), either(second, b+1, b)
		next := get(src, either(second, b, a))
		x, y = either(second, x, next), either(second, next, y)
	}
}

// get and put take indexes that the launch guard cannot follow. Past the end, nothing uses what get returns.

func get[T any, I index](s []T, i I) (x T) {
	if uint(i) < uint(len(s)) {
		return s[uint(i)]
	}
	return x
}

func put[T any, I index](s []T, i I, x T) {
	if uint(i) < uint(len(s)) {
		s[uint(i)] = x
	}
}

// Sort does one step of sorting src, whose stretches of 1<<level tiles are sorted. There is a cut for each tile. Only for
// SortTiles may dst be src.
func Sort[T any](it kernel.Item, dst, src []T, cuts []int, crossed *uint32, span int, level uint, step int, cmp func(a, b T) int) {
	level %= 64
	if step == FindCuts || step == CheckCuts {
		for tile := it.X(); tile < len(cuts); tile += it.Size().X {
			p := pairOf(tile, span, level, len(src))
			if step == FindCuts {
				put(cuts, tile, cut(src, p, tile*span, cmp))
			}
			if step == FindCuts && tile == 0 || step == CheckCuts && pieceOf(p, tile*span, span, get(cuts, tile), get(cuts, tile+1)).crossed() {
				mark(crossed, step == CheckCuts)
			}
		}
		return
	}

	tile := it.Group().X
	start, n := tile*span, min(span, len(src)-tile*span)
	own := piece[int]{a: start, aEnd: start + n}
	if step == MergeTiles && crossed != nil && *crossed == 0 {
		own = pieceOf(pairOf(tile, span, level, len(src)), start, span, get(cuts, tile), get(cuts, tile+1))
	}
	t := sorter[T]{kernel.LocalSlice[T](it, 2*span), kernel.LocalSlice[int32](it, span/SortRun+1), kernel.Local[uint32](it), int32(n), cmp}
	t.load(it, src, own)
	rounds, from := either(step == SortTiles, uint(bits.Len(uint(span-1)/SortRun)), 1), 0
	if step == SortTiles {
		t.sortRuns(it)
	}
	it.Barrier()
	for round := range rounds {
		from = t.mergeRound(it, from, span-from, func(run int32) pair[int32] {
			return either(step == SortTiles, pairOf(run, SortRun, round%16, t.n), pair[int32]{0, int32(own.aEnd - own.a), t.n})
		})
	}
	for i := it.Local().X; i < n; i += it.GroupSize().X {
		put(dst, start+i, get(t.halves, from+i))
	}
}

func mark(flag *uint32, set bool) {
	if flag != nil {
		atomic.StoreUint32(flag, either[uint32](set, 1, 0))
	}
}

// A sorter is a group's work on one tile, in local memory.
type sorter[T any] struct {
	halves  []T // the tile goes to and fro between them
	cuts    []int32
	crossed *uint32
	n       int32
	cmp     func(a, b T) int
}

// load puts the piece's parts side by side. It ends with a barrier.
func (t *sorter[T]) load(it kernel.Item, src []T, p piece[int]) {
	items, first := int32(it.GroupSize().X), int32(p.aEnd-p.a)
	for base := int32(it.Local().X); base < t.n; base += SortRun * items {
		var loaded [SortRun]T // with no store between them, the loads overlap
		for k := range loaded {
			i := min(base+int32(k)*items, t.n-1)
			loaded[k] = get(src, int(i)+either(i < first, p.a, p.b-int(first)))
		}
		for k := range loaded {
			if i := base + int32(k)*items; i < t.n {
				put(t.halves, i, loaded[k])
			}
		}
	}
	it.Barrier()
}

// sortRuns sorts each run by insertion.
func (t *sorter[T]) sortRuns(it kernel.Item) {
	for start := int32(it.Local().X) * SortRun; start < t.n; start += int32(it.GroupSize().X) * SortRun {
		for i := start + 1; i < min(start+SortRun, t.n); i++ {
			x, to := get(t.halves, i), i
			for ; to > start && t.cmp(x, get(t.halves, to-1)) < 0; to-- {
				put(t.halves, to, get(t.halves, to-1))
			}
			put(t.halves, to, x)
		}
	}
}

// mergeRound merges the pairs of the half at from into the half at to, and returns the one that then holds the tile. It
// ends with a barrier.
func (t *sorter[T]) mergeRound(it kernel.Item, from, to int, pairAt func(run int32) pair[int32]) int {
	l, items := int32(it.Local().X), int32(it.GroupSize().X)
	dst, src := t.halves[min(uint(to), uint(len(t.halves))):], t.halves[min(uint(from), uint(len(t.halves))):]
	if uint(t.n) <= uint(len(src)) { // a merge reads ahead, and the other half is being written
		src = src[:uint(t.n)]
	}
	for run := l; run*SortRun < t.n && items > 1; run += items {
		put(t.cuts, run, cut(src, pairAt(run), run*SortRun, t.cmp))
	}
	it.Barrier()
	for run := l; run*SortRun < t.n; run += items {
		p := pairAt(run)
		own := pieceOf(p, run*SortRun, SortRun, get(t.cuts, run), get(t.cuts, run+1))
		if items == 1 { // it takes each pair whole, and needs no cuts
			own, run = pieceOf(p, p.start, p.end-p.start, p.start, p.middle), (p.end-1)/SortRun
		}
		if own.crossed() {
			mark(t.crossed, true)
		} else {
			merge(dst, src, own, t.cmp)
		}
	}
	it.Barrier()
	return either(*t.crossed == 0, to, from)
}

// Order is Sort for the indexes of elements that are large, or that hold pointers.
func Order[T any](it kernel.Item, s []T, dst, src, cuts []int, crossed *uint32, span int, level uint, step int, cmp func(a, b T) int) {
	if step == Number {
		for i := it.X(); i < len(dst); i += it.Size().X {
			put(dst, i, i)
		}
		return
	}
	Sort(it, dst, src, cuts, crossed, span, level, step, func(a, b int) int {
		if uint(a) >= uint(len(s)) || uint(b) >= uint(len(s)) {
			return 0
		}
		return cmp(s[uint(a)], s[uint(b)])
	})
}

// Gather sets dst[i] to src[order[i]], or to src[i] if there is no order, with an item for each element.
func Gather[T any](it kernel.Item, dst, src []T, order []int) {
	from := it.X()
	if len(order) > 0 {
		from = order[from]
	}
	dst[it.X()] = src[from]
}
