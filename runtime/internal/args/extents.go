package args

import (
	"math"
	"slices"
	"sort"
)

// An extent is addresses within one allocation, and their offset in a graph's storage. That has their alignment up to a
// granule, and two extents share no granule there.
type extent struct {
	start, end uintptr
	offset     int
}

func (e extent) size() int { return int(e.end - e.start) }

// clip returns the part of e between two addresses.
func (e extent) clip(start, end uintptr) extent {
	start = max(start, e.start)
	return extent{start, min(end, e.end), e.offset + int(start-e.start)}
}

// A class is a kind of memory. The storage has the classes in this order, and each in order of address.
type class int

const (
	withLinks class = iota
	constantWithLinks
	constantWithout
	withoutLinks
	classes // their number
)

func classOf(links, constant bool) class {
	switch {
	case links && constant:
		return constantWithLinks
	case links:
		return withLinks
	case constant:
		return constantWithout
	}
	return withoutLinks
}

func (c class) links() bool    { return c < constantWithout }
func (c class) constant() bool { return c == constantWithLinks || c == constantWithout }

// A found is an extent that has no offset yet.
type found struct {
	start, end uintptr
	class      class
}

// An extentTable is a graph's extents, in their order in the storage. There may be one for each short string, so it
// holds them in four bytes each, as distances within a group of neighbours.
type extentTable struct {
	groups  []group // and one more, which has only offset and first
	entries []entry
	firsts  [classes + 1]int // the first group of each class
}

// A group is extents of one class that follow each other. Only the last may be large.
type group struct {
	start, end uintptr // of its first extent, and of its last
	offset     int     // of its first granule
	first      int     // entry
}

// maxGroup keeps the search within a group short.
const maxGroup = 128

// An entry is where an extent starts on the host, and where the one before it ends in the storage.
type entry struct{ start, after uint16 }

func wholeGranules(bytes int) int { return (bytes + granule - 1) &^ (granule - 1) }

// newExtentTable lays out extents that are sorted and disjoint.
func newExtentTable(all []found) extentTable {
	t := extentTable{entries: make([]entry, 0, len(all))}
	end := 0 // of the storage so far
	for c := range classes {
		var g *group
		for _, e := range all {
			if e.class != c {
				continue
			}
			if g == nil || len(t.entries)-g.first == maxGroup || e.start-g.start > math.MaxUint16 || end-g.offset > math.MaxUint16 {
				end = wholeGranules(end)
				t.groups = append(t.groups, group{start: e.start, offset: end, first: len(t.entries)})
				g = &t.groups[len(t.groups)-1]
			}
			t.entries = append(t.entries, entry{uint16(e.start - g.start), uint16(end - g.offset)})
			g.end, end = e.end, wholeGranules(end)+int(e.start%granule+e.end-e.start)
		}
		t.firsts[c+1] = len(t.groups)
	}
	t.groups = slices.Concat(t.groups, []group{{offset: wholeGranules(end), first: len(t.entries)}}) // with none to spare
	return t
}

// offsetOf returns where a class starts in the storage. That of classes is the storage's size.
func (t *extentTable) offsetOf(c class) int { return t.groups[t.firsts[c]].offset }

// at returns the extent of entry i, which is in group k.
func (t *extentTable) at(k, i int) extent {
	g, own := &t.groups[k], t.entries[i]
	start := g.start + uintptr(own.start)
	within := wholeGranules(int(own.after)) + int(start%granule)
	if i+1 == t.groups[k+1].first {
		return extent{start, g.end, g.offset + within}
	}
	return extent{start, start + uintptr(int(t.entries[i+1].after)-within), g.offset + within}
}

// groupAfter returns the first group of a class that ends after an address, or else the first of the next class.
// A launch may search for each of its links, and package slices would take three times as long.
func (t *extentTable) groupAfter(c class, address uintptr) int {
	low, high := t.firsts[c], t.firsts[c+1]
	for low < high {
		if middle := int(uint(low+high) / 2); t.groups[middle].end > address {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// entryAt returns the last entry of group k that starts by an address, or else its first.
func (t *extentTable) entryAt(k int, address uintptr) int {
	g := &t.groups[k]
	i, distance := g.first, int(min(address-min(address, g.start), math.MaxUint16))
	for n := t.groups[k+1].first - i; n > 1; n -= n / 2 {
		// The mask takes the place of a branch that no processor could predict.
		i += n / 2 &^ ((distance - int(t.entries[i+n/2].start)) >> 31)
	}
	return i
}

// around returns the extent that holds those addresses.
func (t *extentTable) around(start, end uintptr) (extent, bool) {
	for c := range classes {
		if k := t.groupAfter(c, start); k < t.firsts[c+1] && t.groups[k].start <= start {
			if e := t.at(k, t.entryAt(k, start)); start < e.end && end <= e.end {
				return e, true
			}
		}
	}
	return extent{}, false
}

// between yields, whole and in order, the extents of a class that overlap those addresses. It reports whether yield
// always returned true.
func (t *extentTable) between(c class, start, end uintptr, yield func(extent) bool) bool {
	for k := t.groupAfter(c, start); k < t.firsts[c+1] && t.groups[k].start < end; k++ {
		for i := t.entryAt(k, start); i < t.groups[k+1].first; i++ {
			if e := t.at(k, i); e.start >= end {
				return true
			} else if start < e.end && !yield(e) {
				return false
			}
		}
	}
	return true
}

// parts yields what the extents have of some addresses, class by class.
func (t *extentTable) parts(start, end uintptr, yield func(extent)) {
	for c := range classes {
		t.between(c, start, end, func(e extent) bool {
			yield(e.clip(start, end))
			return true
		})
	}
}

// stored yields, in order, what the extents have of the storage between two offsets.
func (t *extentTable) stored(from, to int, yield func(part extent)) {
	k := sort.Search(len(t.groups)-1, func(k int) bool { return t.groups[k+1].offset > from })
	for ; k < len(t.groups)-1 && t.groups[k].offset < to; k++ {
		first, end := t.groups[k].first, t.groups[k+1].first
		first += sort.Search(end-first-1, func(i int) bool { return t.groups[k].offset+int(t.entries[first+i+1].after) > from })
		for i := first; i < end; i++ {
			e := t.at(k, i)
			if e.offset >= to {
				return
			}
			if skip, size := max(from-e.offset, 0), min(to-e.offset, e.size()); skip < size {
				yield(e.clip(e.start+uintptr(skip), e.start+uintptr(size)))
			}
		}
	}
}
