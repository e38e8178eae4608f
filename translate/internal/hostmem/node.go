package hostmem

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/layout"
)

// A Node is a class of the host's memory: see [format.Node]. It is the [ir.Host] of its object.
type Node struct {
	graph    *Graph
	obj      *ir.Object
	parent   *Node
	via      types.Type // the pointer, slice or string that refers to it
	variable *types.Var
	code     *ir.Object // stands for its functions and interfaces, if it is a variable's
	links    []*Link
	number   int  // in inputs; Freeze renumbers it, to -1 if it is left out
	single   bool // the launch has one such pointer, so it could be direct
	direct   bool
	fixed    bool
	capacity bool // its capacity has been lifted
}

// A Link is a pointer of any kind in a node's element, or an array of them.
type Link struct {
	Path   []int // as in a [format.Link]
	Type   types.Type
	Target *Node // nil until it is followed

	name        string
	at          ir.Offsets
	first, last int64
}

// Object returns the node's object.
func (n *Node) Object() *ir.Object { return n.obj }

// Links returns the pointers in each of the node's elements.
func (n *Node) Links() []*Link { return n.links }

// Variable returns the package-level variable that the node is, or nil.
func (n *Node) Variable() *types.Var { return n.variable }

// IsText reports whether the node is the bytes of strings.
func (n *Node) IsText() bool { return n.via != nil && isString(n.via) }

func isString(t types.Type) bool { return types.Identical(t.Underlying(), types.Typ[types.String]) }

func (n *Node) findLinks(t types.Type, k Link) {
	y := n.graph.layouts.Of(t)
	if !y.Pointers {
		return
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i, at := range y.Fields {
			field := k
			field.Path, field.first, field.last = append(slices.Clip(k.Path), i), k.first+at, k.last+at
			if field.name = k.name + "." + u.Field(i).Name(); k.name == "" {
				field.name = u.Field(i).Name()
			}
			n.findLinks(u.Field(i).Type(), field)
		}
	case *types.Array:
		size := n.graph.layouts.Of(u.Elem()).Size
		k.name, k.Path, k.at, k.last = k.name+"[]", append(slices.Clip(k.Path), format.Each), k.at.Plus(size), k.last+y.Size-size
		n.findLinks(u.Elem(), k)
	default:
		k.Type, k.at.At = t, k.first
		n.links = append(n.links, &k)
	}
}

// followable reports whether a device can follow the host's values of type t.
func followable(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice:
		return true
	}
	return isString(t)
}

// follow returns the node that a link refers to. A type that refers to itself comes back to one node.
func (n *Node) follow(k *Link) *Node {
	if k.Target != nil {
		return k.Target
	}
	_, many := n.obj.Go.Underlying().(*types.Array)
	if n.via != nil {
		_, many = n.via.Underlying().(*types.Slice)
	}
	single := n.single && !many && k.first == k.last && !slices.Contains(k.Path, format.Each)
	for up := n; up.via != nil; up = up.parent {
		if types.Identical(up.via, k.Type) {
			if single = false; !up.single {
				k.Target = up
				return up
			}
		}
	}
	name := k.name
	if many && n.via != nil {
		name = n.obj.Name + "[]" + k.name[len(n.obj.Name):]
	}
	k.Target = n.graph.newNode(name, layout.Element(k.Type))
	k.Target.parent, k.Target.via, k.Target.single, k.Target.code = n, k.Type, single, n.code
	if n.graph.layouts.Of(k.Target.obj.Go).Items {
		k.Target.obj.ReadOnly = layout.SharesItem
	}
	if n.obj.ReadOnly.Why != "" && n.obj.ReadOnly != layout.SharesItem { // all that lies behind a variable is read-only
		k.Target.obj.ReadOnly = n.obj.ReadOnly
	}
	return k.Target
}

// matching returns the links that a header of type t at those offsets may be.
func (n *Node) matching(t types.Type, at ir.Offsets) (links []*Link) {
	at = at.Plus(n.obj.Elem)
	for _, k := range n.links {
		exact := at.Step == n.obj.Elem
		if at.Meets(k.at) && (!exact || k.first <= at.At && at.At <= k.last) &&
			types.IdenticalIgnoreTags(t.Underlying(), k.Type.Underlying()) {
			links = append(links, k)
		}
	}
	return links
}

// Follow implements [ir.Host].
func (n *Node) Follow(t types.Type, at ir.Offsets) (objects []*ir.Object) {
	for _, k := range n.matching(t, at) {
		switch k.Type.Underlying().(type) {
		case *types.Interface, *types.Signature:
			return []*ir.Object{cmp.Or(n.code, n.graph.opaque)}
		}
		if !followable(k.Type) {
			return []*ir.Object{n.graph.opaque}
		}
		// What the kernel can follow was found before the freeze. An analysis may now be less exact, and ask for more.
		if k.Target != nil || !n.graph.frozen {
			objects = append(objects, n.follow(k).obj)
		}
	}
	return objects
}

// Fixed implements [ir.Host].
func (n *Node) Fixed() bool { return n.fixed }

// Direct implements [ir.Host].
func (n *Node) Direct() bool { return n.direct }
