package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// speculate has every iteration make a load that only the data would let it skip, so that a team can load ahead.
// A test of the counter alone is left, since it is likely to be what keeps the load in range.
//
//	if valid[i] { sum += row[i] }    =>    v := row[i]; if valid[i] { sum += v }
func speculate(k Kernel) bool {
	f, forms := k.Func, affine.Analysis{}
	flow, data := f.Flow(), uniform.Analyze(f, func(v *ir.Value) bool { return v.Op.IsLoad() })
	for v := range f.Values() {
		l := flow.Loop(v.Block)
		if v.Op != ir.Load || l == nil || len(v.Block.Preds) != 1 || !k.readsArgument(v) || !k.unchanging(v) || !v.Accessed().Host.Direct() {
			continue
		}
		test, offset := v.Block.Preds[0], forms.Of(v.Args[1])
		within := func(w *ir.Value) bool { return w.Block != nil && flow.Contains(l, w.Block) }
		if test.Cond == nil || !data.Varies(test.Cond) || testsCounter(test.Cond, l, data) ||
			flow.Leaves(l, test) ||
			!offset.Has(within) || offset.Has(func(w *ir.Value) bool { return data.Varies(w) || within(w) && (w.Op != ir.Phi || w.Block != l.Head) }) {
			continue
		}
		b := builder{ir.Builder{Func: f, Block: test, Pos: v.Pos}}
		at := b.polynomial(offset)
		k.requireElement(&b, v, at)
		v.Replace(b.Op(ir.Load, v.Type, v.Args[0], at))
		f.Resolve()
		return true
	}
	return false
}

// testsCounter reports whether cond, or one of the conditions that it joins, is computed from l's counters and no data.
func testsCounter(cond *ir.Value, l *ir.Loop, data *uniform.Divergence) bool {
	if cond.Type == ir.Bool && (cond.Op == ir.And || cond.Op == ir.Or || cond.Op == ir.Not || cond.Op == ir.Select) {
		return slices.ContainsFunc(cond.Args, func(a *ir.Value) bool { return testsCounter(a, l, data) })
	}
	counts, seen := false, map[*ir.Value]bool{}
	var loaded func(v *ir.Value) bool
	loaded = func(v *ir.Value) bool { // Varies alone is true of all that lies under a test of data
		if seen[v] {
			return false
		}
		if seen[v] = true; v.Op != ir.Phi && v.Op.IsPure() {
			return slices.ContainsFunc(v.Args, loaded)
		}
		counts = counts || v.Block == l.Head
		return data.Varies(v)
	}
	return !loaded(cond) && counts
}

// requireElement asks the guard that an access could be made at that offset, at the end of the builder's block.
func (k Kernel) requireElement(b *builder, access, offset *ir.Value) {
	o := access.Accessed()
	beyond := b.Binary(ir.Sub, b.Binary(ir.Mul, k.Elements(o), b.Int(o.Elem)), offset)
	k.Guard.Require(k.Func, offset, b.Block, guard.Interval{Lo: 0, Hi: 1 << 62})
	k.Guard.Require(k.Func, beyond, b.Block, guard.Interval{Lo: access.Moved().Size(), Hi: 1 << 62})
}
