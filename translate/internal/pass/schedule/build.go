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

// divide returns the quotient and the remainder of a natural number.
func (b *builder) divide(x *ir.Value, n int) (quotient, remainder *ir.Value) {
	quotient = b.Convert(ir.I32, b.Binary(ir.Div, b.Convert(ir.U32, x), b.Const(ir.U32, int64(n))))
	if n != floorPower(n) {
		return quotient, b.exact(ir.Sub, x, b.times(quotient, n))
	}
	return quotient, b.Binary(ir.And, x, b.number(n-1))
}

// divideBy is divide, for 1 << doublings.
func (b *builder) divideBy(x, doublings *ir.Value) (quotient, remainder *ir.Value) {
	return b.exact(ir.Shr, x, doublings), b.Binary(ir.And, x, b.plus(b.exact(ir.Shl, b.number(1), doublings), b.number(-1)))
}

// polynomial computes p in 64 bits.
func (b *builder) polynomial(p affine.Polynomial) *ir.Value {
	return b.polynomialOf(p, (*ir.Value).Current)
}

// polynomialOf is polynomial, with other values for the variables.
func (b *builder) polynomialOf(p affine.Polynomial, value func(*ir.Value) *ir.Value) *ir.Value {
	sum := b.Int(0)
	for _, t := range p {
		product := b.Int(t.Times)
		for _, v := range t.Factors {
			product = b.Binary(ir.Mul, product, b.Convert(ir.I64, value(v)))
		}
		sum = b.Binary(ir.Add, sum, product)
	}
	return sum
}

// isMultiple reports whether p is a small multiple of one 32-bit variable.
func isMultiple(p affine.Polynomial) bool {
	return len(p) == 1 && len(p[0].Factors) == 1 && p[0].Factors[0].Type == ir.I32 && p[0].Times == int64(int32(p[0].Times))
}

// narrow computes such a multiple, which is known to fit in 32 bits.
func (b *builder) narrow(p affine.Polynomial) *ir.Value {
	return b.times(p[0].Factors[0].Current(), int(p[0].Times))
}

func (b *builder) at(array, i *ir.Value) *ir.Value { return b.Elem(b.Int(0), i, array.Obj.Elem) }

func (b *builder) load(t ir.Type, array, i *ir.Value) *ir.Value {
	return b.Op(ir.Load, t, array, b.at(array, i))
}

func (b *builder) store(array, i, x *ir.Value) { b.Op(ir.Store, ir.Void, array, b.at(array, i), x) }

func (b *builder) lanesOf(wide *ir.Value) (list values) {
	for lane := range wide.Int {
		list = append(list, b.Emit(ir.Value{Op: ir.Lane, Type: wide.Type, Args: values{wide}, Int: lane}))
	}
	return list
}

// loadRun loads n elements of a local array. Their first is a multiple of [lanesFor] them.
func (b *builder) loadRun(t ir.Type, array, first *ir.Value, n int) (list values) {
	for len(list) < n {
		if i := b.plus(first, b.number(len(list))); !isNumber(t) || lanesFor(t, n) == 1 {
			list = append(list, b.load(t, array, i))
		} else {
			list = append(list, b.lanesOf(b.Emit(ir.Value{Op: ir.WideLoad, Type: t, Args: values{array, b.at(array, i)}, Int: int64(lanesFor(t, n))}))...)
		}
	}
	return list
}

// storeRun is the reverse of loadRun.
func (b *builder) storeRun(array, first *ir.Value, elements values) {
	op, width := ir.WideStore, lanesFor(elements[0].Type, len(elements))
	if width == 1 || !isNumber(elements[0].Type) {
		op, width = ir.Store, 1
	}
	for part := range slices.Chunk(elements, width) {
		b.Op(op, ir.Void, slices.Concat(values{array, b.at(array, first)}, part)...)
		first = b.plus(first, b.number(width))
	}
}

// raise makes a local I32 at least x, atomically.
func (b *builder) raise(variable, x *ir.Value) {
	b.Emit(ir.Value{Op: ir.Atomic, Type: ir.I32, Int: ir.AtomicMax, Args: values{variable, b.Int(0), x}})
}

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
	return b.repeatBy(start, limit, b.number(step), carried, each)
}

func (b *builder) repeatBy(start, limit, step *ir.Value, carried values, each body) (*ir.Value, values) {
	return b.repeatUpTo(start, func(values) *ir.Value { return limit }, step, carried, each)
}

// repeatUpTo is repeatBy, with a limit that follows from the carried values.
func (b *builder) repeatUpTo(start *ir.Value, limit func(carried values) *ir.Value, step *ir.Value, carried values, each body) (*ir.Value, values) {
	head := b.NewBlock()
	b.Block.Link(head)
	var phis values
	for _, v := range append(values{start}, carried...) {
		phis = append(phis, b.NewPhi(head, v.Type, v))
	}
	b.Block = head
	inside, after := b.Branch(b.Binary(ir.Lt, phis[0], limit(phis[1:])))
	b.Block = inside
	next := each(phis[0], slices.Clone(phis[1:]))
	for i, v := range append(values{b.plus(phis[0], step)}, next...) {
		phis[i].Args = append(phis[i].Args, v)
	}
	b.Block.Link(head)
	b.Block = after
	return phis[0], phis[1:]
}

// unrolled is repeat with that many iterations at a time, so that their loads are in flight together.
func (b *builder) unrolled(start, limit, step *ir.Value, copies int, carried values, each body) values {
	if copies > 1 {
		start, carried = b.repeatBy(start, b.exact(ir.Sub, limit, b.times(step, copies-1)), b.times(step, copies), carried, func(i *ir.Value, carried values) values {
			for n := range copies {
				carried = each(b.plus(i, b.times(step, n)), carried)
			}
			return carried
		})
	}
	_, carried = b.repeatBy(start, limit, step, carried, each)
	return carried
}

// before emits code, which may have branches, at the end of the current block but before its way out.
func (b *builder) before(emit func()) {
	exit := b.NewBlock()
	b.Block.MoveExit(exit)
	emit()
	exit.MoveExit(b.Block)
}

// endIf ends the thread if cond holds, after what it then does last.
func (b *builder) endIf(cond *ir.Value, last func()) {
	if !cond.Is(0) {
		var rest *ir.Block
		b.Block, rest = b.Branch(cond)
		last()
		b.Block = rest
	}
}
