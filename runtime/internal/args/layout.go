// Package args finds the host memory that a launch can reach. It uses reflection once for each kernel, to turn the
// field numbers of a description into offsets; a launch then only follows pointers.
package args

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/dynamic"
	"github.com/gokernel/gokernel/internal/format/hashmap"
)

// A Layout is a kernel's nodes, as this build lays them out.
type Layout struct {
	Nodes     []Node
	Stores    bool // the kernel may store links
	roomy     bool // some node is
	described []format.Node
	arena     int  // the Object of the nodes that are not direct
	clips     bool // the kernel may see the capacity of a slice that is neither a parameter nor Roomy
	forms     bool // some link has a Form

	tags  *tags
	types map[int]reflect.Type // of the tags, by number, as far as they are known
}

// A Node is a [format.Node] with its offsets.
type Node struct {
	Name     string
	Argument string // the name of the parameter or variable that leads to it
	Number   int
	Type     reflect.Type // of an element
	Stride   uintptr      // the size of an element
	Pointers []Link
	Stores   []Link // that the kernel may change; they have only an Offset, a Kind and a Type

	Direct, Copied, Read, Written, Headers, Roomy, Compared bool

	Variable bool // it is a package-level variable, or reached from one
	Object   int  // the node that device pointers to it name: see [format.Object]

	Clips     bool // it holds slices, and the kernel may see their capacities
	addressed bool // the kernel may compare its addresses
	text      bool // it is the bytes of strings, which never change
	resolved  bool

	// Of the node and all that it leads to:
	writes     bool // the kernel may write some that is in the arena
	variables  bool // some is behind a package-level variable
	unkept     bool // some has links that the kernel may store, or sees with Go's capacity, as no graph has them
	numbers    bool // some is numbered
	identities bool // some has one: see [Node.hasIdentity]
	walkable   bool // it has links or is in the arena, and all its links lead there: a [Walk] can start from it
}

// Resident reports whether a device needs the node's bytes, or at least a place for them.
func (n *Node) Resident() bool { return n.Read || n.Written || !n.Direct }

// NewLayout resolves a description against the type of the launcher's argument struct, and the dynamic types
// that the launcher gives, by their number among the tags.
func NewLayout(k *format.Kernel, root reflect.Type, given map[int]reflect.Type) (*Layout, error) {
	t := &tags{described: k.Tags, own: root.PkgPath(), catalogue: newCatalogue(k)}
	l, err := newLayout(k.Nodes, root, t, given)
	t.latest.Store(l)
	return l, err
}

func newLayout(nodes []format.Node, root reflect.Type, t *tags, types map[int]reflect.Type) (*Layout, error) {
	l := &Layout{Nodes: make([]Node, len(nodes)), described: nodes, tags: t, types: types}
	for i, n := range nodes {
		l.Nodes[i] = Node{
			Name: n.Name, Argument: n.Name[:strings.IndexAny(n.Name+".", ".[")], Number: i, Direct: n.Direct || i == 0, Copied: n.Copied || i == 0,
			Read: n.Read, Written: n.Written, Headers: n.Headers, Roomy: n.Roomy, Compared: n.Compared, Object: format.Object(nodes, i),
			addressed: n.Read && !n.NoAddress,
		}
	}
	if err := l.resolve(0, root); err != nil {
		return nil, fmt.Errorf("its generated files do not match its arguments (%w); run go generate", err)
	}
	for i := range l.Nodes[1:] {
		if l.Nodes[i+1].Copied {
			l.markVariable(i + 1)
		}
	}
	l.summarise()
	return l, nil
}

func (l *Layout) resolve(index int, element reflect.Type) error {
	if index < 0 || index >= len(l.Nodes) {
		return fmt.Errorf("there is no node %d", index)
	}
	n, described := &l.Nodes[index], &l.described[index]
	// Descriptions give sizes for 64-bit hosts. The others have only the Go device, which needs none.
	if index > 0 && unsafe.Sizeof(index) == 8 && described.Size != int64(element.Size()) {
		return fmt.Errorf("an element of %s has %d bytes, not %d", n.Name, element.Size(), described.Size)
	}
	if described.Shape != "" && described.Shape != dynamic.Shape(element) {
		return fmt.Errorf("%v, the type of %s, has changed", element, n.Name)
	}
	if n.resolved {
		return nil
	}
	n.resolved, n.Type, n.Stride = true, element, element.Size()
	if element == reflect.TypeFor[time.Location]() {
		loadLocalZone()
	}
	for _, link := range described.Links {
		if link.Holds > 0 { // its choice has it
			continue
		}
		if err := eachAt(link.Path, element, 0, func(t reflect.Type, offset uintptr) error { return l.addLink(n, link, t, offset) }); err != nil {
			return err
		}
	}
	for _, store := range described.Stores {
		if err := eachAt(store.Path, element, 0, func(t reflect.Type, offset uintptr) error {
			if links := LinksOf(t); len(links) != 1 || links[0].Type != t || n.Direct {
				return fmt.Errorf("%s holds a %v in place of a pointer that the kernel can store", n.Name, t)
			}
			n.Stores = append(n.Stores, Link{Offset: offset, Kind: t.Kind(), Type: t})
			return nil
		}); err != nil {
			return err
		}
	}
	for _, c := range described.Choices {
		var form *choice
		if err := eachAt(c.Path, element, 0, func(t reflect.Type, offset uintptr) (err error) {
			if form == nil {
				form, err = l.newChoice(n, c, t)
			}
			n.Pointers = append(n.Pointers, Link{Offset: offset, Kind: t.Kind(), Type: t, Form: form})
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

// localZone is the one that times have, even if the program has since changed time.Local.
var localZone = time.Local

// loadLocalZone does what package time does at the zone's first use, and a device cannot.
func loadLocalZone() { _ = localZone.String() }

// eachAt visits the values at the end of a path that starts at a value of type t, at that offset.
func eachAt(path []int, t reflect.Type, offset uintptr, visit func(reflect.Type, uintptr) error) error {
	if len(path) == 0 {
		return visit(t, offset)
	}
	switch kind, step := t.Kind(), path[0]; {
	case kind == reflect.Struct && step >= 0 && step < t.NumField():
		field := t.Field(step)
		return eachAt(path[1:], field.Type, offset+field.Offset, visit)
	case kind == reflect.Array && step == format.Each:
		for i := range t.Len() {
			if err := eachAt(path[1:], t.Elem(), offset+uintptr(i)*t.Elem().Size(), visit); err != nil {
				return err
			}
		}
		return nil
	}
	return fmt.Errorf("%v has no part %d", t, path[0])
}

// addLink adds to n the link that a value of type t is.
func (l *Layout) addLink(n *Node, link format.Link, t reflect.Type, offset uintptr) error {
	if link.Map != (t.Kind() == reflect.Map) {
		return fmt.Errorf("%s holds a %v in place of another type", n.Name, t)
	}
	switch kind := t.Kind(); kind {
	case reflect.Map:
		n.Pointers = append(n.Pointers, Link{Offset: offset, Kind: kind, Type: t, Form: mapForm{t, &l.Nodes[link.Node]}})
		return l.resolve(link.Node, hashmap.TypeOf(t))
	case reflect.String:
		n.Pointers = append(n.Pointers, Link{Offset: offset, Kind: kind, Type: t, To: &l.Nodes[link.Node]})
		l.Nodes[link.Node].text = true
		return l.resolve(link.Node, reflect.TypeFor[byte]())
	case reflect.Pointer, reflect.Slice:
		n.Pointers = append(n.Pointers, Link{Offset: offset, Kind: kind, Type: t, To: &l.Nodes[link.Node]})
		return l.resolve(link.Node, t.Elem())
	default:
		return fmt.Errorf("%s holds a %v in place of a pointer, slice or string", n.Name, t)
	}
}

func (l *Layout) markVariable(index int) {
	if n := &l.Nodes[index]; !n.Variable {
		n.Variable = true
		for target := range n.targets {
			l.markVariable(target.Number)
		}
	}
}

// Plain yields the node's pointers, slices and strings.
func (n *Node) Plain(yield func(*Link) bool) {
	for i := range n.Pointers {
		if n.Pointers[i].Form == nil && !yield(&n.Pointers[i]) {
			return
		}
	}
}

// Forms yields the node's other links.
func (n *Node) Forms(yield func(*Link) bool) {
	for i := range n.Pointers {
		if n.Pointers[i].Form != nil && !yield(&n.Pointers[i]) {
			return
		}
	}
}

// targets yields the nodes that n's links may lead to.
func (n *Node) targets(yield func(*Node) bool) {
	for i := range n.Pointers {
		link := &n.Pointers[i]
		nodes := []*Node{link.To}
		if link.Form != nil {
			nodes = link.Form.Nodes()
		}
		for _, target := range nodes {
			if !yield(target) {
				return
			}
		}
	}
}

// summarise tells each node what lies behind it.
func (l *Layout) summarise() {
	for i := range l.Nodes {
		n := &l.Nodes[i]
		n.writes, n.variables, n.walkable = n.Written && !n.Direct, n.Variable, !n.Copied && (!n.Direct || len(n.Pointers) > 0)
		n.Clips = !l.described[i].NoCapacity && slices.ContainsFunc(n.Pointers, func(k Link) bool { return k.Kind == reflect.Slice })
		if n.numbers = n.numbered(); !n.Direct {
			l.arena = n.Object
		}
		l.forms = l.forms || slices.ContainsFunc(n.Pointers, func(k Link) bool { return k.Form != nil })
		n.unkept, n.identities = n.linksDiffer(), n.hasIdentity()
		l.Stores, l.roomy = l.Stores || len(l.described[i].Stores) > 0, l.roomy || n.Roomy
		l.clips = l.clips || n.Clips && !n.Copied && slices.ContainsFunc(n.Pointers, func(k Link) bool { return k.Kind == reflect.Slice && !k.To.Roomy })
	}
	for changed := true; changed; {
		changed = false
		for i := range l.Nodes {
			n := &l.Nodes[i]
			for target := range n.targets {
				changed = changed || target.writes && !n.writes || target.variables && !n.variables || target.numbers && !n.numbers
				n.writes, n.variables, n.numbers = n.writes || target.writes, n.variables || target.variables, n.numbers || target.numbers
				changed, n.unkept = changed || target.unkept && !n.unkept, n.unkept || target.unkept
				changed, n.identities = changed || target.identities && !n.identities, n.identities || target.identities
				n.walkable = n.walkable && !target.Direct
			}
		}
	}
}

// linksDiffer reports whether the kernel may see n's own links other than as a graph has them.
func (n *Node) linksDiffer() bool {
	return len(n.Stores) > 0 || slices.ContainsFunc(n.Pointers, func(k Link) bool { return k.To != nil && k.To.Roomy })
}

// packable reports whether a launch's pack can hold all that the node leads to.
func (n *Node) packable() bool { return n.walkable && !n.writes && !n.variables }
