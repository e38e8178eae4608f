package args

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A Span is what one pointer, slice or string refers to.
type Span struct {
	region.Range // with a nil Ptr if the link is nil
	*Node
	Len     int          // with the spare ones
	Spare   int          // see [Target]
	Kept    *kept.Memory // that holds all of it
	Current bool         // its Value is up to date, and stays so
	Bundled bool         // a bundle has its mirror, and all that it leads to

	// Copy, if set, is where a snapshot has its bytes, since the program may go on to change them.
	Copy unsafe.Pointer
}

// Value returns the memory that has the span's bytes as the launch is to see them.
func (s *Span) Value() region.Range { return region.Range{Ptr: cmp.Or(s.Copy, s.Ptr), Size: s.Size} }

// Element returns the address of element i.
func (s *Span) Element(i int) unsafe.Pointer { return unsafe.Add(s.Ptr, uintptr(i)*s.Stride) }

// Links returns the address from which to read the links of the span's elements. Those of kept memory are as they were
// at its Keep or last Put.
func (s *Span) Links() unsafe.Pointer {
	if g := GraphOf(s.Kept); g != nil {
		if image := g.imageOf(s.Range); image != nil {
			return image
		}
	}
	return s.Value().Ptr
}

// A Set is the memory of one launch. It is reused from launch to launch, so that a steady one allocates nothing.
type Set struct {
	Layout *Layout

	// Spans starts with one for each node, which is empty unless the node is direct. Those of the others follow.
	Spans []Span

	// Bundles have the rest of the memory, which has no spans.
	Bundles []Bundle

	// Made is nil unless a link has a [Form].
	Made *Made

	// Unknown, if set, is the first value that the kernel has no code for.
	Unknown *Unknown

	// Kept is the memory that Spans and Bundles name, sorted. The set holds a reference to each.
	Kept []*kept.Memory

	// Longest is the most elements in any slice. Those of size zero may be more than memory could hold.
	Longest int

	// Live is the parts of regions with a Copy that launches write, sorted. There the copy is out of date.
	Live []region.Range

	// Unbundled says that the links of its kept memory are not as any bundle has them, so all of that has spans.
	Unbundled bool

	// Edits are the links that the launch has stored in kept memory.
	Edits []Edit

	graphs  []*kept.Memory // those of Kept that are graphs
	entries []int          // for each of those, how many links lead into it from outside
	changes changes
	stowed  [][]Span // see [SpanCache]
	order   []*Span
	regions []Region
}

// FindKept sets each span's Kept. Find returns a reference.
func (s *Set) FindKept(find func(region.Range) (*kept.Memory, error)) error {
	defer s.sortKept()
	var last *kept.Memory
	for i := range s.Spans {
		span := &s.Spans[i]
		if span.Size == 0 || span.Copied || span.Kept != nil {
			continue
		}
		if last != nil && last.Contains(span.Range) {
			span.Kept = last
			continue
		}
		m, err := find(span.Range)
		if err != nil && span.Resident() {
			return fmt.Errorf("argument %s: %w", span.Name, err)
		}
		if span.Kept = m; m != nil {
			s.Kept, last = append(s.Kept, m), m
		}
	}
	return nil
}

// sortKept puts Kept in order, and drops its repeats.
func (s *Set) sortKept() {
	slices.SortFunc(s.Kept, func(a, b *kept.Memory) int { return cmp.Compare(a.Base, b.Base) })
	n := 0
	for _, m := range s.Kept {
		if n > 0 && s.Kept[n-1] == m {
			m.Release()
		} else {
			s.Kept[n], n = m, n+1
		}
	}
	s.Kept = slices.Delete(s.Kept, n, len(s.Kept))
}

// KeptAt returns the set's kept memory that holds r, if any.
func (s *Set) KeptAt(r region.Range) *kept.Memory {
	if i := region.Search(s.Kept, r.Start()); i < len(s.Kept) && s.Kept[i].Contains(r) {
		return s.Kept[i]
	}
	return s.graphAt(r)
}

// graphAt is KeptAt for graphs alone. It needs no order.
func (s *Set) graphAt(r region.Range) *kept.Memory {
	for _, m := range s.graphs {
		if m.Contains(r) {
			return m
		}
	}
	return nil
}

// Swap puts m in the place of some kept memory, which stands for the same addresses.
func (s *Set) Swap(old, m *kept.Memory) {
	s.Kept[slices.Index(s.Kept, old)] = m
	if i := slices.Index(s.graphs, old); i >= 0 {
		s.graphs[i] = m
	}
	if b := s.BundleOf(old); b != nil {
		b.Kept = m
	}
	for i := range s.Spans {
		if s.Spans[i].Kept == old {
			s.Spans[i].Kept = m
		}
	}
}

// Largest returns the node whose spans have the most bytes in the arena.
func (s *Set) Largest() *Node {
	bytes := make([]uintptr, len(s.Layout.Nodes))
	for _, span := range s.Spans[len(bytes):] {
		bytes[span.Number] += span.Size
	}
	return &s.Layout.Nodes[slices.Index(bytes, slices.Max(bytes))]
}

// A Region is spans that overlap, joined.
type Region struct {
	region.Range
	Kept    *kept.Memory
	Copy    unsafe.Pointer // as a span's
	Arena   bool           // a span is not direct
	Links   bool           // a span holds links
	Written bool
	Spare   bool // a span is Appendable
	Used    int  // how many spans are read or written
}

// Merge returns the sorted regions of the spans that want accepts, apart from those of copied nodes.
// They last until the next call.
func (s *Set) Merge(want func(*Span) bool) []Region {
	s.order, s.regions = region.Empty(s.order), region.Empty(s.regions)
	for i := range s.Spans {
		if span := &s.Spans[i]; span.Size > 0 && !span.Copied && want(span) {
			s.order = append(s.order, span)
		}
	}
	slices.SortFunc(s.order, func(a, b *Span) int { return cmp.Compare(a.Start(), b.Start()) })
	for _, span := range s.order {
		if n := len(s.regions); n == 0 || !s.regions[n-1].Overlaps(span.Range) {
			s.regions = append(s.regions, Region{Range: span.Range, Kept: span.Kept, Copy: span.Copy})
		}
		r := &s.regions[len(s.regions)-1]
		r.Range = r.Union(span.Range)
		r.Arena = r.Arena || !span.Direct
		r.Links = r.Links || len(span.Pointers)+len(span.Stores) > 0
		r.Spare = r.Spare || span.Appendable()
		r.Written = r.Written || span.Written
		if span.Read || span.Written {
			r.Used++
		}
	}
	return s.regions
}

// Reset lets go of all that the set refers to.
func (s *Set) Reset() {
	for _, m := range s.Kept {
		m.Release()
	}
	s.Spans, s.Kept, s.Longest = region.Empty(s.Spans), region.Empty(s.Kept), 0
	s.order, s.regions = region.Empty(s.order), region.Empty(s.regions)
	s.Bundles, s.graphs, s.entries, s.Made = region.Empty(s.Bundles), region.Empty(s.graphs), s.entries[:0], nil
	s.Live, s.stowed = region.Empty(s.Live), nil
	s.Unknown, s.Unbundled, s.Edits = nil, false, nil
	s.changes.reset()
}
