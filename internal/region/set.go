package region

import "iter"

// Everything is a range that overlaps all others.
var Everything = Range{Size: ^uintptr(0)}

// A Set is a union of ranges, held as disjoint ones. Its zero value is empty.
type Set struct{ tree Tree[Range] }

// IsEmpty reports whether the set holds nothing.
func (s *Set) IsEmpty() bool { return s.tree.IsEmpty() }

// Reset empties the set, and keeps its room.
func (s *Set) Reset() { s.tree.Reset() }

// All yields the set's ranges in order.
func (s *Set) All() iter.Seq[Range] { return s.tree.All() }

// Over yields, whole and in order, the set's ranges that overlap r.
func (s *Set) Over(r Range) iter.Seq[Range] { return s.tree.Between(r.Start(), r.End()) }

// Between is Over for the addresses from start up to end.
func (s *Set) Between(start, end uintptr) iter.Seq[Range] { return s.tree.Between(start, end) }

// Overlaps reports whether the set holds a byte of r.
func (s *Set) Overlaps(r Range) bool {
	_, ok := s.tree.First(r.Start(), r.End())
	return ok
}

// Contains reports whether one of the set's ranges holds all of r.
func (s *Set) Contains(r Range) bool {
	first, ok := s.tree.First(r.Start(), r.End())
	return ok && first.Contains(r)
}

// Add adds ranges that are not empty.
func (s *Set) Add(ranges ...Range) {
next:
	for _, r := range ranges {
		for old := range s.Over(r) {
			if old.Contains(r) {
				continue next
			}
			r = r.Union(old)
			s.tree.Delete(old.Start())
		}
		s.tree.Insert(r.Start(), r.End(), r)
	}
}

// Remove takes out the set's ranges that overlap r, whole.
func (s *Set) Remove(r Range) {
	for old := range s.Over(r) {
		s.tree.Delete(old.Start())
	}
}
