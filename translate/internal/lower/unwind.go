package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/order"
)

// Decoders often leave bad input to Go's checks, and their users cannot edit that out:
//
//	defer func() {
//		if recover() != nil {
//			n = -1
//		}
//	}()
//
// In another module's function with only such a defer statement, a check that fails is a jump to the deferred call.
// Pending code could not make that jump, so nothing is postponed within the function if it can be helped.

// recoverable are the checks that fail just where Go panics.
var recoverable = []string{"conversion to an array", "division", "index", "make", "nil map", "nil pointer", "panic", "shift", "slice bounds", "type assertion"}

// An unwinding is where a frame goes after a panic.
type unwinding struct {
	join
	deferred *ssa.Defer
	closed   bool // its code has been lowered, so pending code comes too late
}

// startUnwinding gives the frame an unwinding, if it is of that form.
func (l *Lowering) startUnwinding() {
	fr := l.frame
	if d := guard(fr.fn); d != nil && !fr.own && fr.deferList == nil && len(fr.defers) == 1 && alwaysRecovers(d.Call.StaticCallee()) {
		fr.unwinding = &unwinding{join: l.newJoin(nil), deferred: d}
	}
}

// alwaysRecovers reports whether fn calls recover once, before any branch, and only compares the result with nil.
func alwaysRecovers(fn *ssa.Function) bool {
	var calls []*ssa.Call
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			if call, ok := instr.(*ssa.Call); ok && isBuiltin(call, "recover") {
				calls = append(calls, call)
			}
		}
	}
	return len(calls) == 1 && calls[0].Block() == fn.Blocks[0] && !slices.ContainsFunc(*calls[0].Referrers(), func(use ssa.Instruction) bool {
		test, ok := use.(*ssa.BinOp)
		if !ok {
			return true
		}
		other, ok := test.Y.(*ssa.Const)
		return !ok || !other.IsNil()
	})
}

// catcher returns where a panic in the current code goes, or nil if that takes more than a jump.
func (l *Lowering) catcher() *unwinding {
	for fr, pos := l.frame, l.Pos; fr != nil && fr.fn != nil && pos != nil; fr, pos = fr.caller, pos.Caller {
		at := fr.instructionAt(pos)
		if isGo(at) {
			return nil // a panic does not leave its goroutine
		}
		if u := fr.unwinding; u != nil {
			if u.closed || at == nil || !order.Precedes(u.deferred, at) {
				return nil
			}
			return u
		}
		if fr.fn.Recover != nil || fr.deferList != nil || isStandIn(fr.fn) {
			return nil // other deferred calls would run first, or it may be no panic of Go's
		}
	}
	return nil
}

// caught lowers a check as a jump, and reports whether it could.
func (l *Lowering) caught(safe *ir.Value, site *ir.Site) bool {
	u := l.catcher()
	if u == nil || !slices.Contains(recoverable, site.What) {
		return false
	}
	l.when(l.Not(safe), func() {
		l.arrive(u.join, nil)
		l.stop()
	})
	return true
}

// unwind lowers what follows a panic: the deferred call, and the function's return.
func (l *Lowering) unwind(caller *ir.Pos) {
	fr, u := l.frame, l.frame.unwinding
	if u == nil {
		return
	}
	if u.closed = true; len(u.block.Preds) == 0 {
		return
	}
	panicking := *fr
	panicking.panics = true
	l.frame, l.Pos = &panicking, &ir.Pos{At: u.deferred.Pos(), Step: -2, User: caller.User, Func: fr.name, Caller: caller}
	l.resume(u.join)
	l.callCommon(&u.deferred.Call, l.operands(&u.deferred.Call), l.substitute(u.deferred.Call.Signature().Results()))
	l.frame = fr
	l.block(fr.fn.Recover, caller)
}
