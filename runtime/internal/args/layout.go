// Package args finds the host memory that a launch can reach. It uses reflection once for each kernel, to turn the
// field numbers of a description into offsets; a launch then only follows pointers.
package args

import (
	"fmt"
	"reflect"
	"time"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
)

// A Layout is a kernel's nodes, as this build lays them out.
type Layout struct {
	Nodes     []Node
	described []format.Node
}

// A Node is a [format.Node] with its offsets.
type Node struct {
	Name     string
	Stride   uintptr // the size of an element
	Pointers []Link

	Direct, Copied, Read, Written, Headers bool

	Variable bool // it is a package-level variable, or reached from one
	Object   int  // the node that device pointers to it name: see [format.Object]

	text     bool // it is the bytes of strings, which never change
	resolved bool
}

// Resident reports whether a device needs the node's bytes, or at least a place for them.
func (n *Node) Resident() bool { return n.Read || n.Written || !n.Direct }

// A Link is one pointer, slice or string in an element.
type Link struct {
	Offset uintptr
	Kind   reflect.Kind
	Node   int
}

// A Header is a slice as Go lays it out. A string has the first two fields, and a pointer the first.
type Header struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// Load reads the link from the element at p. It gives a pointer the length 1 unless it is nil, and an empty string
// no address.
func (l Link) Load(p unsafe.Pointer) Header {
	at := unsafe.Add(p, l.Offset)
	if l.Kind == reflect.Slice {
		return *(*Header)(at)
	}
	if l.Kind == reflect.String {
		if s := *(*string)(at); s != "" {
			return Header{unsafe.Pointer(unsafe.StringData(s)), len(s), len(s)}
		}
	} else if data := *(*unsafe.Pointer)(at); data != nil {
		return Header{data, 1, 1}
	}
	return Header{}
}

// Peek is Load for the element at an offset in a snapshot. The collector does not follow that, so an address in it
// may have become free.
func (l Link) Peek(p unsafe.Pointer, element uintptr) (address uintptr, length int) {
	at := unsafe.Add(p, element+l.Offset)
	if address, length = *(*uintptr)(at), 1; l.Kind != reflect.Pointer {
		length = *(*int)(unsafe.Add(at, unsafe.Sizeof(address)))
	}
	if address == 0 || l.Kind == reflect.String && length == 0 {
		return 0, 0
	}
	return address, length
}

// Words returns how many words the link takes.
func (l Link) Words() int {
	if l.Kind == reflect.Slice {
		return 3
	}
	if l.Kind == reflect.String {
		return 2
	}
	return 1
}

// NewLayout resolves a description against the type of the launcher's argument struct.
func NewLayout(nodes []format.Node, root reflect.Type) (*Layout, error) {
	l := &Layout{make([]Node, len(nodes)), nodes}
	for i, n := range nodes {
		l.Nodes[i] = Node{
			Name: n.Name, Direct: n.Direct || i == 0, Copied: n.Copied || i == 0,
			Read: n.Read, Written: n.Written, Headers: n.Headers, Object: format.Object(nodes, i),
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
	if n.resolved {
		return nil
	}
	n.resolved, n.Stride = true, element.Size()
	if element == reflect.TypeFor[time.Location]() {
		_ = time.Local.String() // package time loads the local zone at its first use, which a device cannot do
	}
	for _, link := range described.Links {
		if err := l.follow(n, link, element, 0); err != nil {
			return err
		}
	}
	return nil
}

// follow adds to n the links at the end of a path that starts at a value of type t, at an offset in n's element.
func (l *Layout) follow(n *Node, link format.Link, t reflect.Type, offset uintptr) error {
	kind := t.Kind()
	if len(link.Path) == 0 {
		n.Pointers = append(n.Pointers, Link{offset, kind, link.Node})
		if kind == reflect.String {
			err := l.resolve(link.Node, reflect.TypeFor[byte]())
			if err == nil {
				l.Nodes[link.Node].text = true
			}
			return err
		}
		if kind == reflect.Pointer || kind == reflect.Slice {
			return l.resolve(link.Node, t.Elem())
		}
		return fmt.Errorf("%s holds a %v in place of a pointer, slice or string", n.Name, t)
	}
	step, rest := link.Path[0], format.Link{Path: link.Path[1:], Node: link.Node}
	switch {
	case kind == reflect.Struct && step >= 0 && step < t.NumField():
		field := t.Field(step)
		return l.follow(n, rest, field.Type, offset+field.Offset)
	case kind == reflect.Array && step == format.Each:
		for i := range t.Len() {
			if err := l.follow(n, rest, t.Elem(), offset+uintptr(i)*t.Elem().Size()); err != nil {
				return err
			}
		}
		return nil
	}
	return fmt.Errorf("%v has no part %d", t, step)
}

func (l *Layout) markVariable(index int) {
	if n := &l.Nodes[index]; !n.Variable {
		n.Variable = true
		for _, link := range n.Pointers {
			l.markVariable(link.Node)
		}
	}
}
