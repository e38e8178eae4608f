package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// DropWriteBacks removes the stores of headers in the host's memory, if each only puts back what was loaded from its
// place. No header then ever changes.
//
//	p ptr = loadheader &s at {string 0}
//	x i64 = load &s next                    =>     x i64 = load &s next
//	store &s at p {string 0}                       store &s next y
//	store &s next y
func DropWriteBacks(f *ir.Func, sets *alias.Sets) (changed bool) {
	for v := range f.Values() {
		if !sets.StoresInHost(v) {
			continue
		}
		load := v.Args[2]
		if load.Op != ir.LoadHeader || !slices.Equal(load.Args, v.Args[:2]) ||
			slices.ContainsFunc(sets.Of(v.Args[0]), func(o *ir.Object) bool { return o.Space != ir.Global || o.ReadOnly.Why != "" }) {
			return false
		}
		changed = true
	}
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, sets.StoresInHost)
	}
	return changed
}
