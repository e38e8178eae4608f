package compile

import (
	"maps"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/ordering"
	"github.com/gokernel/gokernel/translate/internal/emit/clc"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

func (j *job) halveAtomics() bool {
	j.Halves = halves(j.Func, j.Restrict)
	return false
}

// halves decides which 64-bit atomics a device without them can apply to each half of the word in turn.
func halves(f *ir.Func, disjoint bool) map[*ir.Value]clc.Halving {
	var wide []*ir.Value
	for v := range f.Values() {
		if v.Op == ir.Atomic && v.Moved().Size() == 8 {
			wide = append(wide, v)
		}
	}
	if wide == nil {
		return nil
	}
	uses, rivals, ways := f.Uses(), ordering.Rivals(f, wide, disjoint), map[*ir.Value]clc.Halving{}
	for _, v := range wide {
		commutes := uses[v.ID] == 0 && !slices.ContainsFunc(rivals[v], func(w *ir.Value) bool { return w.Int != v.Int || uses[w.ID] > 0 })
		switch {
		case v.Moved().IsFloat():
		case v.Int == ir.AtomicLoad, commutes && ir.AtomicAdd <= v.Int && v.Int <= ir.AtomicXor:
			ways[v] = clc.Halved
		case v.Int == ir.AtomicAdd:
			ways[v] = clc.Checked
		}
	}
	return ways
}

// halvesBetterApart reports whether such a device can do more if f's arguments are known not to overlap.
func halvesBetterApart(f *ir.Func) bool { return !maps.Equal(halves(f, true), halves(f, false)) }

// dropChecks takes the checks out of a function of package software, which has no way to fault, and never would.
func (j *job) dropChecks() bool {
	if !j.spec.Library {
		return false
	}
	for _, b := range j.Func.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.Check })
	}
	return true
}
