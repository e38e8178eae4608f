package lower

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// OpenCL promises 1,024 bytes of parameters. These may go to the launch's own values and buffers; what is beyond
// them is read from memory.
const (
	parameterBytes = 720
	nodeBytes      = 32
)

// arguments is the host's memory as far as the kernel has followed it.
type arguments struct {
	root      *node
	params    int // fields of the root
	nodes     []*node
	variables map[*types.Var]*node
	opaque    *ir.Object
	spent     int64 // of parameterBytes
}

// A node is a class of the host's memory: see [format.Node].
type node struct {
	l        *Lowering
	obj      *ir.Object
	parent   *node
	via      types.Type // the pointer, slice or string that refers to it
	variable *types.Var
	code     *ir.Object // stands for its functions and interfaces, if it is a variable's
	links    []*link
	number   int
	single   bool // the launch has one such pointer, so it could be direct
	direct   bool
	fixed    bool
}

// A link is a pointer of any kind in a node's element, or an array of them.
type link struct {
	name   string
	path   []int
	typ    types.Type
	at     ir.Offsets
	first  int64
	last   int64
	target *node
}

func (l *Lowering) newNode(name string, t types.Type) *node {
	n := &node{l: l, number: len(l.arguments.nodes)}
	n.obj = l.NewObject(ir.Object{Space: ir.Global, Name: name, Go: t, Elem: l.layout(t).size, Count: -1, Host: n})
	n.findLinks(t, link{name: name})
	l.arguments.nodes = append(l.arguments.nodes, n)
	return n
}

func (n *node) findLinks(t types.Type, k link) {
	y := n.l.layout(t)
	if !y.pointers {
		return
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i, at := range y.fields {
			field := k
			field.path, field.first, field.last = append(slices.Clip(k.path), i), k.first+at, k.last+at
			if field.name = k.name + "." + u.Field(i).Name(); k.name == "" {
				field.name = u.Field(i).Name()
			}
			n.findLinks(u.Field(i).Type(), field)
		}
	case *types.Array:
		size := n.l.layout(u.Elem()).size
		k.name, k.path, k.at, k.last = k.name+"[]", append(slices.Clip(k.path), format.Each), k.at.Plus(size), k.last+y.size-size
		n.findLinks(u.Elem(), k)
	default:
		k.typ, k.at.At = t, k.first
		n.links = append(n.links, &k)
	}
}

// followable reports whether a device can follow the host's values of type t.
func followable(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice:
		return true
	}
	return is(t, types.IsString)
}

// parameters makes node 0, and returns the kernel's arguments as loads from it.
func (l *Lowering) parameters(fn *ssa.Function) []val {
	item := slices.IndexFunc(fn.Params, func(p *ssa.Parameter) bool { return isItem(p.Type()) })
	var fields []*types.Var
	for i, p := range slices.Delete(slices.Clone(fn.Params), item, item+1) {
		name := p.Name()
		if slices.ContainsFunc(fields, func(f *types.Var) bool { return f.Name() == name }) || name == "_" {
			name = fmt.Sprintf("%s·%d", name, i)
		}
		fields = append(fields, types.NewField(p.Pos(), l.config.Package, name, p.Type(), false))
	}
	t := types.NewStruct(fields, nil)
	root := l.newNode("", t)
	root.obj.Name, root.direct, root.single, root.fixed = "arguments", true, true, true
	l.arguments.root, l.arguments.params, l.arguments.variables = root, len(fields), map[*types.Var]*node{}
	l.arguments.opaque = l.NewObject(ir.Object{Space: ir.Opaque, Name: "host", ReadOnly: ir.Reason{
		Why:  "an interface, function, map or channel cannot be passed to a device; pass its concrete value, or a number that selects it",
		Does: "reads one from the launch's arguments",
	}})
	var args []val
	for i, at := range l.layout(t).fields {
		l.Pos = &ir.Pos{User: cmp.Or(fields[i].Pos(), l.config.Pos)}
		args = append(args, l.part(val{l.Ref(root.obj), l.Int(at)}, fields[i].Type()))
	}
	l.Pos = &ir.Pos{User: l.config.Pos}
	return slices.Insert(args, item, val{l.Bool(true)})
}

// launchVariable returns a package-level variable as it is at the launch.
func (l *Lowering) launchVariable(v *types.Var, code *ir.Object) *ir.Object {
	n := l.arguments.variables[v]
	if n == nil {
		n = l.variableNode(v)
		n.fixed, n.code, l.arguments.variables[v] = true, code, n
		l.standsFor(n.obj, original{v.Type(), v.Name(), v})
	}
	return n.obj
}

func (l *Lowering) variableNode(v *types.Var) *node {
	n := l.newNode(v.Name(), v.Type())
	n.parent, n.variable, n.direct, n.single = l.arguments.root, v, true, true
	n.obj.ReadOnly = writesVariable(v.Name())
	return n
}

func writesVariable(name string) ir.Reason {
	return ir.Reason{
		Why:  "a kernel cannot write a package-level variable; pass a slice or a pointer to write to",
		Does: "writes " + name,
	}
}

// follow returns the node that a link refers to. A type that refers to itself comes back to one node.
func (n *node) follow(k *link) *node {
	if k.target != nil {
		return k.target
	}
	_, many := n.obj.Go.Underlying().(*types.Array)
	if n.via != nil {
		_, many = n.via.Underlying().(*types.Slice)
	}
	single := n.single && !many && k.first == k.last && !slices.Contains(k.path, format.Each)
	for up := n; up.via != nil; up = up.parent {
		if types.Identical(up.via, k.typ) {
			if single = false; !up.single {
				k.target = up
				return up
			}
		}
	}
	name := k.name
	if many && n.via != nil {
		name = n.obj.Name + "[]" + k.name[len(n.obj.Name):]
	}
	k.target = n.l.newNode(name, element(k.typ))
	k.target.parent, k.target.via, k.target.single, k.target.obj.ReadOnly = n, k.typ, single, n.obj.ReadOnly
	k.target.code = n.code
	return k.target
}

// matching returns the links that a header of type t at those offsets may be.
func (n *node) matching(t types.Type, at ir.Offsets) (links []*link) {
	at = at.Plus(n.obj.Elem)
	for _, k := range n.links {
		exact := at.Step == n.obj.Elem
		if at.Meets(k.at) && (!exact || k.first <= at.At && at.At <= k.last) &&
			types.IdenticalIgnoreTags(t.Underlying(), k.typ.Underlying()) {
			links = append(links, k)
		}
	}
	return links
}

// Follow implements [ir.Host].
func (n *node) Follow(t types.Type, at ir.Offsets) (objects []*ir.Object) {
	for _, k := range n.matching(t, at) {
		switch k.typ.Underlying().(type) {
		case *types.Interface, *types.Signature:
			return []*ir.Object{cmp.Or(n.code, n.l.arguments.opaque)}
		}
		if !followable(k.typ) {
			return []*ir.Object{n.l.arguments.opaque}
		}
		objects = append(objects, n.follow(k).obj)
	}
	return objects
}

// Fixed implements [ir.Host].
func (n *node) Fixed() bool { return n.fixed }

// Direct implements [ir.Host].
func (n *node) Direct() bool { return n.direct }

// Lift implements [ir.Host]. No kernel can change a pointer of the host's, so that is known at the launch wherever
// it lies. Other values are known only in memory that is fixed.
func (n *node) Lift(b *ir.Builder, load *ir.Value) *ir.Value {
	header, ok := load.Aux.(*ir.Header)
	if !ok {
		if !n.fixed {
			return nil
		}
		return n.liftScalar(b, load)
	}
	links := n.matching(header.Go, ir.Offsets{At: load.Args[1].Int - 8*header.Word})
	if len(links) != 1 || !followable(links[0].typ) {
		return nil
	}
	target := n.follow(links[0])
	if !target.direct && (!target.single || !n.l.arguments.spend(nodeBytes)) {
		return nil
	}
	target.direct = true
	if header.Word > 0 {
		return b.Input(ir.I64, format.Input{Kind: format.Length, Node: target.number})
	}
	notNil := b.Input(ir.Bool, format.Input{Kind: format.NotNil, Node: target.number})
	return b.Op(ir.Pack, ir.Ptr, b.Select(notNil, b.Ref(target.obj), b.Ref(nil)), b.Int(0))
}

func (n *node) liftScalar(b *ir.Builder, load *ir.Value) *ir.Value {
	at, t := load.Args[1].Int, load.Type
	in := format.Input{Kind: format.Scalar, Node: n.number, Offset: at, Size: int(t.Size()), Signed: t.IsSigned()}
	if at < 0 || at > n.obj.Elem-t.Size() || !slices.Contains(b.Inputs, in) && !n.l.arguments.spend(8) {
		return nil
	}
	return b.Input(t, in)
}

func (a *arguments) spend(bytes int64) bool {
	if a.spent+bytes > parameterBytes {
		return false
	}
	a.spent += bytes
	return true
}
