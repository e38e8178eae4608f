package compile

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/ordering"
	"github.com/gokernel/gokernel/translate/internal/emit/clc"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// halveAtomics decides which 64-bit atomics a device without them can apply to each half of the word in turn.
func (j *job) halveAtomics() bool {
	wide := slices.DeleteFunc(slices.Collect(j.Func.Values()), func(v *ir.Value) bool { return v.Op != ir.Atomic || v.Moved().Size() != 8 })
	if len(wide) == 0 {
		return false
	}
	uses, rivals := j.Func.Uses(), ordering.Rivals(j.Func, wide, j.Restrict)
	j.Halves = map[*ir.Value]clc.Halving{}
	for _, v := range wide {
		commutes := uses[v.ID] == 0 && !slices.ContainsFunc(rivals[v], func(w *ir.Value) bool { return w.Int != v.Int || uses[w.ID] > 0 })
		switch {
		case v.Moved().IsFloat():
		case v.Int == ir.AtomicLoad, commutes && ir.AtomicAdd <= v.Int && v.Int <= ir.AtomicXor:
			j.Halves[v] = clc.Halved
		case v.Int == ir.AtomicAdd:
			j.Halves[v] = clc.Checked
		}
	}
	return false
}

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
