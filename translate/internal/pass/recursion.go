package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// possibleCallers returns c's callers, less the recursive ones if the constants that all others pass rule those out. So
// big.Int.Exp without a modulus loses the code for one, which is all that passes a modulus on.
func possibleCallers(g *ir.CallGraph, c *ir.Code) []*ir.Value {
	if !c.Recursive() {
		return c.Callers
	}
	outer := outerCalls(g, c)
	if outer == nil {
		return c.Callers
	}
	k := constantParams(outer)
	seen := map[*ir.Block]bool{c.Blocks[0]: true}
	for work := []*ir.Block{c.Blocks[0]}; len(work) > 0; work = work[1:] {
		if slices.ContainsFunc(work[0].Values, func(v *ir.Value) bool { return v.Op == ir.Call && g.Runs(v, c) }) {
			return c.Callers
		}
		for _, s := range k.successors(work[0]) {
			if !seen[s] {
				seen[s], work = true, append(work, s)
			}
		}
	}
	return outer
}

// outerCalls returns the calls of c that can run while c does not.
func outerCalls(g *ir.CallGraph, c *ir.Code) (calls []*ir.Value) {
	main := g.Codes[len(g.Codes)-1]
	seen := map[*ir.Code]bool{main: true}
	for work := []*ir.Code{main}; len(work) > 0; work = work[1:] {
		for _, call := range work[0].Calls {
			if callee := g.Callee(call); callee == c {
				calls = append(calls, call)
			} else if !seen[callee] {
				seen[callee], work = true, append(work, callee)
			}
		}
	}
	return calls
}

// constantParams are the constants that some calls of a routine all pass.
type constantParams []*ir.Value

func (calls constantParams) successors(b *ir.Block) []*ir.Block {
	if b.Cond == nil || len(b.Cond.Args) != 2 {
		return b.Succs
	}
	x, y := calls.value(b.Cond.Args[0]), calls.value(b.Cond.Args[1])
	if x.Op != ir.Const || y.Op != ir.Const || !x.Type.IsInt() {
		return b.Succs
	}
	if holds, ok := ir.Evaluate(b.Cond.Op, x.Type, x.Int, y.Int); ok {
		return b.Succs[1-holds:][:1]
	}
	return b.Succs
}

// value returns what they all pass for v, if it is a parameter, and otherwise v.
func (calls constantParams) value(v *ir.Value) *ir.Value {
	if v.Op != ir.Param || slices.ContainsFunc(calls, func(call *ir.Value) bool { return call.Args[v.Int] != calls[0].Args[v.Int] }) {
		return v
	}
	return calls[0].Args[v.Int]
}
