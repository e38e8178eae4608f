// Package hostmem is the graph of the host's memory that a kernel's arguments and package-level variables reach.
//
// The graph has two phases. While the kernel is lowered and optimised it is discovered: following a pointer adds a
// node, and lifting one makes its node direct. [Graph.Freeze] then describes it to the runtime, once for all variants.
// From there on nothing is added or changed, and [Memory.Verify] fails code that does more than was described.
package hostmem

import (
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/layout"
)

// A Graph is the host's memory as far as the kernel has followed it.
type Graph struct {
	unit    *ir.Unit
	layouts *layout.Cache
	nodes   []*Node // the first is the launch's arguments
	tags    Tags
	changes *Changes
	spent   int64 // of parameterBytes
	frozen  bool

	tracers map[*Link]*ir.Object // nil outside NoteSwitches
}

// NewGraph returns the graph of a launch whose arguments are the fields of params.
func NewGraph(unit *ir.Unit, layouts *layout.Cache, params *types.Struct, tags Tags, changes *Changes) *Graph {
	g := &Graph{unit: unit, layouts: layouts, tags: tags, changes: changes}
	root := g.newNode("", params)
	root.obj.Name, root.direct, root.single, root.fixed = "arguments", true, true, true
	return g
}

// Arguments returns the struct of the launch's arguments.
func (g *Graph) Arguments() *ir.Object { return g.nodes[0].obj }

// Copy returns a package-level variable as it is at the launch. Code, if not nil, stands for the functions and
// interfaces in it.
func (g *Graph) Copy(v *types.Var, code *ir.Object) *ir.Object {
	n := g.variable(v, true)
	n.code = code
	return n.obj
}

// Original returns a package-level variable at its own address, as a pointer argument to it would be.
func (g *Graph) Original(v *types.Var) *ir.Object { return g.variable(v, false).obj }

func (g *Graph) variable(v *types.Var, copied bool) *Node {
	if i := slices.IndexFunc(g.nodes, func(n *Node) bool { return n.variable == v && n.fixed == copied }); i >= 0 {
		return g.nodes[i]
	}
	n := g.newNode(v.Name(), v.Type())
	n.parent, n.variable, n.direct, n.single, n.fixed = g.nodes[0], v, true, true, copied
	n.obj.ReadOnly = WritesVariable(v.Name())
	return n
}

// WritesVariable is the reason for refusing a write to a package-level variable, or to what it leads to.
func WritesVariable(name string) ir.Reason {
	return ir.Reason{
		Why:  "a kernel cannot write a package-level variable; pass a slice or a pointer to write to",
		Does: "writes " + name,
	}
}

func (g *Graph) newNode(name string, t types.Type) *Node {
	if g.frozen {
		panic("the frozen memory description gains the node " + name)
	}
	n := &Node{graph: g, number: len(g.nodes), scalars: map[format.Input]ir.Type{}}
	n.obj = g.unit.NewObject(ir.Object{Space: ir.Global, Name: name, Go: t, Elem: g.layouts.Of(t).Size, Count: -1, Host: n})
	n.findLinks(t, Link{name: name})
	g.nodes = append(g.nodes, n)
	return n
}
