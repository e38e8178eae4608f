package pass

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// This file holds the jumps that stand for calls and exits once routines are linked, and the frames that they push.
// A frame has the live values, largest first, and ends with the call's number among those that return to one exit.

const callNumberBytes = 4

func savedType(v *ir.Value) ir.Type {
	if v.Type == ir.Ref {
		return ir.Ptr
	}
	return v.Type
}

// frame returns the offset of each live value, and the frame's size.
func (c *innerCall) frame() (offsets []int64, size int64) {
	slices.SortStableFunc(c.live, func(a, b *ir.Value) int { return cmp.Compare(savedType(b).Size(), savedType(a).Size()) })
	for _, v := range c.live {
		offsets, size = append(offsets, size), size+savedType(v).Size()
	}
	return offsets, (size + callNumberBytes + ir.ClaimAlignment - 1) &^ (ir.ClaimAlignment - 1)
}

// jump replaces a call.
func (k *linker) jump(c *innerCall) {
	callee := k.members[k.graph.Callee(c.call)]
	k.Block, k.Pos = c.call.Block, c.call.Pos
	k.Block.End()
	k.Block.Values = k.Block.Values[:len(k.Block.Values)-1]
	if !c.tail {
		offsets, size := c.frame()
		at := k.Claim(ir.OnStack, k.Int(size), ir.StackOverflow)
		for i, v := range c.live {
			if v.Type == ir.Ref {
				v = k.Op(ir.Pack, ir.Ptr, v, k.Int(0))
			}
			k.Op(ir.Store, ir.Void, k.frames, k.Field(at, offsets[i]), v)
		}
		k.Op(ir.Store, ir.Void, k.frames, k.Field(at, size-callNumberBytes), k.Const(ir.U32, int64(len(callee.exit.calls))))
		callee.exit.calls = append(callee.exit.calls, c)
	}
	k.arrive(callee.start, c.call.Args)
}

// leave replaces the members' Exits. The new routine has the results of each exit at which outer calls end.
func (k *linker) leave(members []*member) {
	var exits []*exit
	var blank []*ir.Value
	for _, m := range members {
		for _, v := range m.Exits {
			k.Block = v.Block
			k.Block.Values = k.Block.Values[:len(k.Block.Values)-1]
			k.arrive(m.exit.Block, v.Args)
		}
		if slices.Contains(exits, m.exit) {
			continue
		}
		exits = append(exits, m.exit)
		for i := 0; m.exit.outside != nil && i < len(m.exit.types); i++ {
			blank = append(blank, k.Const(m.exit.types[i], 0))
		}
	}
	first := 0
	for _, e := range exits {
		k.Block = e.Block
		top := k.Op(ir.StackTop, ir.I64)
		if e.outside != nil {
			k.leaveForGood(e, top, slices.Clone(blank), first)
			first += len(e.types)
		}
		var number *ir.Value
		if len(e.calls) > 1 {
			number = k.Op(ir.Load, ir.U32, k.frames, k.Field(top, -callNumberBytes))
		}
		for i, c := range e.calls {
			var next *ir.Block
			if i < len(e.calls)-1 {
				k.Block, next = k.Branch(k.Binary(ir.Eq, number, k.Const(ir.U32, int64(i))))
			}
			k.resume(c, top, e.Phis())
			k.Block = next
		}
	}
}

// leaveForGood ends the routine if the stack has none of its frames. The exit's results go among all from first on.
func (k *linker) leaveForGood(e *exit, top *ir.Value, all []*ir.Value, first int) {
	var rest *ir.Block
	if e.calls != nil {
		k.Block, rest = k.Branch(k.Binary(ir.Eq, top, k.base))
	}
	copy(all[first:], e.Phis())
	k.Emit(ir.Value{Op: ir.Exit, Aux: k.routine, Args: all})
	for _, call := range e.outside {
		for _, v := range call.Block.Values {
			switch {
			case v.Op != ir.Result || v.Args[0] != call:
			case len(e.types) == 0: // the callee never returns
				v.Replace(k.Const(v.Type, 0))
			default:
				v.Int += int64(first)
			}
		}
	}
	k.Block = rest
}

// resume pops a call's frame, and goes on after the call.
func (k *linker) resume(c *innerCall, top *ir.Value, results []*ir.Value) {
	offsets, size := c.frame()
	k.Pos = c.call.Pos
	at := k.Field(top, -size)
	for i, v := range c.live {
		w := k.Op(ir.Load, savedType(v), k.frames, k.Field(at, offsets[i]))
		if w.Targets = v.Targets; v.Type == ir.Ref {
			w = k.Emit(ir.Value{Op: ir.RefOf, Type: ir.Ref, Args: []*ir.Value{w}, Targets: v.Targets})
		}
		w.Name = v.Name
		k.repair.define(v, k.Block, w)
	}
	k.Op(ir.Unwind, ir.Void, at)
	k.Block.Link(c.after)
	for i, phi := range c.results {
		if phi != nil {
			phi.Args = append(phi.Args, results[i])
		}
	}
}
