package lower

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// In `x + f()`, the language does not say whether x is read before f runs. go/ssa reads it first, and Go's compiler
// last: it makes a statement's calls, and then reads what is left. A kernel must agree with the Go device, so each
// block is put in the compiler's order.

// A scheduler holds back a statement's reads until a call needs them, or the statement ends.
type scheduler struct {
	instrs  []ssa.Instruction
	order   []int
	waiting []int
	fresh   map[ssa.Value]bool // allocated by this statement, as for a composite literal
}

// schedule returns the numbers of a block's instructions, in the order in which to lower them.
func (l *Lowering) schedule(b *ssa.BasicBlock) []int {
	if order, ok := l.schedules[b]; ok {
		return order
	}
	s := scheduler{instrs: b.Instrs, fresh: map[ssa.Value]bool{}}
	edges, statement := l.statementEdges(b.Parent()), -1
	for i, instr := range b.Instrs {
		// A call that go/ssa made up, as for a range loop, has no place, and nothing waits for it.
		here, _ := slices.BinarySearch(edges, instr.Pos()+1)
		if _, call := instr.(*ssa.Call); instr.Pos().IsValid() && here != statement || !instr.Pos().IsValid() && call {
			s.flush()
			clear(s.fresh)
			statement = here
		}
		s.add(i)
	}
	l.schedules[b] = s.order
	return s.order
}

func (s *scheduler) flush() { s.order, s.waiting = append(s.order, s.waiting...), nil }

func (s *scheduler) add(i int) {
	switch instr := s.instrs[i].(type) {
	case *ssa.Alloc:
		s.fresh[instr] = true
		s.emit(i)
	case *ssa.Call, *ssa.Slice, *ssa.MakeSlice, *ssa.MakeInterface, *ssa.TypeAssert, *ssa.Phi, *ssa.Next:
		s.emit(i)
	case *ssa.UnOp:
		delete(s.fresh, rootOf(instr.X)) // a later store must not pass this load
		s.waiting = append(s.waiting, i)
	case ssa.Value:
		s.waiting = append(s.waiting, i)
	default:
		s.waiting = append(s.waiting, i)
		if store, ok := instr.(*ssa.Store); !ok || !s.fresh[rootOf(store.Addr)] {
			s.flush()
		}
	}
}

// emit places an instruction after those that it needs: its operands, and the stores that fill them.
func (s *scheduler) emit(i int) {
	for _, operand := range s.instrs[i].Operands(nil) {
		for {
			w := slices.IndexFunc(s.waiting, func(j int) bool {
				v, _ := s.instrs[j].(ssa.Value)
				store, ok := s.instrs[j].(*ssa.Store)
				return j < i && *operand != nil && (v == *operand || ok && rootOf(store.Addr) == rootOf(*operand))
			})
			if w < 0 {
				break
			}
			j := s.waiting[w]
			s.waiting = slices.Delete(s.waiting, w, w+1)
			s.emit(j)
		}
	}
	s.order = append(s.order, i)
}

// statementEdges returns, in order, where fn's own statements and declarations start and end.
func (l *Lowering) statementEdges(fn *ssa.Function) []token.Pos {
	edges, ok := l.statements[fn]
	if ok || fn.Syntax() == nil {
		return edges
	}
	ast.Inspect(fn.Syntax(), func(n ast.Node) bool {
		switch n.(type) {
		case *ast.FuncLit:
			return n == fn.Syntax()
		case ast.Stmt, *ast.ValueSpec:
			edges = append(edges, n.Pos(), n.End())
		}
		return true
	})
	slices.Sort(edges)
	l.statements[fn] = edges
	return edges
}
