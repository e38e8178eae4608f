package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Unroll writes out the innermost loops that make a small, constant number of trips. Drivers unroll loops themselves,
// but doing it first turns arrays into values and lines up accesses. It only peels iterations off: folding then
// finds that the loop itself is never reached.
//
//	loop:
//		i i64 = phi entry:0 loop:next
//		store &a i 0:u8                  =>     store &a 0 0:u8
//		next i64 = add i 1                      store &a 1 0:u8
//		more bool = lt next 2
//		if more goto loop else done
func Unroll(f *ir.Func) (changed bool) {
	flow, r, size := f.Flow(), newRepair(f), f.Size()
	sized := slices.ContainsFunc(f.Objects, func(o *ir.Object) bool { return o.Space == ir.Local }) // a length may have to fold
	for _, l := range flow.Loops {
		if l.Inner || loops.Has(l, isBarrier) {
			continue
		}
		body, limit := loops.Size(l), tuning.UnrolledSize
		if !sized && loops.Has(l, isCall) {
			limit = 0 // a call costs far more than a trip, and each one takes a driver long to compile
		} else if loops.Has(l, indexesArray) {
			limit = tuning.UnrolledArraySize
		}
		n, ok := loops.TripCount(flow, l, tuning.UnrolledTrips)
		if ok && (n <= 1 || n*body <= limit) && size+n*body <= tuning.UnrolledFunction {
			size += n * body
			for range n + 1 {
				peel(f, r, l)
			}
			changed = true
		}
	}
	if changed {
		r.finish()
	}
	return changed
}

func indexesArray(v *ir.Value) bool {
	o := v.Accessed()
	return o != nil && (o.Space == ir.Private || o.Space == ir.Constant) && v.Args[1].Op != ir.Const
}

func isCall(v *ir.Value) bool { return v.Op == ir.Call }
