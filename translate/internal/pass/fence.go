package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/ordering"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Fences puts fences round the atomics that order other accesses, since OpenCL's order nothing. It reports whether
// there are any. Disjoint says that no written argument overlaps another.
//
//	for !cas(&lock, 0, 1) {}        for { fence; ok := cas(&lock, 0, 1); fence; if ok { break } }
//	x++                             x++
//	swap(&lock, 0)                  fence; swap(&lock, 0)
//
// Even a load has a fence before it. Go's atomics have one order for all items, so it must not pass an earlier store.
func Fences(f *ir.Func, disjoint bool) bool {
	acquires, releases := ordering.Find(f, disjoint)
	if acquires == nil && releases == nil {
		return false
	}
	b := &ir.Builder{Func: f}
	b.Rebuild(func(v *ir.Value) bool { return slices.Contains(acquires, v) || slices.Contains(releases, v) }, func(v *ir.Value) {
		fence := ir.Value{Op: ir.Fence, Int: ir.FenceGroup}
		if slices.ContainsFunc(v.Args[0].Targets, func(o *ir.Object) bool { return o.Space == ir.Global }) {
			fence.Int = ir.FenceDevice
		}
		b.Emit(fence)
		b.Block.Append(v)
		if slices.Contains(acquires, v) {
			b.Emit(fence)
		}
	})
	return true
}
