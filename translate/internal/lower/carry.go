package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A big value goes round a loop as a pointer to where it lies, which costs nothing, but keeps each iteration's memory
// in use into the next. If that has no bound, the kernel is lowered anew, with copies. Such a value then has one place,
// to which each way into the loop's head copies it. The head takes a snapshot of that, so that a, b = b, a
// does not overwrite one before it is read.

func (l *Lowering) isCarried(phi *ssa.Phi) bool {
	could := l.layout(l.typeOf(phi)).Big && slices.ContainsFunc(phi.Block().Preds, phi.Block().Dominates) && l.frame.routine == routineKey{}
	l.couldCarry = l.couldCarry || could
	return could && l.config.Hints.carry
}

// carry copies v to the place of phi, and returns that.
func (l *Lowering) carry(phi *ssa.Phi, v val) val {
	t := l.typeOf(phi)
	if l.frame.carried[phi] == nil {
		o := l.NewObject(ir.Object{Name: phi.Comment, Go: t, Elem: l.layout(t).Size, Count: 1})
		l.frame.carried[phi] = val{l.Ref(o), l.Int(0)}
	}
	l.store(l.frame.carried[phi], t, v)
	return l.frame.carried[phi]
}
