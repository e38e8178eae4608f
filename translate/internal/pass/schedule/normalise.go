package schedule

import (
	"math"
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// normalise brings out what a kernel's items have in common.
func normalise(k Kernel) {
	f := k.Func
	// A narrowed input is a variable of polynomials, so there must be only one.
	var inputs []*ir.Value
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool {
			if v.Op == ir.Convert && v.Args[0].Op == ir.Input {
				v.Block, inputs = f.Blocks[0], append(inputs, v)
				return true
			}
			return false
		})
	}
	f.Blocks[0].Values = append(inputs, f.Blocks[0].Values...)
	tidy := func() {
		pass.IfConvert(f)
		pass.Tidy(f)
	}
	for round := 0; ; round++ {
		tidy()
		for n := 0; n < tuning.CancelRounds && cancel(k); n++ { // tidying may undo it
			tidy()
		}
		if round == tuning.TidyRounds || !orderObjects(k) && !forward(k) && !keepInRegisters(k) && !speculate(k) && !loadFlags(k) && !rewriteLoop(k) {
			return
		}
	}
}

// rewriteLoop carries or collapses the first loop that suits either.
func rewriteLoop(k Kernel) bool {
	if !slices.ContainsFunc(k.Func.Flow().Loops, func(l *ir.Loop) bool {
		return l.Parent != nil || loops.Has(l, func(v *ir.Value) bool { return v.Op == ir.Load && k.shared(v) })
	}) {
		return false
	}
	k.Note = func(*ir.Pos, string) {}
	s := newScheduler(k)
	s.separateLoops()
	changed := slices.ContainsFunc(s.innermost(), func(l *loop) bool { return l != nil && (s.carry(l) || s.collapse(l)) })
	pass.Tidy(k.Func)
	return changed
}

// loadFlags has loops move their arguments' bools as bytes, which can be joined.
func loadFlags(k Kernel) (changed bool) {
	flow, b := k.Func.Flow(), builder{ir.Builder{Func: k.Func}}
	b.Rebuild(func(v *ir.Value) bool {
		return (v.Op == ir.Load || v.Op == ir.Store) && v.Moved() == ir.Bool && touchesArgument(v) && v.Accessed() != nil && flow.Loop(v.Block) != nil
	}, func(v *ir.Value) {
		zero := b.Const(ir.U8, 0)
		if changed = true; v.Op == ir.Load {
			v.Replace(b.Binary(ir.Ne, b.Op(ir.Load, ir.U8, v.Args...), zero))
		} else {
			b.Op(ir.Store, ir.Void, v.Args[0], v.Args[1], b.Select(v.Args[2], b.Const(ir.U8, 1), zero))
		}
	})
	return changed
}

// cancel rewrites the differences and comparisons from which the item's place cancels, as in the length of a row.
//
//	some bool = lt (mul w x) (mul w (add x 1))    =>    some bool = lt 0 w
func cancel(k Kernel) (changed bool) {
	d, forms := k.divergence(true, true), affine.Analysis{}
	b := builder{ir.Builder{Func: k.Func}}
	rewrites := map[*ir.Value]func() *ir.Value{}
	for v := range k.Func.Values() {
		if v.Op != ir.Sub && !v.Op.IsCompare() || !slices.ContainsFunc(v.Args, d.Varies) {
			continue
		}
		switch {
		case v.Type == ir.I64:
			if length := k.wideLength(v, forms.Of(v), d); length != nil {
				rewrites[v] = func() *ir.Value { return b.polynomial(length) }
			}
		case v.Args[0].Type != ir.I32:
		case v.Op.IsCompare():
			if gap := forms.Of(v.Args[1]).Minus(forms.Of(v.Args[0])); !gap.Has(d.Varies) {
				rewrites[v] = func() *ir.Value { return b.Binary(v.Op, b.Int(0), b.polynomial(gap)) }
			}
		case v.NoWrap:
			if gap := forms.Of(v.Args[0]).Minus(forms.Of(v.Args[1])); !gap.Has(d.Varies) && isMultiple(gap) {
				rewrites[v] = func() *ir.Value { return b.narrow(gap) }
			}
		}
	}
	b.Rebuild(func(v *ir.Value) bool { return rewrites[v] != nil }, func(v *ir.Value) { v.Replace(rewrites[v]()) })
	return len(rewrites) > 0
}

// wideLength returns the one term that all items have for p, a difference v in 64 bits, or nil. Only one end of a row
// may have been narrowed, so it asks the guard that narrowing leaves the inputs as they are.
func (k Kernel) wideLength(v *ir.Value, p affine.Polynomial, d *uniform.Divergence) (length affine.Polynomial) {
	var narrowed values
	for _, t := range p {
		product := affine.Number(t.Times)
		for _, w := range t.Factors {
			if w.Op == ir.Convert && w.Type == ir.I32 && w.Args[0].Op == ir.Input && w.Args[0].Type == ir.I64 {
				w = w.Args[0]
				narrowed = append(narrowed, w)
			}
			product = product.Times(affine.Variable(w))
		}
		length = length.Plus(product)
	}
	// The guard is asked at the block's end, and would assume a check that follows v.
	if len(length) != 1 || length.Has(d.Varies) || slices.ContainsFunc(v.Block.Values, func(w *ir.Value) bool { return w.Op == ir.Check }) {
		return nil
	}
	for _, input := range narrowed {
		k.Guard.Require(k.Func, input, v.Block, guard.Interval{Lo: math.MinInt32, Hi: math.MaxInt32})
	}
	return length
}

// orderObjects decides which of two disjoint arguments comes first, as copy asks to choose its direction. Any answer
// serves, unless the program itself asks.
func orderObjects(k Kernel) bool {
	f := k.Func
	// argument returns the direct argument that an address is in, and whether that is not nil.
	argument := func(address *ir.Value) (o *ir.Object, exists *ir.Value) {
		if address.Op != ir.Address || address.Aux == ir.AsNumber {
			return nil, nil
		}
		ref, exists := address.Args[0], f.Bool(true)
		if ref.Op == ir.Select && ref.Args[0].Op == ir.Input && ref.Args[2].Is(0) {
			exists, ref = ref.Args[0], ref.Args[1]
		}
		if o = ref.Object(); o == nil || o.Space != ir.Global || !o.Host.Direct() {
			return nil, nil
		}
		return o, exists
	}
	for v := range f.Values() {
		if v.Op != ir.Lt {
			continue
		}
		a, first := argument(v.Args[0])
		b, second := argument(v.Args[1])
		if a == nil || b == nil || a == b || k.Unwritten(a) && k.Unwritten(b) {
			continue
		}
		k.Guard.Require(f, first, v.Block, guard.Point(1))
		k.Guard.Require(f, second, v.Block, guard.Point(1))
		v.Replace(f.Bool(a.ID < b.ID))
		f.Resolve()
		return true
	}
	return false
}
