package lower

import (
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Memory is the host's memory that the finished kernel uses.
type Memory struct {
	Nodes     []format.Node
	Objects   []*ir.Object // of each node
	Variables []*types.Var
	Assumed   []*types.Var
}

// Describe drops the nodes and inputs that the passes left without a use, and numbers the rest. Nothing is lowered
// or lifted after it, but for [Lowering.LiftSteady].
func (l *Lowering) Describe() *Memory {
	uses := l.nodeUses()
	m := &Memory{Assumed: l.constants.assumed}
	old := l.arguments.nodes
	for _, n := range old {
		if use := uses[n]; use != nil {
			n.number = len(m.Nodes)
			use.Name, use.Size, use.Direct, use.Copied = n.obj.Name, n.obj.Elem, n.direct, n.fixed
			m.Nodes, m.Objects = append(m.Nodes, *use), append(m.Objects, n.obj)
		}
	}
	m.Nodes[0].Size = 0
	for _, n := range old {
		if uses[n] == nil {
			continue
		}
		for _, k := range n.links {
			if uses[k.target] != nil {
				m.Nodes[n.number].Links = append(m.Nodes[n.number].Links, format.Link{Path: k.path, Node: k.target.number})
			}
		}
		if n.variable != nil {
			if !slices.Contains(m.Variables, n.variable) {
				m.Variables = append(m.Variables, n.variable)
			}
			field := l.arguments.params + slices.Index(m.Variables, n.variable)
			m.Nodes[0].Links = append(m.Nodes[0].Links, format.Link{Path: []int{field}, Node: n.number})
		}
	}
	inputs := l.Inputs
	l.Inputs = nil
	l.MapLeaves(func(v *ir.Value) *ir.Value {
		if v.Op != ir.Input {
			return v
		}
		in := inputs[v.Int]
		in.Node = old[in.Node].number
		return l.Input(v.Type, in)
	})
	return m
}

func (l *Lowering) nodeUses() map[*node]*format.Node {
	uses := map[*node]*format.Node{}
	use := func(n *node) *format.Node {
		for up := n; up != nil && uses[up] == nil; up = up.parent {
			uses[up] = new(format.Node)
		}
		return uses[n]
	}
	each := func(set alias.Set, do func(*node)) {
		for _, o := range set {
			if n, ok := o.Host.(*node); ok {
				do(n)
			}
		}
	}
	use(l.arguments.root)
	sets := alias.Analyze(l.Func)
	l.MapLeaves(func(v *ir.Value) *ir.Value {
		if v.Op == ir.Input {
			use(l.arguments.nodes[l.Inputs[v.Int].Node])
		}
		each(sets.Of(v), func(n *node) { use(n) })
		return v
	})
	for v := range l.Values() {
		header, _ := v.Aux.(*ir.Header)
		for i, a := range v.Args {
			each(sets.Of(a), func(n *node) {
				switch {
				case v.Op == ir.LoadHeader:
					use(n).Headers = true
					at := sets.Offsets(v.Args[1])
					each(n.Follow(header.Go, ir.Offsets{At: at.At - 8*header.Word, Step: at.Step}), func(n *node) { use(n) })
				case v.Op.Accesses() && i == 0:
					use(n).Read = use(n).Read || v.Op != ir.Store
					use(n).Written = use(n).Written || v.Writes()
				case v.Op == ir.Check || v.Op == ir.Print, v.Op == ir.Address:
					use(n).Read = true // a string's bytes; or an address, which means something only on the device
				}
			})
		}
	}
	return uses
}

// LiftSteady turns f's loads of integers from structs that it does not write into inputs, so that a guard can
// read them. It returns those nodes.
func (l *Lowering) LiftSteady(f *ir.Func, m *Memory) (steady []int) {
	b := &ir.Builder{Func: f}
	for v := range f.Values() {
		if v.Op != ir.Load || !v.Type.IsInt() || v.Args[0].Op != ir.Static || v.Args[1].Op != ir.Const {
			continue
		}
		n, ok := v.Args[0].Obj.Host.(*node)
		if !ok || n.via == nil || m.Nodes[n.number].Written {
			continue
		}
		_, pointer := n.via.Underlying().(*types.Pointer)
		if _, record := n.obj.Go.Underlying().(*types.Struct); !pointer || !record || n.obj.Elem <= 8 {
			continue // a lone number is more likely an earlier launch's result
		}
		if input := n.liftScalar(b, v); input != nil {
			v.Replace(input)
			if !slices.Contains(steady, n.number) {
				steady = append(steady, n.number)
			}
		}
	}
	f.Resolve()
	return steady
}
