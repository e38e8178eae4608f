package hostmem

import (
	"fmt"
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
	via      types.Type // the pointer, slice, string or map that refers to it
	variable *types.Var
	code     *ir.Object // stands for its functions and interfaces, if it is a variable's
	links    []*Link
	number   int  // in inputs; Freeze renumbers it, to -1 if it is left out
	single   bool // the launch has one such pointer, so it could be direct
	direct   bool
	fixed    bool
	capacity bool // its capacity has been lifted

	scalars map[format.Input]ir.Type // that have been lifted

	family   *family // if it lies behind an interface
	box      bool
	table    bool // it is a part of a map
	unpinned bool // it lies behind a map or an interface, where the launcher asserts nothing
}

// A Link is a pointer of any kind in a node's element, or an array of them.
type Link struct {
	Path   []int // as in a [format.Link]
	Type   types.Type
	Target *Node // nil until it is followed

	Cases []*Case // of an interface or a function

	taken       map[types.Type]int // how many of each type's tags are among the cases
	family      *family
	opaque      *ir.Object // stands for a value that no device can follow
	switched    bool       // the kernel has had a switch on it
	loaded      bool       // Freeze has found a load of it
	stored      bool       // or a store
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

// InVariable reports whether n is a package-level variable, or lies behind one.
func (n *Node) InVariable() bool { return n.root().variable != nil }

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
	case *types.Pointer, *types.Slice, *types.Map:
		return true
	}
	return isString(t)
}

func isMap(t types.Type) bool {
	_, ok := t.Underlying().(*types.Map)
	return ok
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
		if types.Identical(up.via, k.Type) && !up.box && (!up.table || isMap(k.Type)) {
			if single = false; !up.single {
				k.Target = up
				return up
			}
		}
	}
	k.Target = n.newChild(n.nameOf(k), k.Type)
	k.Target.single = single
	return k.Target
}

// nameOf returns a link's name in the user's terms.
func (n *Node) nameOf(k *Link) string {
	if n.via != nil {
		if _, many := n.via.Underlying().(*types.Slice); many {
			return n.obj.Name + "[]" + k.name[len(n.obj.Name):]
		}
	}
	return k.name
}

// newChild returns a node for what a link of n's, of that type, refers to.
func (n *Node) newChild(name string, via types.Type) *Node {
	c := n.graph.newNode(name, layout.Target(via))
	inMap := n.via != nil && isMap(n.via)
	c.parent, c.via, c.code, c.family = n, via, n.code, n.family
	c.table, c.unpinned = isMap(via) || inMap, isMap(via) || n.unpinned
	switch root := n.root(); {
	case root.variable != nil: // all that lies behind a variable is read-only
		c.obj.ReadOnly = root.obj.ReadOnly
	case inMap:
		c.obj.ReadOnly = n.obj.ReadOnly
	case c.table:
		c.obj.ReadOnly = ir.Reason{
			Why: fmt.Sprintf("the map %s (%s) is the host's, which a kernel can only read; write results to a slice, or copy it with maps.Clone",
				name, types.TypeString(via, (*types.Package).Name)),
			Does: "writes it",
		}
	case n.graph.layouts.Of(c.obj.Go).Items:
		c.obj.ReadOnly = layout.SharesItem
	}
	return c
}

// root returns the variable that n is or lies behind, or else the launch's arguments.
func (n *Node) root() *Node {
	for n.variable == nil && n.parent != nil {
		n = n.parent
	}
	return n
}

// unfollowable returns what stands for a link that no device can follow.
func (n *Node) unfollowable(k *Link) *ir.Object {
	if k.opaque == nil {
		k.opaque = n.graph.unit.NewObject(ir.Object{Space: ir.Opaque, Name: "host", ReadOnly: ir.Reason{
			Why:  fmt.Sprintf("%s (%s) cannot be passed to a device; pass the data itself", n.nameOf(k), types.TypeString(k.Type, (*types.Package).Name)),
			Does: "reads it",
		}})
	}
	return k.opaque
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
func (n *Node) Follow(word *ir.Header, at ir.Offsets) (objects []*ir.Object) {
	for _, k := range n.matching(word.Go, at) {
		switch {
		case holdsCode(k.Type) && n.code != nil:
			return []*ir.Object{n.code}
		case holdsCode(k.Type):
			objects = append(objects, n.followCode(k, word.Word)...)
		case !followable(k.Type):
			return []*ir.Object{n.unfollowable(k)}
		// What the kernel can follow was found before the freeze. An analysis may now be less exact, and ask for more.
		case k.Target != nil || !n.graph.frozen:
			objects = append(objects, n.follow(k).obj)
		}
	}
	return objects
}

// Fixed implements [ir.Host].
func (n *Node) Fixed() bool { return n.fixed }

// Direct implements [ir.Host].
func (n *Node) Direct() bool { return n.direct }
