package lower

import (
	"iter"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/order"
)

// A library often divides its work among goroutines, and its users cannot edit that out. One order in which Go may run
// them is each to its end as soon as it is started, so a go statement is a call. What would then have to wait is a fault,
// and the usual forms of that are refused. In code that the user can edit, more items serve better.

const (
	noGoroutines = "a kernel cannot start a goroutine; launch more items instead"
	noWaiting    = "a device runs each goroutine to its end at once, so none can wait for another; make this call on the host and pass the result in" +
		OrReplace
)

// callers yields the current frame and those that led to it, each with the instruction at which it stands, if any.
func (l *Lowering) callers() iter.Seq2[*frame, ssa.Instruction] {
	return func(yield func(*frame, ssa.Instruction) bool) {
		for fr, pos := l.frame, l.Pos; fr != nil && pos != nil; fr, pos = l.callerOf(fr), pos.Caller {
			if fr.fn != nil && !yield(fr, fr.instructionAt(pos)) {
				return
			}
		}
	}
}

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
	l.callCommon(&g.Call, l.operands(&g.Call), l.substitute(g.Call.Signature().Results()))
}

func anyInstruction(fn *ssa.Function, test func(ssa.Instruction) bool) bool {
	return slices.ContainsFunc(fn.Blocks, func(b *ssa.BasicBlock) bool { return slices.ContainsFunc(b.Instrs, test) })
}

// startsHungry reports whether the current code is in a goroutine that was started before anything was sent or closed,
// and has started none itself. If it receives, it is likely to wait for its starter.
func (l *Lowering) startsHungry() bool {
	started := false
	for fr, at := range l.callers() {
		if started = started || isGo(at); !started && anyInstruction(fr.fn, isGo) {
			return false
		}
		if started && !isStandIn(fr.fn) {
			return at == nil || !anyInstruction(fr.fn, func(instr ssa.Instruction) bool {
				_, sends := instr.(*ssa.Send)
				return (sends || isBuiltin(instr, "close")) && order.Precedes(instr, at)
			})
		}
	}
	return false
}

// endsGoroutine reports whether nothing follows an instruction in its goroutine. That may then wait there for ever.
func (l *Lowering) endsGoroutine(instr ssa.Instruction) bool {
	fr, b := l.frame, instr.Block()
	if fr.caller.fn == nil || !isGo(fr.caller.instructionAt(l.Pos.Caller)) || fr.defers != nil || fr.deferList != nil {
		return false
	}
	next := b.Instrs[slices.Index(b.Instrs, instr)+1]
	if _, jumps := next.(*ssa.Jump); jumps {
		next = b.Succs[0].Instrs[0]
	}
	_, returns := next.(*ssa.Return)
	return returns
}

// maxProcs lowers runtime.GOMAXPROCS. Code divides its work by that, so results may depend on it, and it is the host's.
func (l *Lowering) maxProcs(n *ir.Value) val {
	l.when(l.Binary(ir.Lt, l.Int(0), n), func() {
		l.refuse("a kernel can only read GOMAXPROCS; set it on the host", "calls runtime.GOMAXPROCS")
	})
	return val{l.Input(ir.I64, format.Input{Kind: format.MaxProcs})}
}
