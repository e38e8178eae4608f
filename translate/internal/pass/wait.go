package pass

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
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
				abandonOnFault(b)
			}
			block.Append(v)
		}
	}
	return changed
}

func abandonOnFault(b *ir.Builder) {
	b.Emit(ir.Value{Op: ir.Check, Aux: abandoned, Args: []*ir.Value{b.Not(b.Op(ir.Faulted, ir.Bool))}})
}

// openEndlessLoops gives each loop that has no way out the same check. The analyses of barriers, ours and PoCL's, need
// every path to lead to the kernel's end.
func openEndlessLoops(f *ir.Func) {
	flow := f.Flow()
	for _, l := range flow.Loops {
		if loops.Has(l, func(v *ir.Value) bool { return v.Op == ir.Check }) ||
			slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool { return flow.Leaves(l, b) }) {
			continue
		}
		abandonOnFault(&ir.Builder{Func: f, Block: l.Head})
	}
}

func isShared(o *ir.Object) bool { return o.Space == ir.Global || o.Space == ir.Local }
