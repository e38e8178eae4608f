package godevice

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format/hashmap"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A relocation makes a launch's arguments look as they do on any device: a slice's capacity is its length unless its node is
// Roomy, and kept memory is the device's copy.
//
// The argument struct is the launch's own, and is changed in place. A link anywhere else is in the user's memory,
// which others may be reading, so the kernel gets a shadow of that. Shadows hide their pointers from the collector,
// which is safe because the originals keep alive all that they refer to, unless the kernel stores links.
type relocation struct {
	shadows []shadow // sorted
	room    []uint64
	maps    map[unsafe.Pointer]reflect.Value // by the shadow of their table
	stored  []storedLink
}

type shadow struct {
	region.Range
	copy   unsafe.Pointer
	before []byte // the copy as the launch found it, if that stores links
}

func (m *relocation) apply(set *args.Set) error {
	nested := set.Spans[1:]
	if set.Unbundled || set.Layout.Stores && len(set.Kept) > 0 || slices.ContainsFunc(nested, func(s args.Span) bool { return mustChange(set, &s) }) {
		m.shadowLinks(set)
		for i := range nested {
			span := &nested[i]
			if !span.Copied && len(span.Pointers) > 0 && m.shadowOf(span.Range) != nil {
				m.redirect(set, span, m.moved(set, span.Range))
			}
		}
		if set.Layout.Stores {
			m.noteLinks()
		}
	}
	m.redirect(set, &set.Spans[0], set.Spans[0].Ptr)
	for table, made := range m.maps {
		hashmap.Fill(made, table)
	}
	return m.checkVariables(set)
}

func mustChange(set *args.Set, span *args.Span) bool {
	if span.Copied || span.Bundled || span.Kept != nil {
		return false
	}
	for link := range span.Plain {
		for i := range span.Len {
			h, t := link.Load(span.Element(i)), follow(set, link, span.Element(i))
			if span.Clips && h.Cap != t.Len || t.Len > 0 && set.KeptAt(t.Range()) != nil {
				return true
			}
		}
	}
	for link := range span.Forms {
		for i := 0; i < span.Len && len(set.Kept) > 0; i++ {
			if r := follow(set, link, span.Element(i)).Range(); r.Size > 0 && set.KeptAt(r) != nil {
				return true
			}
		}
	}
	return false
}

// shadowLinks copies all memory that holds links, together with what overlaps it, so that aliases stay aliases.
func (m *relocation) shadowLinks(set *args.Set) {
	regions := set.Merge(func(s *args.Span) bool {
		return (s.Kept == nil || set.Unbundled) && (s.Resident() || len(s.Pointers) > 0)
	})
	for _, i := range anchored(set, regions) {
		regions[i].Links = regions[i].Links && regions[i].Kept != nil
	}
	if set.Layout.Stores {
		m.typedShadows(set, regions)
		return
	}
	words := func(r *args.Region) int { return int(r.Size+15) / 8 }
	total := 0
	for i := range regions {
		if regions[i].Links {
			total += words(&regions[i])
		}
	}
	m.room = slices.Grow(m.room, total)[:total]
	free := m.room
	for i := range regions {
		if r := &regions[i]; r.Links {
			m.addShadow(r, unsafe.Add(unsafe.Pointer(&free[0]), r.Start()%8))
			free = free[words(r):]
		}
	}
}

func (m *relocation) addShadow(r *args.Region, at unsafe.Pointer) {
	copy(unsafe.Slice((*byte)(at), r.Size), home(r.Kept, r.Range).Bytes())
	m.shadows = append(m.shadows, shadow{Range: r.Range, copy: at})
}

// home returns the memory that has the bytes of r between launches, given what it is kept in, if anything.
func home(k *kept.Memory, r region.Range) region.Range {
	if k != nil {
		return copyOf(k, r)
	}
	return r
}

// shadowOf returns the shadow that has r, or nil.
func (m *relocation) shadowOf(r region.Range) *shadow {
	if i := region.Search(m.shadows, r.Start()); r.Size > 0 && i < len(m.shadows) && m.shadows[i].Contains(r) {
		return &m.shadows[i]
	}
	return nil
}

// anchored returns the numbers of the regions that must stay where they are. A kernel reads a package-level variable
// itself, so it finds the originals of all that lies behind one, and an argument must lead to the same. That cannot be
// if an argument leads on from there to kept memory, and then there are none.
func anchored(set *args.Set, regions []args.Region) (stay []int) {
	if !slices.ContainsFunc(set.Spans, func(s args.Span) bool { return s.Variable && !s.Copied }) {
		return nil
	}
	within, seen := make([][]*args.Span, len(regions)), make([]bool, len(regions))
	index := func(r region.Range) (int, bool) {
		i := region.Search(regions, r.Start())
		return i, r.Size > 0 && i < len(regions) && regions[i].Contains(r)
	}
	reach := func(r region.Range) {
		if i, ok := index(r); ok && !seen[i] {
			seen[i], stay = true, append(stay, i)
		}
	}
	for j := range set.Spans {
		span := &set.Spans[j]
		if i, ok := index(span.Range); ok && !span.Copied {
			if within[i] = append(within[i], span); span.Variable {
				reach(span.Range)
			}
		}
	}
	for next := 0; next < len(stay); next++ {
		for _, span := range within[stay[next]] {
			for j := range span.Pointers {
				for i := range span.Len {
					r := follow(set, &span.Pointers[j], span.Element(i)).Range()
					if !span.Variable && r.Size > 0 && set.KeptAt(r) != nil {
						return nil
					}
					reach(r)
				}
			}
		}
	}
	return stay
}

// moved returns where the kernel finds r.
func (m *relocation) moved(set *args.Set, r region.Range) unsafe.Pointer {
	if r.Size == 0 {
		return r.Ptr
	}
	if s := m.shadowOf(r); s != nil {
		return unsafe.Add(s.copy, r.Start()-s.Start())
	}
	return home(set.KeptAt(r), r).Ptr
}

// redirect sets the links in the copy of span at to.
func (m *relocation) redirect(set *args.Set, span *args.Span, to unsafe.Pointer) {
	m.redirectForms(set, span, to)
	from := linksOf(span)
	for link := range span.Plain {
		for i := range uintptr(span.Len) {
			t := follow(set, link, unsafe.Add(from, i*span.Stride))
			at := unsafe.Add(to, i*span.Stride+link.Offset)
			if t.Len > 0 {
				*(*unsafe.Pointer)(at) = m.moved(set, t.Range())
			}
			if link.Kind == reflect.Slice {
				(*args.Header)(at).Cap = t.Len
			}
		}
	}
}

// linksOf is [args.Span.Links] without snapshots, which Go's own code does not see.
func linksOf(span *args.Span) unsafe.Pointer {
	if span.Kept != nil {
		return span.Links()
	}
	return span.Ptr
}

// checkVariables refuses a launch where it shows that nothing can redirect a package-level variable.
func (m *relocation) checkVariables(set *args.Set) error {
	var writes []args.Region
	merged := false
	for i := range set.Spans {
		span := &set.Spans[i]
		if span.Compared && span.Kept != nil && slices.ContainsFunc(set.Spans, func(s args.Span) bool { return !s.Variable && !s.Compared && s.Overlaps(span.Range) }) {
			return fmt.Errorf("on the Go device, an argument leads to the device's copy of %s and a package-level variable to the host's, "+
				"so their pointers cannot be compared; pass it as an argument", span.Name)
		}
		if !span.Variable || span.Copied || !span.Read && !span.Written && (span.Kept == nil || !span.Headers) || m.moved(set, span.Range) == span.Ptr {
			continue
		}
		if !merged {
			writes, merged = set.Merge(func(s *args.Span) bool { return s.Written }), true
		}
		j := region.Search(writes, span.Start())
		written := j < len(writes) && writes[j].Overlaps(span.Range)
		if written || span.Kept != nil && differs(span) {
			return fmt.Errorf("on the Go device, a package-level variable leads only to the host's copy of %s, "+
				"and the device's differs; pass it as an argument", span.Name)
		}
	}
	return nil
}

// differs reports whether the host has other bytes or links than a kept span.
func differs(span *args.Span) bool {
	stored := copyOf(span.Kept, span.Range).Bytes()
	if g := args.GraphOf(span.Kept); g != nil {
		return g.Differs(span.Range, stored)
	}
	return !bytes.Equal(span.Bytes(), stored)
}

// undo copies back what the kernel changed in shadows.
func (m *relocation) undo(set *args.Set) {
	if set.Layout.Stores && len(m.shadows)+len(set.Kept) > 0 {
		m.bringHome(set)
	}
	if len(m.shadows) == 0 {
		return
	}
	for i := 1; i < len(set.Spans); i++ {
		span := &set.Spans[i]
		if !span.Copied && m.shadowOf(span.Range) != nil {
			restoreLinks(span, m.moved(set, span.Range))
		}
	}
	for i := range set.Spans {
		span := &set.Spans[i]
		if span.Written && m.shadowOf(span.Range) != nil {
			// Storing the links, even unchanged, would race with a launcher that is following them.
			host := home(span.Kept, span.Range).Bytes()
			for j, b := range unsafe.Slice((*byte)(m.moved(set, span.Range)), span.Size) {
				if host[j] != b {
					host[j] = b
				}
			}
		}
	}
	for _, link := range m.stored {
		link.Store(link.at)
	}
	m.shadows, m.room, m.maps, m.stored = region.Empty(m.shadows), region.Empty(m.room), nil, nil
}

func restoreLinks(span *args.Span, to unsafe.Pointer) {
	from := home(span.Kept, span.Range).Ptr
	for _, links := range [...][]args.Link{span.Pointers, span.Stores} {
		for _, link := range links {
			for i := range span.Len {
				offset := uintptr(i)*span.Stride + link.Offset
				copy(unsafe.Slice((*uintptr)(unsafe.Add(to, offset)), link.Words()),
					unsafe.Slice((*uintptr)(unsafe.Add(from, offset)), link.Words()))
			}
		}
	}
}
