package survey

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Seeks reports whether what is in the arguments' memory may decide if a loop ends, as when it follows a list.
func Seeks(f *ir.Func) bool {
	flow := f.Flow()
	loaded := uniform.Analyze(f, func(v *ir.Value) bool {
		o := v.Accessed()
		return v.Op.Accesses() && v.Op != ir.Store && (o == nil || o.Space != ir.Constant)
	})
	return slices.ContainsFunc(flow.Loops, func(l *ir.Loop) bool {
		// A limit from memory is reached soon enough if it is narrow, or if the counter indexes a slice.
		ends := slices.ContainsFunc(loops.Counters(flow, l), func(c loops.Counter) bool {
			return c.CountsUp(flow, l) && (!loaded.Varies(c.Test.Cond.Args[1]) || c.Limit.Type.Size() <= 4 || c.Lengths(flow, l) != nil)
		})
		return !ends && slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool {
			return b.Cond != nil && loaded.Varies(b.Cond) && (!flow.Contains(l, b.Succs[0]) || !flow.Contains(l, b.Succs[1]))
		})
	})
}
