package args

import (
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A Graph is a slice whose elements hold links, with all that it reaches, and where each byte lies in kept storage. It
// goes by types, since any kernel may use it, and does not change. It implements [kept.Graph].
//
// The storage has the host's bytes. First comes the memory with links, and last the memory without; between the two,
// and partly of each, lies what is constant, such as strings. That is the graph's private copy: other graphs may have
// it too, and a launch that gets it from elsewhere takes it for plain memory.
type Graph struct {
	element reflect.Type
	root    extent // the slice, whose offset is not set
	extents extentTable

	constantFrom, constantTo, room int // in the storage
	longest                        int // see [Set.Longest]

	lengths map[reflect.Type]tally // see [Set.MeanLength]
	shared  bool                   // two ways may lead to the same memory, which is not constant

	leadsBack bool // a link leads into the slice itself

	// Image is the memory with links as it was kept, since the host is free to change its own. It hides its pointers
	// from the collector, and alive has them, so that no other object gets a kept address. But see typeImage.
	image []byte
	roles []byte // of each word of the image, two to a byte
	alive []unsafe.Pointer
	made  *Made
	maps  []keptMap

	stored map[uintptr]Value // the links that kernels have stored, by address

	templated *Walk // serves any kernel whose links are not numbered

	mu    sync.Mutex
	walks []*Walk // the last used is last
}

// A role is what a word of an image is.
type role uint8

const (
	plain           role = iota // no part of a link
	opaque                      // a part that only a Form can mirror, or a nil pointer
	mapPointer                  // which stands for a table
	length                      // of a slice or a string
	capacity                    // which a kernel sees as the length before it
	emptyPointer                // to no bytes
	constantPointer             // to something that is the same in any copy
	pointer                     // to anything else
)

func (g *Graph) role(word int) role { return role(g.roles[word>>1] >> (word & 1 * 4) & 15) }

func (g *Graph) setRole(word int, r role) {
	pair, shift := &g.roles[word>>1], word&1*4
	*pair = *pair&^(15<<shift) | byte(r)<<shift
}

// GraphOf returns the graph of some kept memory, or nil if that is nil or a slice without links.
func GraphOf(m *kept.Memory) *Graph {
	if m == nil {
		return nil
	}
	g, _ := m.Graph.(*Graph)
	return g
}

// Room implements [kept.Graph].
func (g *Graph) Room() int { return g.room }

func (g *Graph) constant(e extent) bool {
	return g.constantFrom <= e.offset && e.offset < g.constantTo
}

// offsetOf returns where the storage has r, or -1.
func (g *Graph) offsetOf(r region.Range) int {
	if e, ok := g.extents.around(r.Start(), r.End()); ok {
		return e.offset + int(r.Start()-e.start)
	}
	return -1
}

// Offset implements [kept.Graph].
func (g *Graph) Offset(address uintptr) int {
	e, _ := g.extents.around(address, address+1)
	return e.offset + int(address-e.start)
}

// Contains implements [kept.Graph].
func (g *Graph) Contains(r region.Range) bool {
	e, ok := g.extents.around(r.Start(), r.End())
	return ok && !g.constant(e)
}

// Between implements [kept.Graph].
func (g *Graph) Between(start, end uintptr, yield func(start, end uintptr) bool) bool {
	each := func(e extent) bool { return yield(e.start, e.end) }
	return g.extents.between(withLinks, start, end, each) && g.extents.between(withoutLinks, start, end, each)
}

// imageOf returns where the image has r, or nil.
func (g *Graph) imageOf(r region.Range) unsafe.Pointer {
	if offset := g.offsetOf(r); offset >= 0 && offset < len(g.image) {
		return unsafe.Pointer(&g.image[offset])
	}
	return nil
}

func (g *Graph) imageOffset(p unsafe.Pointer) int {
	return int(uintptr(p) - region.Of(g.image).Start())
}

// imageWithin returns the offsets of the part of the image that lies at those addresses.
func (g *Graph) imageWithin(address, size uintptr) (start, end int) {
	image := region.Of(g.image)
	return int(max(address, image.Start()) - image.Start()), int(min(address+size, image.End()) - image.Start())
}

// maxWalks is how many of its walks a graph remembers.
const maxWalks = 8

// walk returns a walk that includes all that a kernel reaches from starts. Any part of the kept slice counts as the
// whole, so that launches on its windows share one mirror.
func (g *Graph) walk(layout *Layout, starts []Target) (*Walk, error) {
	if !slices.ContainsFunc(starts, func(t Target) bool { return t.Node.numbers }) {
		return g.templated, nil
	}
	starts = slices.Clone(starts)
	for i, t := range starts {
		r := t.Range()
		if t.Node.Type == g.element && g.root.start <= r.Start() && r.End() <= g.root.end {
			t.Data, t.Len = unsafe.Add(t.Data, -int(r.Start()-g.root.start)), g.root.size()/int(t.Node.Stride)
		}
		// A walk starts in the image, and so does not keep the slice itself alive.
		if t.Data = g.imageOf(t.Range()); t.Data == nil {
			return nil, errLeavesGraph
		}
		starts[i] = t
	}
	starts = slices.Compact(starts)
	g.mu.Lock()
	defer g.mu.Unlock()
	var w *Walk
	if i := slices.IndexFunc(g.walks, func(w *Walk) bool { return w.layout == layout && slices.Equal(w.starts, starts) }); i >= 0 {
		w = g.walks[i]
		g.walks = slices.Delete(g.walks, i, i+1)
	} else {
		var err error
		if w, err = newWalk(layout, starts, g, g.made, nil); err != nil {
			return nil, err
		}
		w.layOut()
	}
	g.walks = append(slices.Delete(g.walks, 0, max(0, len(g.walks)+1-maxWalks)), w)
	return w, nil
}
