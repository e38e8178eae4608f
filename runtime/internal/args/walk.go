package args

import (
	"cmp"
	"errors"
	"reflect"
	"runtime"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
)

// A Walk is all that some memory leads to, found on all cores and held without a span for each link. It does not change.
//
// It is the marking of a compacting collector (Kermany and Petrank's Compressor, 2006). Each link sets the bits of the
// granules that it refers to, and a granule's place on the device is the number of bits before its own. So memory that
// many links share is there once, overlapping slices overlap, and copying goes in order of address, whatever the order
// of the links.
//
// The walk of plain memory is a pack. That of a kept [Graph] follows the graph's image, and serves only to mirror it.
type Walk struct {
	layout *Layout
	starts []Target // those of direct nodes are the roots; a graph's are in its image
	graph  *Graph
	made   *Made

	nodes   []walkedNode // by number
	spaces  []*space
	longest int      // see [Set.Longest]
	unknown *Unknown // see [Set.Unknown]
	mirrors []int    // by the number of a root: where it is mirrored

	longestLink int // of the roots' links to leaves

	// DataSize is the bytes that it takes in the arena, and MirrorSize those in the headers buffer.
	DataSize, MirrorSize int
}

type walkedNode struct {
	space    *space
	elements *bitmap // the first word of each that is reached, if it has links
	lengths  tally
}

// A granule is the unit of packing. Go aligns most allocations to it, so neighbours make long runs, and rows keep the
// alignment that wide loads need.
const granule = 16

// A space is the part of a pack that holds the elements of one type. Nodes of that type may be the same memory, and
// then share their mirror.
type space struct {
	granules                 bitmap
	offset                   int // in the pack
	read, headers, addressed bool
}

// batch is how many elements or starts a worker takes at a time.
const batch = 8192

// newWalk finds all that starts lead to. If check is set, it hears of each range of a pack, and may fail the walk.
func newWalk(layout *Layout, starts []Target, graph *Graph, made *Made, check func(*Node, region.Range) error) (*Walk, error) {
	w := &Walk{layout: layout, starts: starts, graph: graph, made: made, nodes: make([]walkedNode, len(layout.Nodes))}
	for _, t := range starts {
		w.prepare(t.Node)
	}
	markers := make([]marker, runtime.GOMAXPROCS(0))
	for i := range markers {
		markers[i] = marker{Walk: w, check: check, lengths: make([]tally, len(w.nodes), len(w.nodes)+8)} // a cache line apart
	}
	err := inParallel(len(markers), (len(starts)+batch-1)/batch, func(worker, i int) error {
		for _, t := range starts[i*batch : min(len(starts), (i+1)*batch)] {
			if !t.Node.Direct {
				markers[worker].enter(t.Node, t.Range())
			}
		}
		return markers[worker].err
	})
	for _, t := range starts {
		if err == nil && t.Node.Direct {
			err = w.markRoot(markers, t)
		}
	}
	for i := range layout.Nodes {
		if err == nil && w.nodes[i].elements != nil {
			err = w.markNode(markers, &layout.Nodes[i])
		}
	}
	for i := range markers {
		markers[i].pen.flush()
		for n, t := range markers[i].lengths {
			w.nodes[n].lengths.add(t)
		}
		w.longestLink = max(w.longestLink, markers[i].longestLink)
		w.longest, w.unknown = max(w.longest, markers[i].longest), cmp.Or(w.unknown, markers[i].met)
	}
	return w, err
}

// prepare gives bitmaps to n and all that it leads to.
func (w *Walk) prepare(n *Node) {
	own := &w.nodes[n.Number]
	if own.space != nil {
		return
	}
	if !n.Direct {
		own.space = w.spaceFor(n)
		s := own.space
		s.read, s.headers, s.addressed = s.read || n.Read, s.headers || n.Headers, s.addressed || n.addressed
		if len(n.Pointers) > 0 {
			own.elements = new(bitmap)
		}
	}
	for target := range n.targets {
		w.prepare(target)
	}
}

func (w *Walk) spaceFor(n *Node) *space {
	for i, other := range w.nodes {
		if m := &w.layout.Nodes[i]; other.space != nil && (w.graph != nil || m.text == n.text && alike(m.Type, n.Type)) {
			return other.space
		}
	}
	w.spaces = append(w.spaces, new(space))
	return w.spaces[len(w.spaces)-1]
}

// alike reports whether a kernel could convert pointers to one of two types into pointers to the other.
func alike(a, b reflect.Type) bool {
	return a == b || a.Kind() == b.Kind() && a.Size() == b.Size() && a.ConvertibleTo(b)
}

func (w *Walk) markRoot(markers []marker, t Target) error {
	return inParallel(len(markers), (t.Len+batch-1)/batch, func(worker, i int) error {
		m, n := &markers[worker], t.Node
		first, count := unsafe.Add(t.Data, uintptr(i*batch)*n.Stride), uintptr(min(batch, t.Len-i*batch))
		for j := range n.Pointers {
			if link := &n.Pointers[j]; w.toLeaves(link) && m.check == nil {
				m.coverAll(link, first, count, n.Stride)
				continue
			}
			for k := uintptr(0); k < count && m.err == nil; k++ {
				m.follow(&n.Pointers[j], unsafe.Add(first, k*n.Stride))
			}
		}
		return m.err
	})
}

// coverAll follows one link to rows or strings, in that many elements. Those are most of most packs, and lie side by
// side, so the common case makes no call.
func (m *marker) coverAll(link *Link, first unsafe.Pointer, count, stride uintptr) {
	granules, size, longest := &m.nodes[link.To.Number].space.granules, link.To.Stride, uintptr(m.longestLink)
	links, elements := unsafe.Add(first, link.Offset), uintptr(0)
	for i := range count {
		h := (*bareHeader)(unsafe.Add(links, i*stride))
		longest, elements = max(longest, h.len), elements+h.len
		bytes := h.len * size
		from, last := h.address/granule, (h.address+bytes-1)/granule
		switch held := m.pen.slot(from); {
		case bytes == 0:
			m.longest = max(m.longest, int(h.len))
		case bytes >= large:
			m.enter(link.To, region.Range{Ptr: pointerTo(h.address), Size: bytes})
		case held.word == from/64 && held.word == last/64 && held.of == granules:
			held.bits |= 2<<(last%64) - 1<<(from%64)
		default:
			m.pen.addAll(granules, from, last)
		}
	}
	m.longestLink = int(longest)
	m.lengths[link.To.Number].add(tally{int(count), int(elements)})
}

// toLeaves reports whether a link of a pack is a slice or a string whose elements have no links to follow.
func (w *Walk) toLeaves(link *Link) bool {
	return w.graph == nil && link.plain() && link.Kind != reflect.Pointer && w.nodes[link.To.Number].elements == nil
}

// markNode follows the links of n's elements, in order of address. Nodes have their turns in order, which leaves only
// the links to n and to earlier nodes to be followed depth first.
func (w *Walk) markNode(markers []marker, n *Node) error {
	elements := w.nodes[n.Number].elements
	chunks := elements.sorted()
	return inParallel(len(markers), len(chunks), func(worker, i int) error {
		m := &markers[worker]
		m.turn = n.Number
		elements.between(chunks[i].first, chunks[i].first+chunkBits-1, func(word uintptr) {
			for m.stack = append(m.stack, element{n, word * wordSize}); len(m.stack) > 0 && m.err == nil; {
				e := m.stack[len(m.stack)-1]
				m.stack = m.stack[:len(m.stack)-1]
				m.cover(w.nodes[e.node.Number].space, e.address, e.node.Stride)
				m.visit(e.node, pointerTo(e.address))
			}
		})
		return m.err
	})
}

// pointerTo returns a pointer to memory that is known to be alive. Checkptr would refuse a plain conversion.
func pointerTo(address uintptr) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&address)) }

// A marker is one worker of a walk.
type marker struct {
	*Walk
	check   func(*Node, region.Range) error
	turn    int // the node's that is being marked
	stack   []element
	large   largeRanges
	lengths []tally // by node
	pen     pen     // for granules
	met     *Unknown
	err     error

	longest, longestLink int

	_ [128]byte // keeps workers off each other's cache lines
}

type element struct {
	node    *Node
	address uintptr
}

func (m *marker) visit(n *Node, at unsafe.Pointer) {
	for i := range n.Pointers {
		if link := &n.Pointers[i]; link.plain() {
			h := link.Load(at)
			m.reach(Target{Node: link.To, Data: h.Data, Len: h.Len})
		} else {
			m.follow(link, at)
		}
	}
}

func (m *marker) follow(link *Link, at unsafe.Pointer) {
	if t, err := link.Follow(at, m.made); err == nil {
		m.reach(t)
	} else if err = note(&m.met, err); err != nil {
		m.err = err
	}
}

var errLeavesGraph = errors.New("it leads out of its kept memory, since the kernel follows a pointer as another type; do not keep it")

func (m *marker) reach(t Target) {
	r := t.Range()
	if r.Size == 0 {
		m.longest = max(m.longest, t.Len)
		return
	}
	if m.lengths[t.Node.Number].add(tally{1, t.Len}); m.graph != nil {
		if len(t.Node.Pointers) == 0 {
			return
		}
		if r.Ptr = m.graph.imageOf(r); r.Ptr == nil {
			m.err = errLeavesGraph
			return
		}
	}
	m.enter(t.Node, r)
}

// enter marks elements of n, which are in the image if the walk is a graph's.
func (m *marker) enter(n *Node, r region.Range) {
	if m.check != nil && m.err == nil {
		m.err = m.check(n, r)
	}
	if r.Size < large {
		m.mark(n, r)
	} else {
		m.large.add(n, r, func(fresh region.Range) { m.mark(n, fresh) })
	}
}

func (m *marker) mark(n *Node, r region.Range) {
	own := &m.nodes[n.Number]
	if own.elements == nil {
		m.cover(own.space, r.Start(), r.Size)
		return
	}
	for at := r.Start(); at < r.End(); at += n.Stride {
		if own.elements.add(at/wordSize) && n.Number <= m.turn {
			m.stack = append(m.stack, element{n, at})
		}
	}
}

func (m *marker) cover(s *space, address, size uintptr) {
	m.pen.addAll(&s.granules, address/granule, (address+size-1)/granule)
}

// large is the size from which a walk remembers a range, so as to spend no time on it again. A million links may
// refer to one long slice, or to all its suffixes.
const large = 2048

// largeRanges are those that a walk has met. Slices of one node can overlap without their elements being the same, so
// there is a set for each remainder of their addresses.
type largeRanges map[element]*region.Set

// add passes the parts of r that are new to fresh.
func (l *largeRanges) add(n *Node, r region.Range, fresh func(region.Range)) {
	if *l == nil {
		*l = largeRanges{}
	}
	key := element{node: n}
	if len(n.Pointers) > 0 {
		key.address = r.Start() % n.Stride
	}
	known := (*l)[key]
	if known == nil {
		known = new(region.Set)
		(*l)[key] = known
	}
	from := r.Start()
	for old := range known.Over(r) {
		if from < old.Start() {
			fresh(r.Clip(from, old.Start()))
		}
		from = old.End()
	}
	if from < r.End() {
		fresh(r.Clip(from, r.End()))
	}
	known.Add(r)
}
