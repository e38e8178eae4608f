package standin

import "cmp"

// Go sorts this many elements or fewer by insertion, so up to here equal elements end up in the same order too.
const fewElements = 12

// Delete stands in for slices.Delete, whose append never allocates, though only arithmetic shows that.
func Delete[S ~[]E, E any](s S, i, j int) S {
	_ = s[i:j:len(s)] // the same check as Go's, for the same words
	kept := i + copy(s[i:], s[j:])
	clear(s[kept:])
	return s[:kept]
}

// Sort stands in for slices.Sort, which recurses.
func Sort[S ~[]E, E cmp.Ordered](s S) { sortBy(s, cmp.Less[E]) }

// SortFunc stands in for slices.SortFunc.
func SortFunc[S ~[]E, E any](s S, compare func(a, b E) int) {
	sortBy(s, func(a, b E) bool { return compare(a, b) < 0 })
}

// SortStableFunc stands in for slices.SortStableFunc. It takes quadratic time.
func SortStableFunc[S ~[]E, E any](s S, compare func(a, b E) int) {
	insertionSort(s, func(a, b E) bool { return compare(a, b) < 0 })
}

func sortBy[E any](s []E, less func(a, b E) bool) {
	if len(s) <= fewElements {
		insertionSort(s, less)
	} else {
		heapSort(s, less)
	}
}

func insertionSort[E any](s []E, less func(a, b E) bool) {
	for i := range s {
		for j := i; j > 0 && less(s[j], s[j-1]); j-- {
			s[j], s[j-1] = s[j-1], s[j]
		}
	}
}

// heapSort builds the heap and takes it apart in one loop, so that its sifting is inlined only once.
func heapSort[E any](s []E, less func(a, b E) bool) {
	for start, end := len(s)/2, len(s); end > 1; {
		if start > 0 {
			start--
		} else {
			end--
			s[0], s[end] = s[end], s[0]
		}
		for parent, child := start, 2*start+1; child < end; parent, child = child, 2*child+1 {
			if child+1 < end && less(s[child], s[child+1]) {
				child++
			}
			if !less(s[parent], s[child]) {
				break
			}
			s[parent], s[child] = s[child], s[parent]
		}
	}
}

// Swapper is what reflect.Swapper does, once the slice's type is known.
func Swapper[E any](s []E) func(i, j int) {
	return func(i, j int) {
		if uint(i) >= uint(len(s)) || uint(j) >= uint(len(s)) {
			panic("reflect: slice index out of range")
		}
		s[i], s[j] = s[j], s[i]
	}
}
