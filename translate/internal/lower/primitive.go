package lower

import (
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/mapping"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/layout"
)

var atomics = map[mapping.Primitive]int64{
	mapping.AtomicLoad: ir.AtomicLoad, mapping.AtomicStore: ir.AtomicSwap, mapping.AtomicSwap: ir.AtomicSwap,
	mapping.AtomicCompareAndSwap: ir.AtomicCompareAndSwap, mapping.AtomicAdd: ir.AtomicAdd,
	mapping.AtomicAnd: ir.AtomicAnd, mapping.AtomicOr: ir.AtomicOr, mapping.AtomicXor: ir.AtomicXor,
	mapping.AtomicMin: ir.AtomicMin, mapping.AtomicMax: ir.AtomicMax,
}

var axes = map[mapping.Primitive]int64{mapping.ItemX: 0, mapping.ItemY: 1, mapping.ItemZ: 2}

func (l *Lowering) primitive(p mapping.Primitive, c closure, args []val, result types.Type) val {
	if op, ok := atomics[p]; ok {
		return l.atomic(op, args, l.shape(result))
	}
	if dim, ok := axes[p]; ok {
		return val{l.Select(args[0][0], l.Leaf(ir.GlobalID, ir.I64, dim), l.Int(0))}
	}
	switch p {
	case mapping.Unset:
		l.readsSettings = true
		return l.literal("")
	case mapping.MaxProcs:
		return l.maxProcs(args[0][0])
	case mapping.NumCPU:
		return val{l.Input(ir.I64, format.Input{Kind: format.NumCPU})}
	case mapping.Nothing:
		return l.blank(result)
	case mapping.Identity:
		return args[0]
	case mapping.Bitcast:
		return val{l.Op(ir.Bitcast, l.shape(result)[0], args[0][0])}
	case mapping.Own, mapping.OwnUnlessConstant:
		return l.own(args[0], p == mapping.OwnUnlessConstant)
	case mapping.SameType:
		return val{l.Binary(ir.Eq, args[0][0], args[1][0])}
	case mapping.PanicFormatted:
		l.logPanic(c.fn, args)
		return nil
	case mapping.Format:
		return l.formatting(c.fn, args, result)
	case mapping.Reflect:
		return l.reflect(c, args, result)
	case mapping.NewHash, mapping.HasHash:
		return l.registeredHash(c.fn, args[0][0], p == mapping.NewHash)
	case mapping.Comparable:
		return val{l.typeTest(args[0], types.Comparable)}
	default:
		l.check(args[0][0], "nil pointer", nilDereference) // a zero Item has no group
		return l.group(p, c, args)
	}
}

var sharedUses = map[mapping.Primitive]string{
	mapping.Barrier: "waits at a barrier", mapping.Local: "asks for local memory", mapping.LocalSlice: "asks for local memory",
}

func (l *Lowering) group(p mapping.Primitive, c closure, args []val) (v val) {
	if does, shared := sharedUses[p]; shared && !l.needsChain(does) {
		return l.unknown(substitute(c.fn.Signature.Results(), c.typeArgs))
	}
	switch p {
	case mapping.Barrier:
		l.Emit(ir.Value{Op: ir.Barrier, Int: l.barrierNumber(l.callChain(c.fn))})
		return nil
	case mapping.Local:
		return l.local(c, l.Int(1))
	case mapping.LocalSlice:
		n := l.checkMake(args[1][0], args[1][0])
		return append(l.local(c, n), n, n)
	default:
	}
	for dim := range 3 {
		grid := func() *ir.Value { return l.Input(ir.I64, format.Input{Kind: format.GridSize, Dim: dim}) }
		size := func() *ir.Value { return l.Input(ir.I64, format.Input{Kind: format.GroupSize, Dim: dim}) }
		switch p {
		case mapping.ItemSize:
			v = append(v, grid())
		case mapping.ItemLocal:
			v = append(v, l.Leaf(ir.LocalID, ir.I64, int64(dim)))
		case mapping.ItemGroup:
			v = append(v, l.Leaf(ir.GroupID, ir.I64, int64(dim)))
		case mapping.ItemGroupSize:
			v = append(v, size())
		default:
			v = append(v, l.Binary(ir.Div, grid(), size()))
		}
	}
	return v
}

// local returns the group's memory for this chain of calls.
func (l *Lowering) local(c closure, n *ir.Value) val {
	chain, t := l.callChain(c.fn), c.typeArguments()[0]
	i := slices.IndexFunc(l.shared.locals, func(s sharedVariable) bool { return slices.Equal(s.chain, chain) && types.Identical(s.Go, t) })
	if i < 0 {
		o := l.NewObject(ir.Object{Space: ir.Local, Name: "shared", Go: t, Elem: l.layout(t).Size, Count: -1})
		if l.layout(t).Items {
			o.ReadOnly = layout.SharesItem
		}
		i, l.shared.locals = len(l.shared.locals), append(l.shared.locals, sharedVariable{o, chain})
	}
	o := l.shared.locals[i].Object
	l.Emit(ir.Value{Op: ir.Reserve, Obj: o, Args: val{n}})
	return val{l.Ref(o), l.Int(0)}
}

func (l *Lowering) atomic(op int64, args []val, result []ir.Type) val {
	l.checkNotNil(args[0])
	operands, t := val{args[0][0], args[0][1]}, ir.Void
	for _, a := range args[1:] {
		operands, t = append(operands, a[0]), a[0].Type
	}
	if result != nil {
		t = result[0]
	}
	old := l.Emit(ir.Value{Op: ir.Atomic, Type: t, Int: op, Args: operands})
	switch {
	case result == nil:
		return nil
	case op == ir.AtomicAdd:
		return val{l.Binary(ir.Add, old, operands[2])} // Go gives the new value, and OpenCL the old
	}
	return val{old}
}
