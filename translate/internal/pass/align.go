package pass

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A multiple asks that an input, or the address of a Ref, be a multiple of a power of two.
type multiple struct {
	v  *ir.Value
	of int64
}

func (m multiple) isInput() bool { return m.v.Type != ir.Ref }

// testMultiples emits whether all of them hold. Those of one power of two share a mask.
func testMultiples(b *ir.Builder, list []multiple) *ir.Value {
	zero := b.Const(ir.U64, 0)
	merged := map[int64]*ir.Value{}
	for _, m := range list {
		if !m.isInput() {
			m.v = b.Op(ir.Address, ir.U64, m.v, b.Int(0))
		}
		merged[m.of] = b.Binary(ir.Or, cmp.Or(merged[m.of], zero), b.Convert(ir.U64, m.v))
	}
	stray := zero // low bits that must be zero
	for _, of := range slices.Sorted(maps.Keys(merged)) {
		stray = b.Binary(ir.Or, stray, b.Binary(ir.And, merged[of], b.Const(ir.U64, of-1)))
	}
	ok := b.Binary(ir.Eq, stray, zero)
	if !ok.Op.IsLeaf() {
		ok.Name = "aligned"
	}
	return ok
}

// aligned reports whether v is a multiple of width, a power of two, given what it asks of the launch's inputs,
// such as an image's stride. A thread has per items in each dimension.
func aligned(v *ir.Value, per [3]int, width int64, depth int) (inputs []multiple, ok bool) {
	all := func(values []*ir.Value, width int64) (inputs []multiple, ok bool) {
		for _, a := range values {
			more, ok := aligned(a, per, width, depth-1)
			if !ok {
				return nil, false
			}
			inputs = append(inputs, more...)
		}
		return inputs, true
	}
	times := func(x *ir.Value, k int64) ([]multiple, bool) {
		return all([]*ir.Value{x}, width>>min(bits.TrailingZeros64(uint64(k)), bits.TrailingZeros64(uint64(width))))
	}
	switch {
	case width == 1 || v.Op == ir.Const:
		return nil, v.Int%width == 0
	case v.Op == ir.Input:
		return []multiple{{v, width}}, true
	case v.Op == ir.GlobalID:
		return nil, int64(per[v.Int])%width == 0
	case depth <= 0:
	case v.Op == ir.Elem:
		first, ok := all(v.Args[:1], width)
		second, both := times(v.Args[1], v.Int)
		return append(first, second...), ok && both
	case v.Op == ir.Add || v.Op == ir.Sub || v.Op == ir.Min || v.Op == ir.Max, v.Op == ir.Convert && v.Args[0].Type.IsInt():
		return all(v.Args, width)
	case v.Op == ir.Mul && v.Args[1].Op == ir.Const:
		return times(v.Args[0], v.Args[1].Int)
	case v.Op == ir.Shl && v.Args[1].Op == ir.Const:
		return times(v.Args[0], 1<<v.Args[1].Int)
	case v.Op == ir.Mul || v.Op == ir.And:
		first, ok := all(v.Args[:1], width)
		second, other := all(v.Args[1:], width)
		if ok && (!other || len(first) <= len(second)) {
			return first, true
		}
		return second, other
	case v.Op == ir.Phi:
		parts := slices.Clone(v.Args)
		for i, a := range parts {
			if a.Op == ir.Add && slices.Contains(a.Args, v) {
				parts[i] = a.Args[1-slices.Index(a.Args, v)] // a counter keeps what its start and its step share
			}
		}
		depth--
		return all(parts, width)
	}
	return nil, false
}
