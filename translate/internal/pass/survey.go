package pass

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Accessed returns the objects that f may load or store.
func Accessed(f *ir.Func) map[*ir.Object]bool {
	sets, objects := alias.Analyze(f), map[*ir.Object]bool{}
	for v := range f.Values() {
		if v.Op.Accesses() {
			for _, o := range sets.Of(v.Args[0]) {
				objects[o] = true
			}
		}
	}
	return objects
}

// Named returns the objects that f names, and those to which they point from the start.
func Named(f *ir.Func) map[*ir.Object]bool {
	named := map[*ir.Object]bool{}
	var add func(*ir.Object)
	add = func(o *ir.Object) {
		if o != nil && !named[o] {
			named[o] = true
			for _, target := range o.Refs {
				add(target)
			}
		}
	}
	f.MapLeaves(func(v *ir.Value) *ir.Value {
		add(v.Obj)
		return v
	})
	return named
}

// SeesGroup reports whether an item's result can depend on its group.
func SeesGroup(f *ir.Func) bool {
	sees := f.Has(ir.Barrier) || f.Has(ir.Reserve)
	f.MapLeaves(func(v *ir.Value) *ir.Value {
		sees = sees || v.Op == ir.LocalID || v.Op == ir.GroupID || v.Op == ir.Static && v.Obj.Space == ir.Local ||
			v.Op == ir.Input && f.Inputs[v.Int].Kind == format.GroupSize
		return v
	})
	return sees
}

// Dims returns the dimensions in which f asks for an item's place.
func Dims(f *ir.Func) (dims [3]bool) {
	f.MapLeaves(func(v *ir.Value) *ir.Value {
		if v.Op == ir.GlobalID {
			dims[v.Int] = true
		}
		return v
	})
	return dims
}

// GroupShape returns the group that suits f on a GPU: wide in X, where neighbours in memory usually are.
func GroupShape(f *ir.Func) [3]int {
	switch dims := Dims(f); {
	case dims[2] && dims[1]:
		return [3]int{32, 4, 2}
	case dims[2]:
		return [3]int{32, 1, 8}
	case dims[1] && Transposes(f):
		return [3]int{8, 32, 1}
	case dims[1]:
		return [3]int{32, 8, 1}
	case loopGathers(f):
		return [3]int{32, 1, 1} // fewer threads then run at once, and evict less of each other's rows from the cache
	}
	return [3]int{256, 1, 1}
}

// loopGathers reports whether a loop loads from an argument at indexes that it has loaded, as a sparse product does.
func loopGathers(f *ir.Func) bool {
	fromArgument := func(v *ir.Value) bool {
		return v.Op == ir.Load && accessed(v) != nil && accessed(v).Space == ir.Global
	}
	return slices.ContainsFunc(f.Flow().Loops, func(l *ir.Loop) bool {
		loaded := map[*ir.Value]bool{}
		return loopHas(l, func(v *ir.Value) bool {
			derived := slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return loaded[a] })
			loaded[v] = derived && v.Op.IsPure() || fromArgument(v) && v.Type.Size() >= 4 // a small table stays cached
			return derived && fromArgument(v)
		})
	})
}

// CertainStores returns the stores that every item makes, unless it faults.
func CertainStores(f *ir.Func) (stores []*ir.Value) {
	f.Order()
	after := postdominators(f)
	for b := f.Blocks[0]; b != nil; b = after[b] {
		for _, v := range b.Values {
			if v.Op == ir.Store {
				stores = append(stores, v)
			}
		}
	}
	return stores
}

// Transposes reports whether f writes an argument in which neighbours along Y, and not along X, are adjacent.
func Transposes(f *ir.Func) bool {
	var adds func(v *ir.Value, dim int64, depth int) bool
	adds = func(v *ir.Value, dim int64, depth int) bool {
		if v.Op == ir.Elem || v.Op == ir.Add || v.Op == ir.Convert {
			return depth > 0 && slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return adds(a, dim, depth-1) })
		}
		return v.Op == ir.GlobalID && v.Int == dim
	}
	for v := range f.Values() {
		if o := accessed(v); v.Op == ir.Store && o != nil && o.Space == ir.Global && adds(v.Args[1], 1, 6) && !adds(v.Args[1], 0, 6) {
			return true
		}
	}
	return false
}
