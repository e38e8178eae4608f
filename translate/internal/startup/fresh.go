package startup

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/order"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// A watch takes all reads of a field alike, and all calls of a function that returns a variable. Yet a pointer that is
// sure to come from new is not nil, and is none of the watched ones:
//
//	func (d Decimal) digits() *big.Int { if d.value == nil { return zero }; return d.value }
//	func (d Decimal) BigInt() *big.Int { return Decimal{new(big.Int).Set(d.digits())}.digits() }

// maxFreshWork bounds the values that one proof looks at, which also ends it in a cycle.
const maxFreshWork = 300

// whole stands for a value itself, in place of the number of one of its fields.
const whole = -1

// An activation is a call within a proof that a pointer is fresh.
type activation struct {
	args   []ssa.Value // nil for the function in which the proof began
	caller *activation
	work   *int
}

func isFresh(v ssa.Value) bool {
	_, pointer := v.Type().Underlying().(*types.Pointer)
	return pointer && (&activation{work: new(int)}).fresh(v, whole)
}

// fresh reports whether v, or that field of it, is always the result of an allocation.
func (a *activation) fresh(v ssa.Value, field int) bool {
	if *a.work++; *a.work > maxFreshWork {
		return false
	}
	switch v := v.(type) {
	case *ssa.Alloc:
		return field == whole
	case *ssa.Parameter:
		return a.args != nil && a.caller.fresh(a.args[slices.Index(v.Parent().Params, v)], field)
	case *ssa.Phi:
		return !slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return !a.fresh(edge, field) })
	case *ssa.Field:
		return field == whole && a.fresh(v.X, v.Field)
	case *ssa.UnOp:
		if selected, ok := v.X.(*ssa.FieldAddr); ok && field == whole {
			return a.justStored(v, selected) || a.heldBy(selected.X, selected.Field, v)
		}
		return field != whole && a.heldBy(v.X, field, v)
	case *ssa.Call:
		fn := v.Call.StaticCallee()
		if fn == nil || fn.Signature.Results().Len() != 1 {
			return false
		}
		eval.Build(fn)
		callee := &activation{v.Call.Args, a, a.work}
		return len(fn.Blocks) > 0 && fn.Recover == nil && callee.returns(fn.Blocks[0], field, map[*ssa.BasicBlock]bool{})
	}
	return false
}

// returns reports whether each result that can follow b is fresh.
func (a *activation) returns(b *ssa.BasicBlock, field int, seen map[*ssa.BasicBlock]bool) bool {
	if seen[b] {
		return true
	}
	seen[b] = true
	next := b.Succs
	switch last := b.Instrs[len(b.Instrs)-1].(type) {
	case *ssa.Return:
		return a.fresh(last.Results[0], field)
	case *ssa.If:
		if test, ok := last.Cond.(*ssa.BinOp); ok && isNil(test.Y) && a.fresh(test.X, whole) {
			if next = b.Succs[:1]; test.Op == token.EQL {
				next = b.Succs[1:]
			}
		}
	}
	return !slices.ContainsFunc(next, func(s *ssa.BasicBlock) bool { return !a.returns(s, field, seen) })
}

// justStored reports whether the last effect before a load is the store of a fresh pointer to the same field.
func (a *activation) justStored(load *ssa.UnOp, selected *ssa.FieldAddr) bool {
	instrs := load.Block().Instrs
	for _, instr := range slices.Backward(instrs[:slices.Index(instrs, ssa.Instruction(load))]) {
		if _, selects := instr.(*ssa.FieldAddr); selects {
			continue
		}
		store, ok := instr.(*ssa.Store)
		if !ok {
			break
		}
		to, ok := store.Addr.(*ssa.FieldAddr)
		return ok && to.X == selected.X && to.Field == selected.Field && a.fresh(store.Val, whole)
	}
	return false
}

// heldBy reports whether p is a local variable whose field is set before the load, and only ever to fresh pointers.
func (a *activation) heldBy(p ssa.Value, field int, load *ssa.UnOp) bool {
	if _, local := p.(*ssa.Alloc); !local {
		return false
	}
	set := false
	var spoils func(address ssa.Value, field int) bool
	spoils = func(address ssa.Value, field int) bool {
		return slices.ContainsFunc(*address.Referrers(), func(use ssa.Instruction) bool {
			switch use := use.(type) {
			case *ssa.UnOp:
				return false
			case *ssa.FieldAddr:
				return use.Field == field && spoils(use, whole)
			case *ssa.Store:
				set = set || order.Precedes(use, load)
				return use.Addr != address || !a.fresh(use.Val, field)
			}
			return true
		})
	}
	return !spoils(p, field) && set
}
