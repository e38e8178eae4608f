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
	if !g.typeImage(r.Ptr) {
		g.Gather(g.newImage(), nil)
	}
	return g
}

// A reacher builds a graph.
type reacher struct {
	*Graph
	source func(link unsafe.Pointer) unsafe.Pointer // where to read a link

	found   []found
	nodes   map[typeKey]*Node
	dynamic map[unsafe.Pointer]*Node // by the first word of an interface
	visited []*bitmap                // by the number of a node, if that has links
	tallies []tally                  // by the number of a node
	large   largeRanges
	stack   []Target
	roles   [pointer + 1]bitmap // the words that have each; the last counts
}

type typeKey struct {
	reflect.Type
	constant bool
}

// reach returns a graph that has no image yet.
func reach(element reflect.Type, r region.Range, made *Made, source func(unsafe.Pointer) unsafe.Pointer) *Graph {
	x := &reacher{
		Graph:  &Graph{element: element, root: extent{start: r.Start(), end: r.End()}, made: made},
		source: source, nodes: map[typeKey]*Node{}, dynamic: map[unsafe.Pointer]*Node{},
	}
	x.found = make([]found, 0, r.Size/element.Size()+1)
	x.enter(x.node(element, false), r, false)
	for len(x.stack) > 0 {
		t := x.stack[len(x.stack)-1]
		x.stack = x.stack[:len(x.stack)-1]
		visited := x.visited[t.Node.Number]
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
	x.lengths = map[reflect.Type]tally{}
	for _, n := range x.nodes {
		t := x.tallies[n.Number]
		t.add(x.lengths[n.Type])
		x.lengths[n.Type] = t
	}
	x.templated = &Walk{graph: x.Graph, longest: x.longest, DataSize: x.room, MirrorSize: x.imageSize()}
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
		n = &Node{Type: t, Stride: t.Size(), Number: len(x.nodes), text: key.constant}
		x.visited, x.tallies = append(x.visited, nil), append(x.tallies, tally{})
		if x.nodes[key] = n; region.HasPointers(t) {
			x.visited[n.Number] = new(bitmap)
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
	links := x.visited[n.Number] != nil
	if links {
		if r.Size == n.Stride && x.visited[n.Number].has(r.Start()/wordSize) {
			x.meetAgain(n)
			return
		}
		x.stack = append(x.stack, Target{Node: n, Data: r.Ptr, Len: int(r.Size / n.Stride)})
	}
	x.found = append(x.found, found{r.Start(), r.End(), classOf(links, box || n.text)})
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
	x.tallies[t.Node.Number].add(tally{1, t.Len})
	if !t.Node.text && (!box || x.visited[t.Node.Number] != nil) {
		x.roles[pointer].add(word)
	} else {
		x.roles[constantPointer].add(word)
	}
	if x.enter(t.Node, r, box); r.Start() < x.root.end && x.root.start < r.End() {
		x.leadsBack = true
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
	if second := unsafe.Add(at, wordSize); n.Stride == wordSize && x.visited[n.Number] != nil {
		x.visit(n, second)
	} else {
		x.follow(uintptr(second)/wordSize, Target{Node: n, Data: words[1], Len: 1}, true)
	}
}

// join sorts the extents, and makes one of those that overlap, or that are neighbours in one allocation, as the rows
// of a matrix are.
func (x *reacher) join() {
	slices.SortFunc(x.found, func(a, b found) int { return cmp.Compare(a.start, b.start) })
	joined := x.found[:1]
	for _, e := range x.found[1:] {
		last := &joined[len(joined)-1]
		switch {
		case e.start < last.end:
			last.class = classOf(last.class.links() || e.class.links(), last.class.constant() && e.class.constant())
			x.shared = x.shared || !last.class.constant()
		case e.start > last.end || e.class != last.class || kept.ObjectOf(e.start) != kept.ObjectOf(last.start):
			joined = append(joined, e)
			continue
		}
		last.end = max(last.end, e.end)
	}
	x.found = joined
}

// layOut gives the extents their offsets, and the image its roles.
func (x *reacher) layOut() {
	t := newExtentTable(x.found)
	x.extents, x.constantFrom, x.constantTo, x.room = t, t.offsetOf(constantWithLinks), t.offsetOf(withoutLinks), t.offsetOf(classes)
	x.Graph.roles, x.alive = make([]byte, uintptr(x.imageSize())/wordSize/2), slices.Grow(x.alive, len(x.found))
	for _, e := range x.found {
		// The collector may free the slice, and with it the graph, unless the graph leads back there.
		if x.leadsBack || e.start != x.root.start || e.end != x.root.end {
			x.alive = append(x.alive, pointerTo(e.start))
		}
	}
	t.stored(0, x.imageSize(), func(e extent) {
		for r := opaque; r <= pointer; r++ {
			x.roles[r].between(e.start/wordSize, (e.end-1)/wordSize, func(word uintptr) {
				x.setRole(int(uintptr(e.offset)/wordSize+word-e.start/wordSize), r)
			})
		}
	})
}

func (g *Graph) imageSize() int { return g.extents.offsetOf(constantWithout) }

// newImage gives g an image to be filled, and returns that.
func (g *Graph) newImage() []byte {
	g.image = region.Of(make([]uint64, g.imageSize()/8)).Bytes()
	return g.image
}

// typeImage makes g's image a copy of the slice's elements at an address, if nothing else has links, as with rows or
// strings. That copy has their type, so the collector sees its pointers, and alive need not repeat them. It reports
// whether it has done so.
func (g *Graph) typeImage(elements unsafe.Pointer) bool {
	root, _ := g.extents.around(g.root.start, g.root.end)
	alone := root.size() == g.root.size() && root.offset < granule && wholeGranules(root.offset+root.size()) == g.imageSize()
	size := int(g.element.Size())
	n, spare := root.size()/size, (granule+size-1)/size // spare elements fill the first and the last granule
	if !alone || g.leadsBack || 2*spare*size >= len(g.alive)*int(wordSize) {
		return false
	}
	typed := reflect.MakeSlice(reflect.SliceOf(g.element), n+2*spare, n+2*spare).Slice(spare, spare+n)
	reflect.Copy(typed, reflect.SliceAt(g.element, elements, n))
	g.image, g.alive = unsafe.Slice((*byte)(unsafe.Add(typed.UnsafePointer(), -root.offset)), g.imageSize()), nil
	return true
}
