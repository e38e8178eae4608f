package ir

import (
	"iter"
	"math"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
)

// A Unit is what all variants of a kernel share.
type Unit struct {
	Objects []*Object
	Inputs  []format.Input
}

// NewObject numbers o and adds it to the unit.
func (u *Unit) NewObject(o Object) *Object {
	o.ID = len(u.Objects) + 1
	u.Objects = append(u.Objects, &o)
	return &o
}

// A Func is a kernel, or one variant of it.
type Func struct {
	*Unit
	Blocks []*Block // the entry is first
	Stage  Stage

	leaves         map[leaf]*Value
	values, blocks int

	whole *Func  // of which this is one routine: see [Func.EditApart]
	loans []loan // by ID
}

type leaf struct {
	op  Op
	typ Type
	n   int64
	obj *Object
}

// A Block is phis, then other values, then a way out: none, a jump, or a branch on Cond to Succs[0] if it holds.
// No two edges join the same blocks.
type Block struct {
	ID     int
	Values []*Value
	Cond   *Value
	Preds  []*Block
	Succs  []*Block
}

// NewFunc returns a function with an empty entry block.
func NewFunc(u *Unit) *Func {
	f := &Func{Unit: u, leaves: map[leaf]*Value{}}
	f.NewBlock()
	return f
}

// NewBlock adds an empty block.
func (f *Func) NewBlock() *Block {
	b := &Block{ID: f.blocks}
	f.blocks++
	f.Blocks = append(f.Blocks, b)
	return b
}

// NewValue numbers v, and puts it in no block.
func (f *Func) NewValue(v Value) *Value {
	if f.whole != nil {
		return f.borrow(f.whole.NewValue(v))
	}
	w := v // only this copy escapes
	w.ID = f.values
	f.values++
	return &w
}

// NewPhi adds a phi to b.
func (f *Func) NewPhi(b *Block, t Type, args ...*Value) *Value {
	v := f.NewValue(Value{Op: Phi, Type: t, Block: b, Args: args})
	b.Values = slices.Insert(b.Values, len(b.Phis()), v)
	return v
}

// NumValues is above every value's ID.
func (f *Func) NumValues() int { return f.values }

// NumBlocks is above every block's ID.
func (f *Func) NumBlocks() int { return f.blocks }

// Size counts the values in blocks, and the blocks.
func (f *Func) Size() (n int) {
	for _, b := range f.Blocks {
		n += len(b.Values) + 1
	}
	return n
}

// Values yields the values of every block.
func (f *Func) Values() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for _, b := range f.Blocks {
			for _, v := range b.Values {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// Needs yields each use of a value, with the block that needs it. For a phi's argument, that is the predecessor.
func (f *Func) Needs() iter.Seq2[*Value, *Block] {
	return func(yield func(*Value, *Block) bool) {
		for _, b := range f.Blocks {
			for _, v := range b.Values {
				for i, a := range v.Args {
					in := b
					if v.Op == Phi {
						in = b.Preds[i]
					}
					if !yield(a, in) {
						return
					}
				}
			}
			if b.Cond != nil && !yield(b.Cond, b) {
				return
			}
		}
	}
}

// Has reports whether some value in a block has that operation.
func (f *Func) Has(op Op) bool {
	for v := range f.Values() {
		if v.Op == op {
			return true
		}
	}
	return false
}

func (f *Func) intern(key leaf) *Value {
	if f.whole != nil {
		return f.borrow(f.whole.intern(key))
	}
	v := f.leaves[key]
	if v == nil {
		v = f.NewValue(Value{Op: key.op, Type: key.typ, Int: key.n, Obj: key.obj})
		if key.obj != nil {
			v.Targets = []*Object{key.obj}
		}
		f.leaves[key] = v
	}
	return v
}

// Leaf returns the one value with these fields.
func (f *Func) Leaf(op Op, t Type, n int64) *Value { return f.intern(leaf{op, t, n, nil}) }

// Const returns the constant of type t with the low bits of n.
func (f *Func) Const(t Type, n int64) *Value { return f.Leaf(Const, t, t.Wrap(n)) }

// Int returns a constant of Go's int.
func (f *Func) Int(n int64) *Value { return f.Const(I64, n) }

// Bool returns a constant bool.
func (f *Func) Bool(b bool) *Value {
	if b {
		return f.Const(Bool, 1)
	}
	return f.Const(Bool, 0)
}

// Float returns x, rounded to t.
func (f *Func) Float(t Type, x float64) *Value {
	if t == F32 {
		return f.Const(t, int64(math.Float32bits(float32(x))))
	}
	return f.Const(t, int64(math.Float64bits(x)))
}

// Ref returns the Ref that names o, which may be nil.
func (f *Func) Ref(o *Object) *Value {
	if o == nil {
		return f.Const(Ref, 0)
	}
	return f.intern(leaf{Static, Ref, 0, o})
}

// Input returns an input of the launch as a value of type t.
func (f *Func) Input(t Type, in format.Input) *Value {
	i := slices.Index(f.Inputs, in)
	if i < 0 {
		i = len(f.Inputs)
		f.Inputs = append(f.Inputs, in)
	}
	return f.Leaf(Input, t, int64(i))
}

// Resolve applies every [Value.Replace], and drops the replaced values.
func (f *Func) Resolve() {
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *Value) bool { return v.forward != nil })
		for _, v := range b.Values {
			v.Refresh()
		}
		if b.Cond != nil {
			b.Cond = b.Cond.Current()
		}
	}
}

// MapLeaves replaces every use of a leaf by what the function returns for it.
func (f *Func) MapLeaves(replace func(*Value) *Value) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			for i, a := range v.Args {
				if a.Op.IsLeaf() {
					v.Args[i] = replace(a)
				}
			}
		}
		if b.Cond != nil && b.Cond.Op.IsLeaf() {
			b.Cond = replace(b.Cond)
		}
	}
}

// Uses counts the uses of each value, by ID.
func (f *Func) Uses() []int {
	uses := make([]int, f.values)
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			for _, a := range v.Args {
				uses[a.ID]++
			}
		}
		if b.Cond != nil {
			uses[b.Cond.ID]++
		}
	}
	return uses
}
