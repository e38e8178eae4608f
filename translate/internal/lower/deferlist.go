package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A function that defers in a loop has a linked list of records, each with the operands of one call. As with a closure,
// a record's object tells which call that is.

var anyPointer = types.NewPointer(types.NewStruct(nil, nil))

// A record is what the objects in such a list stand for.
type record struct {
	instr *ssa.Defer
	owner *ssa.Function
	frame *frame
}

// defersFreely reports whether a defer statement of fn may run more than once, in a loop or in a range over a function.
func defersFreely(fn *ssa.Function) bool {
	if fn.Synthetic == rangeBody {
		return false
	}
	var has func(fn *ssa.Function) bool
	has = func(fn *ssa.Function) bool {
		for _, b := range fn.Blocks {
			if slices.ContainsFunc(b.Instrs, isDefer) && (fn.Synthetic == rangeBody || inLoop(b)) {
				return true
			}
		}
		return slices.ContainsFunc(fn.AnonFuncs, func(inner *ssa.Function) bool { return inner.Synthetic == rangeBody && has(inner) })
	}
	return has(fn)
}

const rangeBody = "range-over-func yield"

func isDefer(instr ssa.Instruction) bool {
	_, ok := instr.(*ssa.Defer)
	return ok
}

// deferStack returns the pointer through which the body of a range over a function adds to the frame's list.
func (l *Lowering) deferStack() val {
	if l.frame.deferList == nil {
		return l.blank(anyPointer)
	}
	return l.frame.deferList
}

func (l *Lowering) pushDeferred(list val, instr *ssa.Defer, operands []val) {
	fields := []*types.Var{types.NewField(token.NoPos, nil, "Next", anyPointer, false)}
	for i, o := range evaluated(&instr.Call) {
		fields = append(fields, types.NewField(token.NoPos, nil, fmt.Sprint("V", i), l.typeOf(o), false))
	}
	t, owner := types.NewStruct(fields, nil), instr.Parent()
	for owner.Synthetic == rangeBody {
		owner = owner.Parent()
	}
	p := l.reserve(t, l.Int(1), "deferred")
	l.records[p[0].Obj] = record{instr, owner, l.frame}
	for i, v := range slices.Insert(operands, 0, l.load(list, anyPointer)) {
		l.store(l.field(p, l.layout(t).Fields[i]), t.Field(i).Type(), v)
	}
	l.store(list, anyPointer, p)
}

func (l *Lowering) runDeferList() {
	owner, head := l.frame, l.newJoin(l.shape(anyPointer))
	l.arrive(head, l.load(owner.deferList, anyPointer))
	l.Block = head.block
	after, inside := l.Branch(l.isNil(head.phis))
	l.Block = inside
	accepts := func(o *ir.Object) bool { return l.records[o].owner == owner.fn }
	l.arrive(head, l.dispatch([]val{head.phis}, l.shape(anyPointer), accepts, func(target *ir.Object, operands []val) val {
		r, p := l.records[target], l.only(operands[0], func(o *ir.Object) bool { return o == target })
		t, _ := target.Go.(*types.Struct)
		var fields []val
		for i, at := range l.layout(t).Fields {
			fields = append(fields, l.part(l.field(p, at), t.Field(i).Type()))
		}
		// The call has the types of the frame that deferred it, which may be of another instance.
		at, view := l.Pos, *owner
		view.typeArgs = r.frame.typeArgs
		l.frame, l.Pos = &view, &ir.Pos{At: r.instr.Pos(), Step: -1, User: at.User, Func: at.Func, Caller: at.Caller}
		l.callCommon(&r.instr.Call, fields[1:], l.substitute(r.instr.Call.Signature().Results()))
		l.frame, l.Pos = owner, at
		return fields[0]
	}))
	l.Block = after
}

// returned gives what a function returns. If only the bodies of its loops defer, go/ssa leaves out RunDefers. The calls
// are then made here, and the named results, which they may change, are loaded again.
func (l *Lowering) returned(r *ssa.Return) []val {
	values := l.valuesOf(r.Results)
	if l.frame.deferList == nil || len(l.frame.defers) > 0 {
		return values
	}
	l.runDeferList()
	for i, result := range r.Results {
		load, ok := result.(*ssa.UnOp)
		if !ok {
			continue
		}
		if a, ok := load.X.(*ssa.Alloc); ok && a.Pos().IsValid() && a.Pos() == r.Parent().Signature.Results().At(i).Pos() {
			values[i] = l.load(l.value(a), l.typeOf(load))
		}
	}
	return values
}
