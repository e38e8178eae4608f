package pass

import (
	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// RecordTargets writes into each pointer the objects that it may name. Copying code can make the alias analysis less
// exact, so this comes with each decision that is taken from it: what is refused, what is written, what is printed.
//
//	v1 ref = phi &a &b    =>    v1 ref = phi &a &b, with the Targets a and b
func RecordTargets(f *ir.Func) { recordTargets(f, alias.Analyze(f)) }

func recordTargets(f *ir.Func, sets *alias.Sets) {
	for v := range f.Values() {
		if v.Type == ir.Ref || v.Type == ir.Ptr {
			v.Targets = append([]*ir.Object{}, sets.Of(v)...)
		}
	}
}
