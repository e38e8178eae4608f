package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A library often divides its work among goroutines, and its users cannot edit that out. One order in which Go may run
// them is each to its end as soon as it is started, so a go statement is a call. What would then have to wait is a fault,
// and the usual forms of that are refused: see waiting.go. In code that the user can edit, more items serve better.

const noGoroutines = "a kernel cannot start a goroutine; launch more items instead"

// inLibrary reports whether the current code is a published module's, or a stand-in that one calls.
func (l *Lowering) inLibrary() bool {
	for fr := range l.callers() {
		if pkg := declaring(fr.fn); pkg != nil && !isStandIn(fr.fn) && !isWrapper(fr.fn) {
			return l.published(pkg.Pkg)
		}
	}
	return false
}

func isGo(instr ssa.Instruction) bool {
	_, ok := instr.(*ssa.Go)
	return ok
}

func (l *Lowering) inGoroutine() bool {
	for _, at := range l.callers() {
		if isGo(at) {
			return true
		}
	}
	return false
}

func (l *Lowering) goroutine(g *ssa.Go) {
	if !l.inLibrary() {
		l.refuse(noGoroutines, "starts a goroutine")
		return
	}
	l.noteDetour()
	l.callCommon(&g.Call, l.operands(&g.Call), l.substitute(g.Call.Signature().Results()))
}

// endsGoroutine reports whether nothing follows the current instruction in its goroutine, which may then wait there for ever.
func (l *Lowering) endsGoroutine() bool {
	for fr, pos := l.frame, l.Pos; fr.fn != nil; fr, pos = fr.caller, pos.Caller { // a routine has other callers
		at := fr.instructionAt(pos)
		if isGo(at) {
			return true
		} else if at == nil || fr.defers != nil || fr.deferList != nil {
			return false
		}
		b := at.Block()
		next := b.Instrs[slices.Index(b.Instrs, at)+1]
		if _, jumps := next.(*ssa.Jump); jumps {
			next = b.Succs[0].Instrs[0]
		}
		if _, returns := next.(*ssa.Return); !returns {
			return false
		}
	}
	return false
}

// maxProcs lowers runtime.GOMAXPROCS. Code divides its work by that, so results may depend on it, and it is the host's.
func (l *Lowering) maxProcs(n *ir.Value) val {
	l.when(l.Binary(ir.Lt, l.Int(0), n), func() {
		l.refuse("a kernel can only read GOMAXPROCS; set it on the host", "calls runtime.GOMAXPROCS")
	})
	return val{l.Input(ir.I64, format.Input{Kind: format.MaxProcs})}
}
