// Package order puts go/ssa's instructions in the order in which Go's compiler evaluates them.
//
// In `x + f()`, the language does not say whether x is read before f runs. go/ssa reads it first, and Go's compiler
// last: it makes a statement's calls, and then reads what is left. A kernel must agree with the Go device.
package order

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A Cache holds the orders that have been asked for. Its zero value is ready.
type Cache struct {
	orders     map[*ssa.BasicBlock][]Step
	statements map[*ssa.Function][]token.Pos
}

// A Step is an instruction, and its number in its block.
type Step struct {
	ssa.Instruction
	Index int
}

// A reorderer holds back a statement's reads until a call needs them, or the statement ends.
type reorderer struct {
	order     []Step
	waiting   []Step
	fresh     map[ssa.Value]bool // allocated by this statement, as for a composite literal
	edges     []token.Pos
	statement int
}

// Of returns the instructions to carry out for a block, in order. A block must be asked for after its dominator.
func (c *Cache) Of(b *ssa.BasicBlock) []Step {
	if c.orders == nil {
		c.orders, c.statements = map[*ssa.BasicBlock][]Step{}, map[*ssa.Function][]token.Pos{}
	}
	if c.orders[b] == nil {
		c.reorderFrom(b, reorderer{fresh: map[ssa.Value]bool{}, edges: c.statementEdges(b.Parent()), statement: -1})
	}
	return c.orders[b]
}

// reorderFrom orders b, and the blocks in which its last statement goes on.
func (c *Cache) reorderFrom(b *ssa.BasicBlock, s reorderer) {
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
				c.orders[b], s.order = append(s.order, Step{instr, i}), nil
				c.reorderFrom(end, s)
				return
			}
		}
		s.add(Step{instr, i})
	}
	c.orders[b] = s.order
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

// fills reports whether instr only helps to put a value that is at hand into a literal of a package's initialiser. It
// need not wait, and a large table would take quadratic time if it did.
func (s *reorderer) fills(instr ssa.Instruction) bool {
	if instr.Parent().Synthetic != "package initializer" {
		return false
	}
	var place ssa.Value
	switch instr := instr.(type) {
	case *ssa.FieldAddr:
		place = instr
	case *ssa.IndexAddr:
		place = instr
	case *ssa.Store:
		place = instr.Addr
	case *ssa.UnOp:
		if part, ok := instr.X.(*ssa.Alloc); ok && part.Comment == "complit" { // an element, before it is put in its place
			return s.fresh[part] && s.atHand(instr, nil)
		}
	}
	return s.fresh[Root(place)] && s.atHand(instr, place)
}

// atHand reports whether none of instr's operands waits, nor any store behind one but the place that it fills.
func (s *reorderer) atHand(instr ssa.Instruction, place ssa.Value) bool {
	return !slices.ContainsFunc(instr.Operands(nil), func(operand *ssa.Value) bool {
		return slices.ContainsFunc(s.waiting, func(w Step) bool {
			v, _ := w.Instruction.(ssa.Value)
			store, ok := w.Instruction.(*ssa.Store)
			return v == *operand || ok && Root(store.Addr) == Root(*operand) && *operand != place
		})
	})
}

func (s *reorderer) add(next Step) {
	if s.fills(next.Instruction) {
		s.order = append(s.order, next)
		return
	}
	s.waiting = append(s.waiting, next)
	switch instr := next.Instruction.(type) {
	case *ssa.Alloc:
		s.fresh[instr] = true
		s.emit(len(s.waiting) - 1)
	case *ssa.Call, *ssa.Slice, *ssa.MakeSlice, *ssa.MakeChan, *ssa.MakeInterface, *ssa.TypeAssert, *ssa.Phi, *ssa.Next:
		s.emit(len(s.waiting) - 1)
	case *ssa.Convert:
		if _, fromString := instr.Type().Underlying().(*types.Slice); fromString {
			s.emit(len(s.waiting) - 1)
		}
	case *ssa.UnOp:
		delete(s.fresh, Root(instr.X)) // a later store must not pass this load
		if instr.Op == token.ARROW {
			s.emit(len(s.waiting) - 1)
		}
	case ssa.Value:
	case *ssa.Store:
		if !s.fresh[Root(instr.Addr)] {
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
		return slices.IndexFunc(s.waiting, func(w Step) bool { x, _ := w.Instruction.(ssa.Value); return x == v })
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
			i := slices.IndexFunc(s.waiting[:n], func(w Step) bool {
				v, _ := w.Instruction.(ssa.Value)
				store, ok := w.Instruction.(*ssa.Store)
				return v == *operand || ok && Root(store.Addr) == Root(*operand)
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
func (c *Cache) statementEdges(fn *ssa.Function) []token.Pos {
	edges, ok := c.statements[fn]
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
	c.statements[fn] = edges
	return edges
}

// Root returns the pointer from which an address is computed.
func Root(v ssa.Value) ssa.Value {
	switch v := v.(type) {
	case *ssa.FieldAddr:
		return Root(v.X)
	case *ssa.IndexAddr:
		return Root(v.X)
	}
	return v
}

// Precedes reports whether every path to b passes a, in the order of go/ssa.
func Precedes(a, b ssa.Instruction) bool {
	if instrs := a.Block().Instrs; a.Block() == b.Block() {
		return slices.Index(instrs, a) < slices.Index(instrs, b)
	}
	return a.Block().Dominates(b.Block())
}
