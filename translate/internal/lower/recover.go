package lower

import (
	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/order"
)

// A fault ends its item, so nothing can recover from one. But code often guards what cannot panic on the values that a
// kernel gives it. So recover finds no panic, and each check that it guards refuses the kernel if it can fail, but for
// the form in unwind.go.

const noRecover = "recover cannot be used on a device; let the panic come back from Wait as a Fault"

func recovers(fn *ssa.Function) bool {
	if fn.Pkg != nil {
		fn.Pkg.Build()
	}
	return anyInstruction(fn, func(instr ssa.Instruction) bool { return isBuiltin(instr, "recover") })
}

// guard returns fn's defer statement that names a function which calls recover, or nil.
func guard(fn *ssa.Function) *ssa.Defer {
	if fn == nil || fn.Recover == nil {
		return nil
	}
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			if d, ok := instr.(*ssa.Defer); ok && d.Call.StaticCallee() != nil && recovers(d.Call.StaticCallee()) {
				return d
			}
		}
	}
	return nil
}

// refuseIfRecovered refuses the kernel if the current code panics unless safe holds, and Go would recover from that.
func (l *Lowering) refuseIfRecovered(safe *ir.Value) {
	here := l.Pos
	for fr, pos := l.frame, l.Pos; fr != nil && pos != nil; fr, pos = fr.caller, pos.Caller {
		if d := guard(fr.fn); d != nil && !fr.panics && !fr.beforeDefer(pos) {
			at := *pos
			if at.At = d.Pos(); fr.own {
				at.User = at.At
			}
			l.Pos = &at
			l.when(l.Not(safe), func() { l.refuse(noRecover, "defers a function that calls recover") })
			l.Pos = here
			return
		}
	}
}

// beforeDefer reports whether the frame has one defer statement, which runs after that place if at all.
func (fr *frame) beforeDefer(pos *ir.Pos) bool {
	at := fr.instructionAt(pos)
	return at != nil && fr.deferList == nil && len(fr.defers) == 1 && order.Precedes(at, fr.defers[0].instr)
}

func (l *Lowering) recover() val {
	if l.frame.caller == nil || guard(l.frame.caller.fn) == nil {
		l.refuse(noRecover, "calls recover")
		return l.unknown(anyType)
	}
	if l.frame.caller.panics { // the value is only compared with nil
		return l.makeInterface(stringType, l.literal(""))
	}
	return l.blank(anyType)
}
