package survey

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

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
	fromArgument := func(v *ir.Value) bool { return v.Op == ir.Load && onArgument(v) }
	return slices.ContainsFunc(f.Flow().Loops, func(l *ir.Loop) bool {
		loaded := map[*ir.Value]bool{}
		return loops.Has(l, func(v *ir.Value) bool {
			derived := slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return loaded[a] })
			loaded[v] = derived && v.Op.IsPure() || fromArgument(v) && v.Type.Size() >= 4 // a small table stays cached
			return derived && fromArgument(v)
		})
	})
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
		if v.Op == ir.Store && onArgument(v) && adds(v.Args[1], 1, tuning.SlopeDepth) && !adds(v.Args[1], 0, tuning.SlopeDepth) {
			return true
		}
	}
	return false
}
