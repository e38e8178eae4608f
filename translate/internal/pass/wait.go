package pass

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// abandoned is never reported, since an earlier fault has the record.
var abandoned = &ir.Site{What: "wait", Parts: []format.Part{{Text: "another item has faulted"}}}

// EndWaits has an item stop waiting once another has faulted, if items can run out of memory. That is no error of the
// kernel's, and the launch is run again with more. But it must end first, and the item may have held a lock.
//
//	for !cas(&lock, 0, 1) {}     =>     for { check(!faulted); if cas(&lock, 0, 1) { break } }
//
// It follows [Fences]. In a kernel without any, an atomic that computes is a counter, for which nobody waits.
func EndWaits(f *ir.Func) (changed bool) {
	if !f.Has(ir.Claim) {
		return false
	}
	flow, uses, locks := f.Flow(), f.Uses(), f.Has(ir.Fence)
	b := &ir.Builder{Func: f}
	for _, block := range f.Blocks {
		values := block.Values
		block.Values, b.Block = nil, block
		for _, v := range values {
			if v.Op == ir.Atomic && uses[v.ID] > 0 && flow.Loop(block) != nil && (locks || v.Int < ir.AtomicAdd) &&
				slices.ContainsFunc(v.Args[0].Targets, isShared) {
				b.Pos, changed = v.Pos, true
				b.Emit(ir.Value{Op: ir.Check, Aux: abandoned, Args: []*ir.Value{b.Not(b.Op(ir.Faulted, ir.Bool))}})
			}
			block.Append(v)
		}
	}
	return changed
}

func isShared(o *ir.Object) bool { return o.Space == ir.Global || o.Space == ir.Local }
