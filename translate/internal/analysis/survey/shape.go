package survey

import (
	"math"

	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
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
	case dims[1] && ByColumns(f, ir.Store):
		return [3]int{8, 32, 1}
	case dims[1]:
		return [3]int{32, 8, 1}
	case walksRaggedRows(f):
		return [3]int{32, 1, 1} // fewer threads then run at once, and evict less of each other's rows from the cache
	}
	return [3]int{256, 1, 1}
}

// walksRaggedRows reports whether a loop reads along an argument from a place that each item loads for itself. No
// schedule can stage such rows, so they stay in the cache or are fetched again.
func walksRaggedRows(f *ir.Func) bool {
	flow, forms := f.Flow(), affine.Analysis{}
	own := uniform.Analyze(f, func(v *ir.Value) bool { return v.Op == ir.GlobalID })
	for _, l := range flow.Loops {
		loaded := func(v *ir.Value) bool { return v.Op == ir.Load && own.Varies(v) && !flow.Contains(l, v.Block) }
		for _, c := range loops.Counters(flow, l) {
			if loops.Has(l, func(v *ir.Value) bool {
				if v.Op != ir.Load || !onArgument(v) {
					return false
				}
				rest, slope, _ := forms.Of(v.Args[1]).Linear(c.Phi)
				bytes, constant := slope.Constant()
				return constant && bytes > 0 && bytes <= tuning.NearBytes && (rest.Has(loaded) || forms.Of(c.Start).Has(loaded))
			}) {
				return true
			}
		}
	}
	return false
}

// ByColumns reports whether some access of an argument, by that operation, is near that of the next item along Y and
// far from that of the next along X.
func ByColumns(f *ir.Func, op ir.Op) bool {
	forms := affine.Analysis{}
	distance := func(access *ir.Value, dim int) int64 {
		step, linear := forms.Of(access.Args[1]).Step(dim)
		if n, constant := step.Constant(); linear && constant {
			return max(n, -n)
		}
		return math.MaxInt64
	}
	for v := range f.Values() {
		if v.Op == op && onArgument(v) && distance(v, 0) > tuning.NearBytes && distance(v, 1) > 0 && distance(v, 1) <= tuning.NearBytes {
			return true
		}
	}
	return false
}

// Stencil returns the size of an element of the argument that f loads at the most places, how many those are, and how
// many of them are next to those of the next item along X.
func Stencil(f *ir.Func) (elem int64, places, adjacent int) {
	near := map[*ir.Object]int{}
	forms, offsets := affine.Analysis{}, map[*ir.Object]map[string]bool{}
	own := uniform.Analyze(f, func(v *ir.Value) bool { return v.Op == ir.GlobalID })
	for v := range f.Values() {
		if o := v.Accessed(); v.Op == ir.Load && onArgument(v) && own.Varies(v.Args[1]) {
			if offsets[o] == nil {
				offsets[o] = map[string]bool{}
			}
			offset := forms.Of(v.Args[1])
			step, _ := offset.Step(0)
			if n, constant := step.Constant(); constant && n == o.Elem && !offsets[o][offset.Key()] {
				near[o]++
			}
			if offsets[o][offset.Key()] = true; len(offsets[o]) > places {
				elem, places, adjacent = o.Elem, len(offsets[o]), near[o]
			}
		}
	}
	return elem, places, adjacent
}
