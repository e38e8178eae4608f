package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Expose makes all accesses to the numbers of an exposed object in one unsigned type, which is narrow enough to be
// aligned wherever they lie. So neither the passes nor C meet one byte under two types. It reports whether any object
// was exposed.
//
//	expose &b at 1                      low u8 = load &b at
//	x u16 = load &b at         =>       high u8 = load &b at+1
//	                                    x u16 = or low (shl high 8)
func Expose(f *ir.Func) bool {
	if !f.Has(ir.Expose) {
		return false
	}
	sets, units := alias.Analyze(f), map[*ir.Object]int64{}
	for v := range f.Values() {
		if v.Op != ir.Expose {
			continue
		}
		unit := min(v.Int, divisorOf(v.Args[1], map[*ir.Value]bool{}))
		for _, o := range sets.Of(v.Args[0]) {
			if units[o] == 0 || unit < units[o] {
				units[o] = unit
			}
		}
	}
	as, seen := map[*ir.Value]ir.Type{}, map[*ir.Object][]ir.Type{}
	for v := range f.Values() {
		if !v.Op.Accesses() || v.Moved() == ir.Ptr {
			continue
		}
		t, targets := v.Moved(), sets.Of(v.Args[0])
		for _, o := range targets {
			if units[o] > 0 && v.Header() == nil {
				t = [...]ir.Type{1: ir.U8, 2: ir.U16, 4: ir.U32, 8: ir.U64}[min(units[o], t.Size())]
				as[v] = t
			}
		}
		if v.Op == ir.Atomic { // it stays as it is
			t = v.Moved()
		}
		for _, o := range targets {
			seen[o] = append(seen[o], t)
		}
	}
	for v := range as {
		for _, o := range sets.Of(v.Args[0]) {
			o.Untyped = len(slices.Compact(slices.Clone(seen[o]))) > 1
		}
	}
	b := &ir.Builder{Func: f}
	b.Rebuild(func(v *ir.Value) bool {
		return v.Op == ir.Expose || as[v] != ir.Void && as[v] != v.Moved() && (v.Op != ir.Atomic || as[v].Size() < v.Moved().Size())
	}, func(v *ir.Value) {
		switch v.Op {
		case ir.Load:
			v.Replace(loadInParts(b, v, as[v]))
		case ir.Store:
			storeInParts(b, v, as[v])
		case ir.Atomic:
			b.Emit(ir.Value{Op: ir.Refuse, Aux: ir.Reason{
				Why:  "an atomic operation cannot use memory that an unsafe.Pointer also shows in narrower parts; give it a variable of its own",
				Does: "uses such memory",
			}})
			v.Replace(b.Const(v.Type, 0))
		default:
		}
	})
	return true
}

// divisorOf returns a power of two, up to 8, that divides the integer v.
func divisorOf(v *ir.Value, seen map[*ir.Value]bool) int64 {
	const most = 8
	of := func(i int) int64 { return divisorOf(v.Args[i], seen) }
	lowest := func(n int64) int64 { return (n | most) & -(n | most) }
	switch {
	case !v.Type.IsInt():
	case v.Op == ir.Const:
		return lowest(v.Int)
	case v.Op == ir.Elem:
		return min(of(0), lowest(of(1)*v.Int))
	case v.Op == ir.Add || v.Op == ir.Sub:
		return min(of(0), of(1))
	case v.Op == ir.Mul:
		return lowest(of(0) * of(1))
	case v.Op == ir.Shl && v.Args[1].Op == ir.Const:
		return lowest(of(0) << min(uint64(v.Args[1].Int), 3))
	case v.Op == ir.Convert:
		return of(0)
	case v.Op == ir.Phi && seen[v]:
		return most // the phi's other arguments count where it was first met
	case v.Op == ir.Phi:
		seen[v] = true
		divisor := int64(most)
		for i := range v.Args {
			divisor = min(divisor, of(i))
		}
		return divisor
	}
	return 1
}

func loadInParts(b *ir.Builder, load *ir.Value, part ir.Type) *ir.Value {
	whole := load.Type.Unsigned()
	x := b.Const(whole, 0)
	for at := int64(0); at < whole.Size(); at += part.Size() {
		piece := b.Convert(whole, b.Op(ir.Load, part, load.Args[0], b.Field(load.Args[1], at)))
		x = b.Binary(ir.Or, x, b.Binary(ir.Shl, piece, b.Int(8*at)))
	}
	switch {
	case load.Type == ir.Bool:
		return b.Binary(ir.Ne, x, b.Const(whole, 0))
	case load.Type.IsFloat():
		return b.Op(ir.Bitcast, load.Type, x)
	}
	return b.Convert(load.Type, x)
}

func storeInParts(b *ir.Builder, store *ir.Value, part ir.Type) {
	x := store.Args[2]
	switch whole := x.Type.Unsigned(); {
	case x.Type == ir.Bool:
		x = b.Select(x, b.Const(whole, 1), b.Const(whole, 0))
	case x.Type.IsFloat():
		x = b.Op(ir.Bitcast, whole, x)
	default:
		x = b.Convert(whole, x)
	}
	for at := int64(0); at < x.Type.Size(); at += part.Size() {
		b.Op(ir.Store, ir.Void, store.Args[0], b.Field(store.Args[1], at), b.Convert(part, b.Binary(ir.Shr, x, b.Int(8*at))))
	}
}
