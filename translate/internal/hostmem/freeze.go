package hostmem

import (
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Memory is the description of the host's memory that the kernel uses. It does not change.
type Memory struct {
	Nodes     []format.Node
	Objects   []*ir.Object // of each node
	Variables []*types.Var // they follow the parameters in node 0
	Tags      []*ir.Object // that the nodes' Choices count

	graph *Graph
}

// Freeze ends the discovery. It drops the nodes and inputs that f has no use for, and numbers the rest.
func (g *Graph) Freeze(f *ir.Func) *Memory {
	uses, m := g.uses(f), &Memory{graph: g}
	for _, n := range g.nodes {
		n.number = -1
		if use := uses[n]; use != nil {
			n.number = len(m.Nodes)
			use.Name, use.Size, use.Direct, use.Copied, use.Roomy = n.obj.Name, n.obj.Elem, n.direct, n.fixed, n.Roomy()
			m.Nodes, m.Objects = append(m.Nodes, *use), append(m.Objects, n.obj)
		}
	}
	m.Nodes[0].Size = 0
	for _, n := range g.nodes {
		if n.number >= 0 {
			m.link(n)
		}
	}
	inputs := f.Inputs
	f.Inputs = nil
	f.MapLeaves(func(v *ir.Value) *ir.Value {
		if v.Op != ir.Input {
			return v
		}
		in := inputs[v.Int]
		in.Node = g.nodes[in.Node].number
		return f.Input(v.Type, in)
	})
	g.frozen = true
	return m
}

// link describes the links from n, and the one to it if it is a variable.
func (m *Memory) link(n *Node) {
	for _, k := range n.links {
		if k.stored {
			m.Nodes[n.number].Stores = append(m.Nodes[n.number].Stores, format.Store{Path: k.Path})
		}
		if k.Target != nil && k.Target.number >= 0 {
			m.Nodes[n.number].Links = append(m.Nodes[n.number].Links, format.Link{Path: k.Path, Node: k.Target.number, Map: isMap(k.Type)})
		} else if k.loaded && holdsCode(k.Type) && n.code == nil {
			m.choose(n, k)
		}
	}
	if n.unpinned {
		m.Nodes[n.number].Shape = Shape(n.obj.Go)
	}
	if n.variable == nil {
		return
	}
	if !slices.Contains(m.Variables, n.variable) {
		m.Variables = append(m.Variables, n.variable)
	}
	params, _ := m.Objects[0].Go.(*types.Struct)
	field := params.NumFields() + slices.Index(m.Variables, n.variable)
	m.Nodes[0].Links = append(m.Nodes[0].Links, format.Link{Path: []int{field}, Node: n.number})
}

// Written reports whether the kernel may write o, which is one of the host's.
func (m *Memory) Written(o *ir.Object) bool {
	n, ok := o.Host.(*Node)
	return ok && n.number >= 0 && m.Nodes[n.number].Written
}

func eachNode(set alias.Set, do func(*Node)) {
	for _, o := range set {
		if n, ok := o.Host.(*Node); ok {
			do(n)
		}
	}
}

// uses returns what f does with each node that it needs.
func (g *Graph) uses(f *ir.Func) map[*Node]*format.Node {
	uses := map[*Node]*format.Node{}
	need := func(n *Node) {
		for up := n; up != nil && uses[up] == nil; up = up.parent {
			uses[up] = new(format.Node)
		}
	}
	need(g.nodes[0])
	for _, n := range g.nodes {
		// A capacity is lifted as the length, and may since have folded away. The Go device must still clip it.
		if n.capacity {
			need(n)
		}
	}
	sets, seen := alias.Analyze(f), new(sights)
	f.MapLeaves(func(v *ir.Value) *ir.Value {
		if v.Op == ir.Input {
			need(g.nodes[f.Inputs[v.Int].Node])
		}
		eachNode(sets.Of(v), need)
		return v
	})
	for v := range f.Values() {
		eachNode(sets.Of(v), need)
		for i, a := range v.Args {
			eachNode(sets.Of(a), func(n *Node) {
				need(n)
				seen.note(v, n)
				use, does := uses[n], effect(v, i)
				use.Headers, use.Written = use.Headers || does.Headers, use.Written || does.Written
				use.Read = use.Read || does.Read || v.Op == ir.Address // an address means something only on the device
				if header := v.Header(); header != nil && v.Op == ir.Store && i == 0 && v.Args[2].Type == ir.Ptr {
					for _, k := range n.matching(header.Go, header.Start(sets.Offsets(v.Args[1]))) {
						k.stored = true
					}
				} else if v.Op == ir.LoadHeader {
					at := header.Start(sets.Offsets(v.Args[1]))
					for _, k := range n.matching(header.Go, at) {
						k.loaded = true
					}
					if header.Word > 0 { // the mirror has a length only with its pointer
						eachNode(n.Follow(header, at), need)
					}
				}
			})
		}
	}
	g.keepSwitched(func(n *Node) *format.Node { need(n); return uses[n] })
	seen.hint(uses)
	markCompared(f, sets, uses)
	return uses
}

// effect returns what v does to the memory that its argument number i names.
func effect(v *ir.Value, i int) format.Node {
	switch {
	case v.Op == ir.LoadHeader:
		return format.Node{Headers: true}
	case v.Header() != nil && i == 0:
		return format.Node{Headers: true, Written: true}
	case v.Op.Accesses() && i == 0:
		return format.Node{Read: !v.Op.IsStore(), Written: v.Writes()}
	default:
		return format.Node{Read: v.Op == ir.Check || v.Op == ir.Report || v.Op == ir.Print} // a string's bytes
	}
}
