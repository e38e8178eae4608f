package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// firstPos returns the place of the block's first instruction that has one.
func firstPos(b *ssa.BasicBlock) token.Pos {
	for ; b != nil; b = b.Idom() {
		for _, instr := range b.Instrs {
			if _, phi := instr.(*ssa.Phi); !phi && instr.Pos().IsValid() {
				return instr.Pos()
			}
		}
		if b.Idom() == nil {
			return b.Parent().Pos()
		}
	}
	return token.NoPos
}

func anyInstruction(fn *ssa.Function, test func(ssa.Instruction) bool) bool {
	return slices.ContainsFunc(fn.Blocks, func(b *ssa.BasicBlock) bool { return slices.ContainsFunc(b.Instrs, test) })
}

func (l *Lowering) instruction(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case ssa.Value:
		v := l.expression(instr)
		l.frame.values[instr] = v[:len(v):len(v)]
	case *ssa.Store:
		if view, at := l.viewAccess(instr.Addr); view != nil {
			l.storeView(instr, view, at)
		} else if !eval.InBlank(instr.Addr) {
			l.assign(instr)
		}
	case *ssa.Jump:
		l.jump(instr.Block(), instr.Block().Succs[0])
	case *ssa.If:
		l.branch(instr)
	case *ssa.Return:
		l.arrive(l.frame.exit, slices.Concat(l.returned(instr)...))
	case *ssa.Panic:
		l.panicking(instr)
	case *ssa.Defer:
		l.deferCall(instr)
	case *ssa.RunDefers:
		l.runDefers()
	case *ssa.Go:
		l.goroutine(instr)
	case *ssa.Send:
		l.send(instr)
	case *ssa.MapUpdate:
		l.updateMap(instr)
	}
}

func (l *Lowering) expression(v ssa.Value) val {
	switch v := v.(type) {
	case *ssa.Phi:
		if l.isLoopVariable(v) {
			return l.loopVariable(v)
		} else if l.isCarried(v) {
			return l.load(l.frame.carried[v], l.typeOf(v))
		}
		return l.value(v)
	case *ssa.Alloc:
		return l.variable(v)
	case *ssa.BinOp:
		if same, ok := l.comparesZone(v); ok {
			return same
		}
		return l.binary(v.Op, l.typeOf(v.X), l.value(v.X), l.value(v.Y))
	case *ssa.UnOp:
		return l.unary(v)
	case *ssa.Call:
		return l.callCommon(&v.Call, l.operands(&v.Call), l.typeOf(v))
	case *ssa.ChangeType:
		if to, from := l.typeOf(v), l.typeOf(v.X); types.IsInterface(to) && !types.IsInterface(from) {
			return l.makeInterface(from, l.value(v.X))
		}
		return l.value(v.X)
	case *ssa.ChangeInterface:
		return l.value(v.X)
	case *ssa.Convert:
		if isUnsafePointer(l.typeOf(v)) != isUnsafePointer(l.typeOf(v.X)) {
			return l.unsafeConversion(v)
		}
		return l.convert(l.typeOf(v), l.typeOf(v.X), l.value(v.X))
	case *ssa.MultiConvert:
		return l.convert(l.typeOf(v), l.typeOf(v.X), l.value(v.X))
	case *ssa.SliceToArrayPointer:
		return l.arrayPointer(l.typeOf(v), l.value(v.X))
	case *ssa.Extract:
		return l.extract(v)
	case *ssa.Field:
		return l.fieldOf(l.value(v.X), l.typeOf(v.X), v.Field)
	case *ssa.FieldAddr:
		return l.field(l.pointer(v.X), l.layout(element(l.typeOf(v.X))).Fields[v.Field])
	case *ssa.Index:
		return l.index(v)
	case *ssa.IndexAddr:
		return l.indexAddress(v)
	case *ssa.Slice:
		return l.slice(v)
	case *ssa.MakeSlice:
		return l.makeSlice(v)
	case *ssa.MakeClosure:
		return l.makeClosure(v)
	case *ssa.MakeInterface:
		return l.makeInterface(l.typeOf(v.X), l.value(v.X))
	case *ssa.TypeAssert:
		return l.assertion(v)
	case *ssa.Range:
		if is(l.typeOf(v.X), types.IsString) {
			return l.rangeString(l.value(v.X))
		}
		return l.rangeMap(v)
	case *ssa.Next:
		if v.IsString {
			return l.nextRune(l.value(v.Iter))
		}
		return l.nextEntry(v)
	case *ssa.Lookup:
		return l.lookUp(v)
	case *ssa.MakeMap:
		return l.makeMap(v)
	case *ssa.MakeChan:
		return l.makeChannel(v)
	}
	if s, ok := v.(*ssa.Select); !ok || len(s.States) == 0 || !l.refusesChannel(s.States[0].Chan, "uses a channel") {
		l.refuse(noSelect, "has one")
	}
	return l.unknown(l.typeOf(v))
}
