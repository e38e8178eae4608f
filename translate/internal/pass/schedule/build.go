package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

type values = []*ir.Value

// A builder emits structured code. Its arithmetic is for places and counts, which are known to fit in an int32.
type builder struct{ ir.Builder }

func (b *builder) number(n int) *ir.Value { return b.Const(ir.I32, int64(n)) }

func (b *builder) exact(op ir.Op, x, y *ir.Value) *ir.Value {
	return b.Emit(ir.Value{Op: op, Type: ir.I32, Args: values{x, y}, NoWrap: true})
}

func (b *builder) plus(x, y *ir.Value) *ir.Value { return b.exact(ir.Add, x, y) }

func (b *builder) times(x *ir.Value, n int) *ir.Value { return b.exact(ir.Mul, x, b.number(n)) }

// divide returns the quotient and the remainder of a natural number by a power of two.
func (b *builder) divide(x *ir.Value, n int) (quotient, remainder *ir.Value) {
	unsigned := b.Binary(ir.Div, b.Convert(ir.U32, x), b.Const(ir.U32, int64(n)))
	return b.Convert(ir.I32, unsigned), b.Binary(ir.And, x, b.number(n-1))
}

// polynomial computes p in 64 bits.
func (b *builder) polynomial(p affine.Polynomial) *ir.Value {
	sum := b.Int(0)
	for _, t := range p {
		product := b.Int(t.Times)
		for _, v := range t.Factors {
			product = b.Binary(ir.Mul, product, b.Convert(ir.I64, v.Current()))
		}
		sum = b.Binary(ir.Add, sum, product)
	}
	return sum
}

func (b *builder) at(array, i *ir.Value) *ir.Value { return b.Elem(b.Int(0), i, array.Obj.Elem) }

func (b *builder) load(t ir.Type, array, i *ir.Value) *ir.Value {
	return b.Op(ir.Load, t, array, b.at(array, i))
}

func (b *builder) store(array, i, x *ir.Value) { b.Op(ir.Store, ir.Void, array, b.at(array, i), x) }

func (b *builder) barrier() { b.Op(ir.Barrier, ir.Void) }

// choose returns what then gives if cond holds, and otherwise those values.
func (b *builder) choose(cond *ir.Value, otherwise values, then func() values) (chosen values) {
	if cond.Is(1) {
		return append(chosen, then()...)
	}
	yes, no := b.Branch(cond)
	b.Block = yes
	got, join := then(), b.NewBlock()
	b.Block.Link(join)
	no.Link(join)
	for i, v := range got {
		chosen = append(chosen, b.NewPhi(join, v.Type, v, otherwise[i]))
	}
	b.Block = join
	return chosen
}

func (b *builder) when(cond *ir.Value, then func()) {
	b.choose(cond, nil, func() values { then(); return nil })
}

// A body is one iteration of a loop: it turns the values that the loop carries into the next.
type body func(i *ir.Value, carried values) values

// repeat emits for i := start; i < limit; i += step. It returns the counter and the carried values at the end.
func (b *builder) repeat(start, limit *ir.Value, step int, carried values, each body) (*ir.Value, values) {
	head := b.NewBlock()
	b.Block.Link(head)
	var phis values
	for _, v := range append(values{start}, carried...) {
		phis = append(phis, b.NewPhi(head, v.Type, v))
	}
	b.Block = head
	inside, after := b.Branch(b.Binary(ir.Lt, phis[0], limit))
	b.Block = inside
	next := each(phis[0], slices.Clone(phis[1:]))
	for i, v := range append(values{b.plus(phis[0], b.number(step))}, next...) {
		phis[i].Args = append(phis[i].Args, v)
	}
	b.Block.Link(head)
	b.Block = after
	return phis[0], phis[1:]
}

// unrolled is repeat with that many iterations at a time, so that their loads are in flight together.
func (b *builder) unrolled(start, limit *ir.Value, step, copies int, carried values, each body) values {
	if copies > 1 {
		start, carried = b.repeat(start, b.plus(limit, b.number(-step*(copies-1))), step*copies, carried, func(i *ir.Value, carried values) values {
			for n := range copies {
				carried = each(b.plus(i, b.number(n*step)), carried)
			}
			return carried
		})
	}
	_, carried = b.repeat(start, limit, step, carried, each)
	return carried
}
