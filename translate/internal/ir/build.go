package ir

import "slices"

// A Builder appends values to a block, and simplifies each as it does.
type Builder struct {
	*Func
	Block *Block
	Pos   *Pos
}

// Emit appends v, or returns a simpler value in its place. It returns nil for an effect that does nothing.
func (b *Builder) Emit(v Value) *Value {
	v.Pos, v.Args = b.Pos, slices.Clone(v.Args)
	if w, ok := b.Simplify(&v); ok {
		return w
	}
	w := b.NewValue(v)
	b.Block.Append(w)
	return w
}

// Op emits an operation that needs only arguments.
func (b *Builder) Op(op Op, t Type, args ...*Value) *Value {
	return b.Emit(Value{Op: op, Type: t, Args: args})
}

// Binary emits arithmetic in x's type, or a comparison.
func (b *Builder) Binary(op Op, x, y *Value) *Value {
	if op.IsCompare() {
		return b.Op(op, Bool, x, y)
	}
	return b.Op(op, x.Type, x, y)
}

// Not emits the complement of a bool or an integer.
func (b *Builder) Not(x *Value) *Value { return b.Op(Not, x.Type, x) }

// Convert emits x as a number of type t.
func (b *Builder) Convert(t Type, x *Value) *Value { return b.Op(Convert, t, x) }

// Select emits x if cond holds, or else y.
func (b *Builder) Select(cond, x, y *Value) *Value { return b.Op(Select, x.Type, cond, x, y) }

// Elem emits offset + index × size.
func (b *Builder) Elem(offset, index *Value, size int64) *Value {
	return b.Emit(Value{Op: Elem, Type: I64, Args: []*Value{offset, index}, Int: size})
}

// Field emits offset + n.
func (b *Builder) Field(offset *Value, n int64) *Value { return b.Elem(offset, b.Int(n), 1) }

// Claim emits the offset of that many fresh bytes in an area, and a check that there was room.
func (b *Builder) Claim(area Area, bytes *Value, fault *Site) *Value {
	at := b.Emit(Value{Op: Claim, Type: I64, Args: []*Value{bytes}, Int: area})
	b.Emit(Value{Op: Check, Aux: fault, Args: []*Value{b.Binary(Le, b.Int(0), at)}})
	return at
}

// Branch ends the block with a branch to two new ones.
func (b *Builder) Branch(cond *Value) (yes, no *Block) {
	yes, no = b.NewBlock(), b.NewBlock()
	b.Block.Cond = cond
	b.Block.Link(yes)
	b.Block.Link(no)
	return yes, no
}

// Rebuild passes each value of the function that matches to replace, which emits code in its place, and may
// start new blocks.
func (b *Builder) Rebuild(matches func(*Value) bool, replace func(*Value)) {
	for _, block := range b.Blocks {
		var exit *Block
		values := block.Values
		for i, v := range values {
			switch {
			case matches(v) && exit == nil:
				exit = b.NewBlock()
				block.MoveExit(exit)
				block.Values, b.Block = values[:i:i], block
				fallthrough
			case matches(v):
				v.Refresh()
				b.Pos = v.Pos
				replace(v)
			case exit != nil:
				b.Block.Append(v)
			}
		}
		if exit != nil {
			exit.MoveExit(b.Block)
		}
	}
	b.Order()
	b.Resolve()
}
