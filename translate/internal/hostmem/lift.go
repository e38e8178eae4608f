package hostmem

import (
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// OpenCL promises 1,024 bytes of parameters. These may go to the launch's own values and buffers; what is beyond
// them is read from memory.
const (
	parameterBytes = 720
	nodeBytes      = 32
)

// Lift implements [ir.Host]. A pointer of the host's is known at the launch wherever it lies, since no direct
// node has one that may change. Other values are known only in memory that is fixed.
func (n *Node) Lift(b *ir.Builder, load *ir.Value) *ir.Value {
	header, ok := load.Aux.(*ir.Header)
	if !ok {
		if !n.fixed {
			return nil
		}
		return n.liftScalar(b, load)
	}
	links := n.matching(header.Go, header.Start(ir.Offsets{At: load.Args[1].Int}))
	if len(links) != 1 || n.Changes(header) || !followable(links[0].Type) {
		return nil
	}
	target := n.directTarget(links[0])
	if target == nil {
		return nil
	}
	if header.Word == capacityWord && target.Roomy() {
		return b.Input(ir.I64, format.Input{Kind: format.Capacity, Node: target.number})
	}
	target.capacity = target.capacity || header.Word == capacityWord
	if header.Word > 0 {
		return b.Input(ir.I64, format.Input{Kind: format.Length, Node: target.number})
	}
	notNil := b.Input(ir.Bool, format.Input{Kind: format.NotNil, Node: target.number})
	return b.Op(ir.Pack, ir.Ptr, b.Select(notNil, b.Ref(target.obj), b.Ref(nil)), b.Int(0))
}

// capacityWord is the place of the capacity in a slice's header.
const capacityWord = 2

// directTarget returns the node that a link refers to, if that is direct or can still be made so.
func (n *Node) directTarget(k *Link) *Node {
	if n.graph.frozen {
		if k.Target != nil && k.Target.direct && k.Target.number >= 0 {
			return k.Target
		}
		return nil
	}
	target := n.follow(k)
	if !target.direct && (!target.single || target.relinked() || !n.graph.spend(nodeBytes)) {
		return nil
	}
	target.direct = true
	return target
}

func (n *Node) liftScalar(b *ir.Builder, load *ir.Value) *ir.Value {
	at, t := load.Args[1].Int, load.Type
	in := format.Input{Kind: format.Scalar, Node: n.number, Offset: at, Size: int(t.Size()), Signed: t.IsSigned()}
	place := in
	place.Node = 0 // Freeze renumbers it
	// An input has one type, and an unsafe.Pointer may show its bytes as another.
	if known := n.scalars[place]; known != ir.Void && known != t {
		return nil
	}
	if at < 0 || at > n.obj.Elem-t.Size() || !slices.Contains(b.Inputs, in) && !n.graph.spend(8) {
		return nil
	}
	n.scalars[place] = t
	return b.Input(t, in)
}

func (g *Graph) spend(bytes int64) bool {
	if g.spent+bytes > parameterBytes {
		return false
	}
	g.spent += bytes
	return true
}

// LiftFields turns f's loads of integers from structs that it does not write into inputs, so that a guard can read
// them. It returns those nodes, whose bytes on the host must be current at the launch.
func (m *Memory) LiftFields(f *ir.Func) (nodes []int) {
	b := &ir.Builder{Func: f}
	for v := range f.Values() {
		if v.Op != ir.Load || !v.Type.IsInt() || v.Args[0].Op != ir.Static || v.Args[1].Op != ir.Const {
			continue
		}
		n, ok := v.Args[0].Obj.Host.(*Node)
		if !ok || n.via == nil || !n.direct || m.Nodes[n.number].Written {
			continue
		}
		_, pointer := n.via.Underlying().(*types.Pointer)
		if _, record := n.obj.Go.Underlying().(*types.Struct); !pointer || !record || n.obj.Elem <= 8 {
			continue // a lone number is more likely an earlier launch's result
		}
		if input := n.liftScalar(b, v); input != nil {
			v.Replace(input)
			if !slices.Contains(nodes, n.number) {
				nodes = append(nodes, n.number)
			}
		}
	}
	f.Resolve()
	return nodes
}

// Elements returns how many a direct node has: its capacity, or one behind a pointer. That holds only if notNil, an
// input, is true. It is nil for any other node. A node that is not direct gets the guess that [format.Length] describes.
func (m *Memory) Elements(f *ir.Func, o *ir.Object) (count, notNil *ir.Value) {
	n, _ := o.Host.(*Node)
	if !n.Direct() {
		return f.Input(ir.I64, format.Input{Kind: format.Length, Node: n.number}), nil
	}
	if n.via == nil {
		return f.Int(1), nil
	}
	if _, pointer := n.via.Underlying().(*types.Pointer); pointer {
		return f.Int(1), f.Input(ir.Bool, format.Input{Kind: format.NotNil, Node: n.number})
	}
	if n.Roomy() {
		return f.Input(ir.I64, format.Input{Kind: format.Capacity, Node: n.number}), nil
	}
	return f.Input(ir.I64, format.Input{Kind: format.Length, Node: n.number}), nil
}

// ScalarName returns the Go name of a Scalar input, such as "m.Rect.Min.X".
func (m *Memory) ScalarName(in format.Input) string {
	o := m.Objects[in.Node]
	name := m.graph.layouts.FieldAt(o.Go, in.Offset)
	if in.Node == 0 {
		return name
	}
	return o.Name + name
}
