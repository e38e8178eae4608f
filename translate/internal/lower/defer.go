package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Outside loops, each defer statement runs at most once and in a fixed order, so a flag and the operands are all
// that it needs. Any other function has a list. A fault runs no deferred call: without recover, nothing that one did could be relied on.

type deferred struct {
	instr   *ssa.Defer
	lengths []int
	state   cell // whether it has run, then its operands
}

// startDefers makes a place for each defer statement, in the reverse of the order in which they can run.
func (l *Lowering) startDefers() {
	fr := l.frame
	if fr.fn.Recover == nil && !defersFreely(fr.fn) {
		return
	}
	if defersFreely(fr.fn) {
		fr.deferList = l.zeroed(anyPointer, l.Int(1), "defers")
	}
	seen := map[*ssa.BasicBlock]bool{}
	var visit func(*ssa.BasicBlock)
	visit = func(b *ssa.BasicBlock) {
		seen[b] = true
		for _, s := range b.Succs {
			if !seen[s] {
				visit(s)
			}
		}
		for _, instr := range slices.Backward(b.Instrs) {
			if d, ok := instr.(*ssa.Defer); ok {
				fr.defers = append(fr.defers, l.newDeferred(d))
			}
		}
	}
	visit(fr.fn.Blocks[0])
}

func (l *Lowering) newDeferred(instr *ssa.Defer) deferred {
	d, shape := deferred{instr: instr}, []ir.Type{ir.Bool}
	for _, o := range evaluated(&instr.Call) {
		s := l.shape(l.typeOf(o))
		shape, d.lengths = append(shape, s...), append(d.lengths, len(s))
	}
	d.state = l.newCell(l.zeros(shape))
	return d
}

func inLoop(b *ssa.BasicBlock) bool {
	seen := map[*ssa.BasicBlock]bool{}
	for work := slices.Clone(b.Succs); len(work) > 0; work = work[1:] {
		if !seen[work[0]] {
			seen[work[0]] = true
			work = append(work, work[0].Succs...)
		}
	}
	return seen[b]
}

func (l *Lowering) deferCall(instr *ssa.Defer) {
	operands := l.operands(&instr.Call)
	if fn := instr.Call.StaticCallee(); fn != nil && recovers(fn) && instr.Parent().Synthetic == rangeBody {
		// In the body of a loop over a function, it guards more than this frame.
		l.refuse(noRecover, "defers a function that calls recover")
		return
	}
	if instr.Call.IsInvoke() {
		l.checkNotNil(operands[0])
	}
	list := l.frame.deferList
	if instr.Parent().Synthetic == rangeBody {
		list = l.value(instr.DeferStack)
	}
	if list != nil {
		l.pushDeferred(list, instr, operands)
		return
	}
	i := slices.IndexFunc(l.frame.defers, func(d deferred) bool { return d.instr == instr })
	l.set(l.frame.defers[i].state, append(val{l.Bool(true)}, slices.Concat(operands...)...))
}

func (l *Lowering) runDefers() {
	if l.frame.deferList != nil {
		l.runDeferList()
		return
	}
	at := l.Pos
	for i, d := range l.frame.defers {
		state := l.get(d.state)
		l.Pos = &ir.Pos{At: d.instr.Pos(), Step: -1 - i, User: at.User, Func: at.Func, Caller: at.Caller}
		l.when(state[0], func() {
			var operands []val
			rest := state[1:]
			for _, n := range d.lengths {
				operands, rest = append(operands, rest[:n:n]), rest[n:]
			}
			l.callCommon(&d.instr.Call, operands, l.substitute(d.instr.Call.Signature().Results()))
		})
	}
	l.Pos = at
}
