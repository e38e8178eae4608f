package args

import (
	"bytes"
	"maps"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// EditsOf returns the set's Edits that lie in some kept memory.
func (s *Set) EditsOf(m *kept.Memory) (edits []Edit) {
	for _, e := range s.Edits {
		if m.Graph != nil && m.Contains(wordAt(pointerTo(e.At))) {
			edits = append(edits, e)
		}
	}
	return edits
}

// Edited returns the graph that g becomes when a kernel has stored links in it, and a function that gives the new
// storage from the old. What the links lead to is kept with it. The host's own links stay until a Get.
func (g *Graph) Edited(edits []Edit) (next *Graph, storage func(old []byte) []byte) {
	patch := func(storage []byte) []byte {
		for i := range edits {
			e := &edits[i]
			words := [...]uintptr{uintptr(e.Data), uintptr(e.Len), uintptr(e.Cap)} // the edits keep alive what these hide
			if e.Type != nil {
				words[0], words[1] = uintptr(e.Type), uintptr(e.Data)
			}
			copy(storage[g.Offset(e.At):], region.Of(words[:(&Link{Kind: e.Kind}).Words()]).Bytes())
		}
		return storage
	}
	image := patch(bytes.Clone(g.image))
	made := &Made{ask: func(value unsafe.Pointer, build func() unsafe.Pointer) unsafe.Pointer {
		if table := g.made.find(value); table != nil {
			return table
		}
		return build()
	}}
	next = reach(g.element, g.slice(), made, func(at unsafe.Pointer) unsafe.Pointer {
		if offset := g.offsetOf(wordAt(at)); offset >= 0 && offset < len(image) {
			return unsafe.Pointer(&image[offset])
		}
		return at
	})
	made.ask = nil
	next.Gather(next.newImage(), nil)
	next.overlay(next.image, g, bytesIn(image), nil)
	next.typeImage(next.imageOf(next.slice()))
	next.inherit(g, nil)
	for _, e := range edits {
		if _, ok := next.extents.around(e.At, e.At+1); ok {
			next.stored[e.At] = e.Value
		}
	}
	return next, func(old []byte) []byte {
		storage := next.NewStorage()
		next.Gather(storage, nil)
		next.overlay(storage, g, bytesIn(patch(old)), nil)
		return storage
	}
}

// inherit takes the links that kernels have stored in an older graph, as far as g has them and a part, if any, does not.
func (g *Graph) inherit(old, part *Graph) {
	g.stored = map[uintptr]Value{}
	maps.Copy(g.stored, old.stored)
	maps.DeleteFunc(g.stored, func(at uintptr, _ Value) bool {
		_, kept := g.extents.around(at, at+1)
		return !kept || part != nil && part.offsetOf(wordAt(pointerTo(at))) >= 0
	})
}

// HasStored reports whether a kernel has stored any of the graph's links.
func (g *Graph) HasStored() bool { return len(g.stored) > 0 }

// GetStored gives the host those links, within some ranges that are in order.
func (g *Graph) GetStored(ranges []region.Range) {
	for at, v := range g.stored {
		if i := region.Search(ranges, at); i < len(ranges) && ranges[i].Start() <= at {
			v.Store(pointerTo(at))
		}
	}
}

// HostOf returns the host's memory that the storage has from an offset on, up to the end of that part of it.
func (g *Graph) HostOf(offset int) (r region.Range) {
	g.extents.stored(offset, offset+1, func(first extent) {
		e, _ := g.extents.around(first.start, first.end)
		r = region.Of(hostBytes(e.clip(first.start, e.end)))
	})
	return r
}
