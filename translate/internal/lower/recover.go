package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A fault ends its item, so nothing can recover from one. But code often guards an operation that cannot panic on the
// values that a kernel gives it. So a function that calls nothing else may defer a recover, which finds no panic. Each of
// its checks then refuses the kernel if it can fail.

const noRecover = "recover cannot be used on a device; let the panic come back from Wait as a Fault"

var recovered = ir.Reason{Why: noRecover, Does: "defers a function that calls recover"}

func recovers(fn *ssa.Function) bool {
	if fn.Pkg != nil {
		fn.Pkg.Build()
	}
	return slices.ContainsFunc(fn.Blocks, func(b *ssa.BasicBlock) bool {
		return slices.ContainsFunc(b.Instrs, func(instr ssa.Instruction) bool { return isBuiltin(instr, "recover") })
	})
}

// guards reports whether fn defers a function that calls recover, and calls no other.
func guards(fn *ssa.Function) bool {
	if fn == nil || fn.Recover == nil {
		return false
	}
	var calls []ssa.CallInstruction
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			switch instr := instr.(type) {
			case ssa.CallInstruction:
				if !isBuiltin(instr, "len", "cap", "ssa:deferstack") {
					calls = append(calls, instr)
				}
			case *ssa.Panic, *ssa.Lookup, *ssa.MapUpdate: // a map's checks are in calls
				return false
			}
		}
	}
	if len(calls) != 1 {
		return false
	}
	d, ok := calls[0].(*ssa.Defer)
	return ok && !inLoop(d.Block()) && d.Call.StaticCallee() != nil && recovers(d.Call.StaticCallee())
}

// refuseIfRecovered refuses the kernel if a check of the current function can fail, and Go would recover from that.
func (l *Lowering) refuseIfRecovered(cond *ir.Value) {
	if guards(l.frame.fn) {
		l.when(l.Not(cond), func() { l.refuse(recovered.Why, recovered.Does) })
	}
}

func (l *Lowering) recover() val {
	if l.frame.caller == nil || !guards(l.frame.caller.fn) {
		l.refuse(noRecover, "calls recover")
		return l.unknown(anyType)
	}
	return l.blank(anyType)
}
