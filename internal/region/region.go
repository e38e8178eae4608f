// Package region is arithmetic on ranges of host memory.
//
// Separate allocations can be adjacent, so ranges are joined only where they truly overlap. That also keeps every
// range within one allocation.
package region

import (
	"slices"
	"unsafe"
)

// A Range is bytes of host memory. It holds a real pointer, so the collector cannot reuse its addresses.
type Range struct {
	Ptr  unsafe.Pointer
	Size uintptr
}

// Of returns the range of a slice's elements.
func Of[T any](s []T) Range {
	var element T
	return Range{unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s)) * unsafe.Sizeof(element)}
}

// Start returns the address of the first byte.
func (r Range) Start() uintptr { return uintptr(r.Ptr) }

// End returns the address after the last byte.
func (r Range) End() uintptr { return uintptr(r.Ptr) + r.Size }

// Bytes returns the memory itself.
func (r Range) Bytes() []byte { return unsafe.Slice((*byte)(r.Ptr), r.Size) }

// Overlaps reports whether r and s share a byte.
func (r Range) Overlaps(s Range) bool { return max(r.Start(), s.Start()) < min(r.End(), s.End()) }

// Contains reports whether r holds all of s.
func (r Range) Contains(s Range) bool { return r.Start() <= s.Start() && s.End() <= r.End() }

// Union returns the range that covers r and s, which overlap.
func (r Range) Union(s Range) Range {
	if s.Start() < r.Start() {
		r, s = s, r
	}
	return Range{r.Ptr, max(r.End(), s.End()) - r.Start()}
}

// Clip returns the part of r between two addresses.
func (r Range) Clip(start, end uintptr) Range {
	start, end = max(start, r.Start()), min(end, r.End())
	if start >= end {
		return Range{}
	}
	return Range{unsafe.Add(r.Ptr, start-r.Start()), end - start}
}

// Search returns the index of the first of the sorted, disjoint ranges that ends after address.
func Search[T interface{ End() uintptr }](list []T, address uintptr) int {
	i, _ := slices.BinarySearchFunc(list, address, func(r T, address uintptr) int {
		if r.End() > address {
			return 1
		}
		return -1
	})
	return i
}

// Empty returns list with no elements, to be filled again. It lets go of their pointers, and of room that only an
// unusual launch needed.
func Empty[T any](list []T) []T {
	if cap(list) > 1<<12 {
		return nil
	}
	clear(list)
	return list[:0]
}
