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
	Len     int
	Kept    *kept.Memory // that holds all of it
	Current bool         // its Value is up to date, and stays so

	// Copy, if set, is where a snapshot has its bytes, since the program may go on to change them.
	Copy unsafe.Pointer
}

// Value returns the memory that has the span's bytes as the launch is to see them.
func (s *Span) Value() region.Range { return region.Range{Ptr: cmp.Or(s.Copy, s.Ptr), Size: s.Size} }

// Element returns the address of element i.
func (s *Span) Element(i int) unsafe.Pointer { return unsafe.Add(s.Ptr, uintptr(i)*s.Stride) }

// A Set is the memory of one launch. It is reused from launch to launch, so that a steady one allocates nothing.
type Set struct {
	Layout *Layout

	// Spans starts with one for each node, which is empty unless the node is direct. Those of the others follow.
	Spans []Span

	// Kept is the memory that Spans name, sorted. The set holds a reference to each.
	Kept []*kept.Memory

	// Longest is the most elements in any slice. Those of size zero may be more than memory could hold.
	Longest int

	// Live is the parts of regions with a Copy that launches write, sorted. There the copy is out of date.
	Live []region.Range

	changes changes
	packed  [][]Span // see [SpanCache]
	order   []*Span
	regions []Region
}

// A visit is a span that has been followed. Arguments can share memory, and link in cycles.
type visit struct {
	node int
	ptr  unsafe.Pointer
	len  int
}

// Collect finds the spans that the argument struct at root leads to.
func (s *Set) Collect(layout *Layout, root unsafe.Pointer) {
	s.Layout = layout
	for i := range layout.Nodes {
		s.Spans = append(s.Spans, Span{Node: &layout.Nodes[i]})
	}
	var seen map[visit]bool
	s.add(0, Header{Data: root, Len: 1}, &seen)
	for i := len(layout.Nodes); i < len(s.Spans); i++ {
		s.descend(s.Spans[i], &seen)
	}
}

// add notes a span. It descends at once only into direct ones, since a list of the others may be very long.
func (s *Set) add(node int, h Header, seen *map[visit]bool) {
	n := &s.Layout.Nodes[node]
	span := Span{Range: region.Range{Ptr: h.Data, Size: uintptr(h.Len) * n.Stride}, Node: n, Len: h.Len}
	s.Longest = max(s.Longest, h.Len)
	if n.Direct {
		s.Spans[node] = span
		s.descend(span, seen)
		return
	}
	if span.Size == 0 {
		return
	}
	if len(n.Pointers) > 0 {
		v := visit{node, h.Data, h.Len}
		if (*seen)[v] {
			return
		}
		if *seen == nil {
			*seen = map[visit]bool{}
		}
		(*seen)[v] = true
	}
	s.Spans = append(s.Spans, span)
}

func (s *Set) descend(span Span, seen *map[visit]bool) {
	for _, link := range span.Pointers {
		for i := range span.Len {
			s.add(link.Node, link.Load(span.Element(i)), seen)
		}
	}
}

// FindKept sets each span's Kept. Find returns a reference.
func (s *Set) FindKept(find func(region.Range) (*kept.Memory, error)) error {
	defer s.sortKept()
	var last *kept.Memory
	for i := range s.Spans {
		span := &s.Spans[i]
		if span.Size == 0 || span.Copied {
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
	return nil
}

// A Region is spans that overlap, joined.
type Region struct {
	region.Range
	Kept    *kept.Memory
	Copy    unsafe.Pointer // as a span's
	Arena   bool           // a span is not direct
	Links   bool           // a span holds links
	Written bool
	Used    int // how many spans are read or written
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
		r.Links = r.Links || len(span.Pointers) > 0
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
	s.Live, s.packed = region.Empty(s.Live), nil
	s.changes.reset()
}
