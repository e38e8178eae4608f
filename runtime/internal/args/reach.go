package args

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format/hashmap"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// NewGraph returns the graph of the elements of that type in r, by the host's links.
func NewGraph(element reflect.Type, r region.Range) *Graph {
	g := reach(element, r, new(Made), func(at unsafe.Pointer) unsafe.Pointer { return at })
	g.overlay(g.image, g.extents, hostBytes, nil)
	return g
}

// A reacher builds a graph.
type reacher struct {
	*Graph
	source func(link unsafe.Pointer) unsafe.Pointer // where to read a link

	nodes    map[typeKey]*Node
	dynamic  map[unsafe.Pointer]*Node // by the first word of an interface
	visited  map[*Node]*bitmap
	tallies  map[*Node]*tally
	large    largeRanges
	stack    []Target
	roles    [pointer + 1]bitmap // the words that have each; the last counts
	rootUsed bool                // a link leads into the slice's own extent
}

type typeKey struct {
	reflect.Type
	constant bool
}

// The classes of memory, in their order in the storage. An extent has its class as its offset until it is laid out.
const (
	withLinks = iota
	constantWithLinks
	constantWithout
	withoutLinks
)

// reach returns a graph whose image is yet to be filled.
func reach(element reflect.Type, r region.Range, made *Made, source func(unsafe.Pointer) unsafe.Pointer) *Graph {
	x := &reacher{
		Graph:  &Graph{element: element, root: extent{start: r.Start(), end: r.End()}, made: made},
		source: source, nodes: map[typeKey]*Node{}, dynamic: map[unsafe.Pointer]*Node{}, visited: map[*Node]*bitmap{},
		tallies: map[*Node]*tally{},
	}
	x.extents = make([]extent, 0, r.Size/element.Size()+1)
	x.enter(x.node(element, false), r, false)
	for len(x.stack) > 0 {
		t := x.stack[len(x.stack)-1]
		x.stack = x.stack[:len(x.stack)-1]
		visited := x.visited[t.Node]
		for i := range uintptr(t.Len) {
			if at := unsafe.Add(t.Data, i*t.Node.Stride); visited.add(uintptr(at) / wordSize) {
				x.visit(t.Node, at)
			} else {
				x.meetAgain(t.Node)
			}
		}
	}
	x.join()
	x.layOut()
	x.listChanging()
	x.lengths = map[reflect.Type]tally{}
	for n, t := range x.tallies {
		t.add(x.lengths[n.Type])
		x.lengths[n.Type] = *t
	}
	x.templated = &Walk{graph: x.Graph, longest: x.longest, DataSize: x.room, MirrorSize: len(x.image)}
	return x.Graph
}

// constantTypes are those that nothing changes, and whose addresses Go's own code compares.
var constantTypes = []reflect.Type{reflect.TypeFor[time.Location](), reflect.TypeOf(errors.New("")).Elem()}

// node returns the node for elements of a type. A constant one leads only to others.
func (x *reacher) node(t reflect.Type, constant bool) *Node {
	key := typeKey{t, constant || slices.Contains(constantTypes, t)}
	n := x.nodes[key]
	if n == nil {
		if t == reflect.TypeFor[time.Location]() {
			loadLocalZone()
		}
		n = &Node{Type: t, Stride: t.Size(), text: key.constant}
		x.tallies[n] = new(tally)
		if x.nodes[key] = n; region.HasPointers(t) {
			x.visited[n] = new(bitmap)
			x.addLinks(n, t, 0)
		}
	}
	return n
}

func (x *reacher) addLinks(n *Node, t reflect.Type, offset uintptr) {
	if !region.HasPointers(t) {
		return
	}
	link := Link{Offset: offset, Kind: t.Kind(), Type: t}
	switch link.Kind {
	case reflect.Struct:
		for field := range t.Fields() {
			x.addLinks(n, field.Type, offset+field.Offset)
		}
		return
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			x.addLinks(n, t.Elem(), offset+i*t.Elem().Size())
		}
		return
	case reflect.String:
		link.To = x.node(reflect.TypeFor[byte](), true)
	case reflect.Pointer, reflect.Slice:
		link.To = x.node(t.Elem(), n.text)
	case reflect.Map:
		link.To = x.node(hashmap.TypeOf(t), false)
	default:
	}
	n.Pointers = append(n.Pointers, link)
}

// enter adds elements of n to the graph. Those of a box, which is the value in an interface, never change.
func (x *reacher) enter(n *Node, r region.Range, box bool) {
	if r.Size < large {
		x.add(n, r, box)
		return
	}
	old := r.Size
	x.large.add(n, r, func(fresh region.Range) {
		x.add(n, fresh, box)
		old -= fresh.Size
	})
	if old > 0 {
		x.meetAgain(n)
	}
}

// meetAgain notes that a second link leads to some elements of n.
func (x *reacher) meetAgain(n *Node) { x.shared = x.shared || !n.text }

func (x *reacher) add(n *Node, r region.Range, box bool) {
	links := x.visited[n] != nil
	if links {
		if r.Size == n.Stride && x.visited[n].has(r.Start()/wordSize) {
			x.meetAgain(n)
			return
		}
		x.stack = append(x.stack, Target{Node: n, Data: r.Ptr, Len: int(r.Size / n.Stride)})
	}
	x.extents = append(x.extents, extent{r.Start(), r.End(), class(links, box || n.text)})
}

func class(links, constant bool) int {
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

func (x *reacher) visit(n *Node, element unsafe.Pointer) {
	for i := range n.Pointers {
		link := &n.Pointers[i]
		at := unsafe.Add(element, link.Offset)
		from, word := x.source(at), uintptr(at)/wordSize
		x.roles[opaque].addAll(word, word+uintptr(link.Words())-1)
		first := *(*unsafe.Pointer)(from)
		switch {
		case first == nil:
		case link.Kind == reflect.Interface:
			x.visitInterface(link.Type, at, from)
		case link.Kind == reflect.Map:
			table := x.made.Table(link.Type, from)
			x.roles[mapPointer].add(word)
			x.maps = append(x.maps, keptMap{link.Type, uintptr(at), uintptr(table)})
			x.enter(link.To, region.Range{Ptr: table, Size: link.To.Stride}, false)
		case link.To == nil: // a function, a channel or an unsafe.Pointer
			x.alive = append(x.alive, first)
		default:
			if link.Kind != reflect.Pointer {
				x.roles[length].add(word + 1)
			}
			if link.Kind == reflect.Slice {
				x.roles[capacity].add(word + 2)
			}
			alone := Link{Kind: link.Kind}
			if h := alone.Load(from); h.Data != nil {
				x.follow(word, Target{Node: link.To, Data: h.Data, Len: h.Len}, false)
			} else {
				x.alive = append(x.alive, first)
			}
		}
	}
}

// follow adds what the pointer in a word refers to.
func (x *reacher) follow(word uintptr, t Target, box bool) {
	r := t.Range()
	if r.Size == 0 {
		x.roles[emptyPointer].add(word)
		x.alive, x.longest = append(x.alive, t.Data), max(x.longest, t.Len)
		return
	}
	x.tallies[t.Node].add(tally{1, t.Len})
	if !t.Node.text && (!box || x.visited[t.Node] != nil) {
		x.roles[pointer].add(word)
	} else {
		x.roles[constantPointer].add(word)
	}
	if x.enter(t.Node, r, box); r.Start() < x.root.end && x.root.start < r.End() {
		x.rootUsed = true
	}
}

func (x *reacher) visitInterface(t reflect.Type, at, from unsafe.Pointer) {
	words := (*[2]unsafe.Pointer)(from)
	n := x.dynamic[words[0]]
	if n == nil {
		n = x.node(reflect.NewAt(t, from).Elem().Elem().Type(), false)
		x.dynamic[words[0]] = n
	}
	// An interface holds a value that is one pointer as it is, and any other in a box.
	if second := unsafe.Add(at, wordSize); n.Stride == wordSize && x.visited[n] != nil {
		x.visit(n, second)
	} else {
		x.follow(uintptr(second)/wordSize, Target{Node: n, Data: words[1], Len: 1}, true)
	}
}

// join sorts the extents, and makes one of those that overlap, or that are neighbours in one allocation, as the rows
// of a matrix are.
func (x *reacher) join() {
	slices.SortFunc(x.extents, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	joined := x.extents[:1]
	for _, e := range x.extents[1:] {
		last := &joined[len(joined)-1]
		switch {
		case e.start < last.end:
			constant := func(class int) bool { return class == constantWithLinks || class == constantWithout }
			last.offset = class(min(last.offset, e.offset) < constantWithout, constant(last.offset) && constant(e.offset))
			x.shared = x.shared || !constant(last.offset)
		case e.start > last.end || e.offset != last.offset || kept.ObjectOf(e.start) != kept.ObjectOf(last.start):
			joined = append(joined, e)
			continue
		}
		last.end = max(last.end, e.end)
	}
	if x.extents = joined; len(joined) < cap(joined)*7/8 {
		x.extents = slices.Clone(joined)
	}
}

// layOut gives the extents their offsets, and the image its roles.
func (x *reacher) layOut() {
	granules := func(e extent) int { return int((e.end+granule-1)/granule-e.start/granule) * granule }
	var next [withoutLinks + 2]int // by class
	for _, e := range x.extents {
		next[e.offset+1] += granules(e)
	}
	for i := range next[1:] {
		next[i+1] += next[i]
	}
	x.constantFrom, x.constantTo, x.room = next[constantWithLinks], next[withoutLinks], next[withoutLinks+1]
	x.image = region.Of(make([]uint64, next[constantWithout]/8)).Bytes()
	x.Graph.roles, x.alive = make([]role, uintptr(len(x.image))/wordSize), slices.Grow(x.alive, len(x.extents))
	for i := range x.extents {
		e := &x.extents[i]
		class := e.offset
		e.offset = next[class] + int(e.start%granule)
		next[class] += granules(*e)
		// The collector may free the slice, and with it the graph, unless the graph leads back there.
		if x.rootUsed || e.start != x.root.start || e.end != x.root.end {
			x.alive = append(x.alive, pointerTo(e.start))
		}
		for r := opaque; r <= pointer && class < constantWithout; r++ {
			x.roles[r].between(e.start/wordSize, (e.end-1)/wordSize, func(word uintptr) {
				x.Graph.roles[uintptr(e.offset)/wordSize+word-e.start/wordSize] = r
			})
		}
	}
}

func (x *reacher) listChanging() {
	for _, e := range x.extents {
		if x.constant(e) {
			continue
		}
		if x.changing = append(x.changing, e); len(x.changing) > len(x.extents)/16 {
			x.changing = x.extents
			return
		}
	}
}
