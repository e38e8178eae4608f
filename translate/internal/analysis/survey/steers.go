package survey

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Steers reports whether what o holds may decide if a loop runs, or for how long. A sparse matrix's offsets do, and its
// values do not. The kernel has no routines. Written says which objects it may store to, since o's contents may get there.
func Steers(f *ir.Func, o *ir.Object, written func(*ir.Object) bool) bool {
	loaded := uniform.Analyze(f, func(v *ir.Value) bool {
		from := v.Accessed()
		return v.Op.Accesses() && !v.Op.IsStore() && (from == nil || from == o || written(from))
	})
	for v := range f.Values() {
		if v.Op == ir.Snapshot && v.Args[2].Op != ir.Const && loaded.Varies(v) { // its copy is a loop
			return true
		}
	}
	return slices.ContainsFunc(f.Flow().Loops, func(l *ir.Loop) bool { return loaded.Divergent(l.Head) })
}
