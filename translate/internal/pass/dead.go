package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// removeDead removes the values on which no effect and no branch depends, even if they use each other.
//
//	x i64 = load &a 0
//	y i64 = add x 1        =>     store &a 0 2
//	store &a 0 2
func removeDead(f *ir.Func) (changed bool) {
	live := make([]bool, f.NumValues())
	var work []*ir.Value
	need := func(v *ir.Value) {
		if !live[v.ID] {
			live[v.ID] = true
			work = append(work, v)
		}
	}
	for _, b := range f.Blocks {
		if b.Cond != nil {
			need(b.Cond)
		}
		for _, v := range b.Values {
			if v.Op.HasEffect() {
				need(v)
			}
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, a := range v.Args {
			need(a)
		}
	}
	for _, b := range f.Blocks {
		n := len(b.Values)
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return !live[v.ID] })
		changed = changed || len(b.Values) != n
	}
	return changed
}
