package lower

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// go/ssa keeps a variable in memory if it is a struct, or if a closure captures it. The passes would find the constants
// in it only after the code that they rule out had been lowered, and never if that code writes the variable.
//
// A variable is fixed if it starts as a constant, and no write can be reached as long as it has that value.

func varies(x *ir.Value) bool {
	return x.Op != ir.Const && (x.Op != ir.Static || x.Obj.Space != ir.Constant)
}

// noteFixed is called for each store to a whole variable.
func (l *Lowering) noteFixed(a *ssa.Alloc, s *ssa.Store) {
	v := l.value(s.Val)
	if !slices.ContainsFunc(v, varies) && !l.layout(l.typeOf(s.Val)).Big && initialStore(a) == s && !l.mayChange(a, v, s) {
		l.frame.fixed[a] = v
	}
}

// fixedAt returns what a load gives if it is from a fixed variable, and otherwise nil.
func (l *Lowering) fixedAt(load *ssa.UnOp) val {
	return l.partAt(load.X, func(root ssa.Value) val {
		if a, ok := root.(*ssa.Alloc); ok && a.Block().Dominates(load.Block()) { // it does not dominate the code after a recover
			return l.frame.fixed[a]
		}
		return nil
	})
}

// partAt returns the value at the address of a variable or its field, if whole knows the variable's.
func (l *Lowering) partAt(address ssa.Value, whole func(ssa.Value) val) val {
	field, ok := address.(*ssa.FieldAddr)
	if !ok {
		return whole(address)
	}
	if v := l.partAt(field.X, whole); v != nil {
		return l.fieldOf(v, element(l.typeOf(field.X)), field.Field)
	}
	return nil
}

// mayChange reports whether a function can come to write its variable p, or let the address out, while that holds v.
func (l *Lowering) mayChange(p ssa.Value, v val, first *ssa.Store) bool {
	live := reachedBlocks(p.Parent(), func(cond ssa.Value) val {
		if load, ok := cond.(*ssa.UnOp); ok && load.Op == token.MUL {
			return l.partAt(load.X, func(root ssa.Value) val { return map[ssa.Value]val{p: v}[root] })
		}
		return nil
	})
	isLive := func(use ssa.Instruction) bool { return live[use.Block().Index] }
	var changes func(address ssa.Value) bool
	changes = func(address ssa.Value) bool {
		return slices.ContainsFunc(*address.Referrers(), func(use ssa.Instruction) bool {
			if !isLive(use) {
				return false
			}
			switch use := use.(type) {
			case *ssa.UnOp:
				return false
			case *ssa.FieldAddr:
				return changes(use)
			case *ssa.MakeClosure:
				fn, _ := use.Fn.(*ssa.Function)
				return slices.ContainsFunc(*use.Referrers(), isLive) &&
					(address != p || fn.Parent() == nil || l.mayChange(fn.FreeVars[slices.Index(use.Bindings, p)], v, nil))
			}
			return use != ssa.Instruction(first)
		})
	}
	return changes(p)
}

// reachedBlocks returns, by index, the blocks that can run if the conditions have the values that known gives.
func reachedBlocks(fn *ssa.Function, known func(cond ssa.Value) val) []bool {
	reached := make([]bool, len(fn.Blocks))
	for work := []*ssa.BasicBlock{fn.Blocks[0], fn.Recover}; len(work) > 0; work = work[1:] {
		b := work[0]
		if b == nil || reached[b.Index] {
			continue
		}
		reached[b.Index] = true
		next := b.Succs
		if branch, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If); ok {
			if truth := known(branch.Cond); truth != nil {
				next = next[1-truth[0].Int:][:1]
			}
		}
		work = append(work, next...)
	}
	return reached
}
