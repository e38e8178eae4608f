package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// In `x + f()`, the language does not say whether x is read before f runs. go/ssa reads it first, and Go's compiler
// last: it makes a statement's calls, and then reads what is left. A kernel must agree with the Go device, so each
// block is put in the compiler's order.

// A step is an instruction, and its number in its block.
type step struct {
	ssa.Instruction
	index int
}

// A reorderer holds back a statement's reads until a call needs them, or the statement ends.
type reorderer struct {
	order     []step
	waiting   []step
	fresh     map[ssa.Value]bool // allocated by this statement, as for a composite literal
	edges     []token.Pos
	statement int
}

// inOrder returns the instructions to lower for a block, in order.
func (l *Lowering) inOrder(b *ssa.BasicBlock) []step {
	if l.orders[b] == nil {
		l.reorderFrom(b, reorderer{fresh: map[ssa.Value]bool{}, edges: l.statementEdges(b.Parent()), statement: -1})
	}
	return l.orders[b]
}

// reorderFrom orders b, and the blocks in which its last statement goes on.
func (l *Lowering) reorderFrom(b *ssa.BasicBlock, s reorderer) {
	for i, instr := range b.Instrs {
		// A call that go/ssa made up, as for a range loop, has no place, and nothing waits for it.
		here := s.statementOf(instr)
		if _, call := instr.(*ssa.Call); instr.Pos().IsValid() && here != s.statement || !instr.Pos().IsValid() && call {
			s.flush()
			clear(s.fresh)
			s.statement = here
		}
		if _, branch := instr.(*ssa.If); branch {
			if end := s.passLogical(b); end != nil {
				l.orders[b], s.order = append(s.order, step{instr, i}), nil
				l.reorderFrom(end, s)
				return
			}
		}
		s.add(step{instr, i})
	}
	l.orders[b] = s.order
}

func (s *reorderer) statementOf(instr ssa.Instruction) int {
	n, _ := slices.BinarySearch(s.edges, instr.Pos()+1)
	return n
}

// passLogical returns the block that takes the value of an && or || which starts at b's end, within the current
// statement. The compiler evaluates those in order with the calls, so only what they need stops waiting.
func (s *reorderer) passLogical(b *ssa.BasicBlock) *ssa.BasicBlock {
	i := slices.IndexFunc(b.Dominees(), func(d *ssa.BasicBlock) bool { return d.Comment == "binop.done" })
	if i < 0 {
		return nil
	}
	end, inside := b.Dominees()[i], []ssa.Instruction{b.Instrs[len(b.Instrs)-1]}
	for _, instr := range end.Instrs {
		if _, phi := instr.(*ssa.Phi); phi {
			inside = append(inside, instr)
		}
	}
	for blocks := slices.Delete(slices.Clone(b.Dominees()), i, i+1); len(blocks) > 0; blocks = blocks[1:] {
		inside, blocks = append(inside, blocks[0].Instrs...), append(blocks, blocks[0].Dominees()...)
	}
	if slices.ContainsFunc(inside, func(instr ssa.Instruction) bool { return instr.Pos().IsValid() && s.statementOf(instr) != s.statement }) {
		return nil
	}
	for _, instr := range inside {
		s.supply(instr, len(s.waiting))
	}
	return end
}

func (s *reorderer) flush() { s.order, s.waiting = append(s.order, s.waiting...), nil }

func (s *reorderer) add(next step) {
	s.waiting = append(s.waiting, next)
	switch instr := next.Instruction.(type) {
	case *ssa.Alloc:
		s.fresh[instr] = true
		s.emit(len(s.waiting) - 1)
	case *ssa.Call, *ssa.Slice, *ssa.MakeSlice, *ssa.MakeInterface, *ssa.TypeAssert, *ssa.Phi, *ssa.Next:
		s.emit(len(s.waiting) - 1)
	case *ssa.Convert:
		if _, fromString := instr.Type().Underlying().(*types.Slice); fromString {
			s.emit(len(s.waiting) - 1)
		}
	case *ssa.UnOp:
		delete(s.fresh, rootOf(instr.X)) // a later store must not pass this load
	case ssa.Value:
	case *ssa.Store:
		if !s.fresh[rootOf(instr.Addr)] {
			s.readTargetFirst(instr)
			s.flush()
		}
	default:
		s.flush()
	}
}

// readTargetFirst serves `a[i] += b[j]`, which the compiler makes `a[i] = a[i] + b[j]`. go/ssa reads b[j] first, so it
// would give the other fault where both indexes are out of range.
func (s *reorderer) readTargetFirst(store *ssa.Store) {
	sum, ok := store.Val.(*ssa.BinOp)
	if !ok {
		return
	}
	place := func(v ssa.Value) int {
		return slices.IndexFunc(s.waiting, func(w step) bool { x, _ := w.Instruction.(ssa.Value); return x == v })
	}
	if target, operand := place(sum.X), place(sum.Y); target > operand && operand >= 0 {
		s.emit(target)
	}
}

// emit places the waiting instruction number i, after those that it needs.
func (s *reorderer) emit(i int) {
	next := s.waiting[i]
	i = s.supply(next.Instruction, i)
	s.order, s.waiting = append(s.order, next), slices.Delete(s.waiting, i, i+1)
}

// supply places what instr needs of the first n that wait: its operands, and the stores that fill them. It returns
// how many of the n are left.
func (s *reorderer) supply(instr ssa.Instruction, n int) int {
	for _, operand := range instr.Operands(nil) {
		for *operand != nil {
			i := slices.IndexFunc(s.waiting[:n], func(w step) bool {
				v, _ := w.Instruction.(ssa.Value)
				store, ok := w.Instruction.(*ssa.Store)
				return v == *operand || ok && rootOf(store.Addr) == rootOf(*operand)
			})
			if i < 0 {
				break
			}
			before := len(s.waiting)
			s.emit(i)
			n -= before - len(s.waiting)
		}
	}
	return n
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
