package pass

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A multiple asks that an input, or the address of a Ref, be a multiple of a power of two.
type multiple struct {
	v  *ir.Value
	of int64
}

func (m multiple) isInput() bool { return m.v.Type != ir.Ref }

// follows reports whether one of those asks at least as much.
func (m multiple) follows(list []multiple) bool {
	return slices.ContainsFunc(list, func(n multiple) bool { return n.v == m.v && n.of >= m.of })
}

// testMultiples emits whether all of them hold. Those of one power of two share a mask.
func testMultiples(b *ir.Builder, list []multiple) *ir.Value {
	zero := b.Const(ir.U64, 0)
	merged := map[int64]*ir.Value{}
	for _, m := range list {
		if (multiple{m.v, 2 * m.of}).follows(list) {
			continue
		}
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

// An alignment finds which integers are multiples of a power of two, where a thread has per items in each dimension.
type alignment struct {
	forms affine.Analysis
	per   [3]int
}

// of reports whether p is a multiple of width, given what it asks of the launch's inputs, such as an image's stride.
func (a alignment) of(p affine.Polynomial, width int64, depth int) (inputs []multiple, ok bool) {
	var choices [][][]multiple // for each term, what each factor that can make it a multiple asks
	for _, t := range p {
		rest := width >> min(bits.TrailingZeros64(uint64(t.Times)), bits.TrailingZeros64(uint64(width)))
		if rest == 1 {
			continue
		}
		var ways [][]multiple
		for _, v := range t.Factors {
			if more, ok := a.ofVariable(v, rest, depth); ok {
				ways = append(ways, more)
			}
		}
		if ways == nil {
			return nil, false
		}
		choices = append(choices, ways)
	}
	// The terms with no choice go first, so that (y - top) * stride asks only of the stride.
	slices.SortStableFunc(choices, func(a, b [][]multiple) int { return len(a) - len(b) })
	fresh := func(way []multiple) int {
		return len(slices.DeleteFunc(slices.Clone(way), func(m multiple) bool { return m.follows(inputs) }))
	}
	for _, ways := range choices {
		inputs = append(inputs, slices.MinFunc(ways, func(a, b []multiple) int { return fresh(a) - fresh(b) })...)
	}
	return inputs, true
}

func (a alignment) ofVariable(v *ir.Value, width int64, depth int) (inputs []multiple, ok bool) {
	var parts affine.Polynomial // all must be multiples
	switch {
	case v.Op == ir.Input:
		return []multiple{{v, width}}, true
	case v.Op == ir.GlobalID:
		return nil, int64(a.per[v.Int])%width == 0
	case depth == 0:
		return nil, false
	case v.Op == ir.And:
		parts = affine.Polynomial{{Times: 1, Factors: v.Args}} // like a product, it has either operand's low zeros
	case v.Op == ir.Min || v.Op == ir.Max || v.Op == ir.Phi:
		for _, x := range v.Args {
			// A counter keeps what its start and its step share.
			parts = append(parts, slices.DeleteFunc(slices.Clone(a.forms.Low(x)), func(t affine.Term) bool { return slices.Contains(t.Factors, v) })...)
		}
	default:
		if parts = a.forms.Low(v); parts.Has(func(x *ir.Value) bool { return x == v }) {
			return nil, false
		}
	}
	return a.of(parts, width, depth-1)
}
