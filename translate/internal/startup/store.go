package startup

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A moment is the instruction that puts watched pointers in some memory. For a call, it is one of the arguments.
type moment struct {
	instr    ssa.Instruction
	argument int
}

// store follows a value with that path into the memory at an address, in a slice or in a map. It goes back to where that
// memory was made, since all other pointers to it come from there.
func (w *watch) store(into ssa.Value, p *path, e *entry, at moment) {
	held := fact{v: into, path: w.paths.behind(p), entry: e, since: at}
	if !w.first([1]fact{held}) {
		return
	}
	switch v := into.(type) {
	case *ssa.Const:
	case *ssa.FieldAddr:
		if p.length() > maxPath {
			w.escape(v.Type(), held.path)
			return
		}
		w.store(v.X, w.paths.of(path{step: inField, index: v.Field, rest: p}), e, at)
	case *ssa.IndexAddr:
		w.store(v.X, p, e, at)
	case *ssa.Slice:
		w.store(v.X, p, e, at)
	case *ssa.Phi:
		for _, edge := range v.Edges {
			w.store(edge, p, e, at)
		}
	case *ssa.Alloc, *ssa.MakeSlice, *ssa.MakeMap:
		w.add(held)
	case *ssa.Parameter:
		w.add(held)
		filled := filling{slices.Index(v.Parent().Params, v), p}
		if e == nil {
			if !w.eachCall(v.Parent(), func(call ssa.CallInstruction) { w.fill(caller{call: call}, filled, v.Parent()) }) {
				w.escape(v.Type(), held.path)
			}
			return
		}
		e.fillings = append(e.fillings, filled)
		for _, call := range e.calls {
			w.fill(call, filled, v.Parent())
		}
	case *ssa.Global:
		if v.Pkg == w.pkg.Package {
			w.variable(v, held.path, true)
		} else {
			w.escape(v.Type(), held.path)
		}
	case *ssa.FreeVar:
		if fn := v.Parent(); fn.Parent() != nil && !w.heap.alive[source(fn)] {
			for _, use := range *fn.Referrers() {
				w.store(use.(*ssa.MakeClosure).Bindings[slices.Index(fn.FreeVars, v)], p, nil, moment{})
			}
			return
		}
		w.escape(v.Type(), held.path)
	default:
		w.escape(v.Type(), held.path)
	}
}

// A filling is a function's store through one of its parameters.
type filling struct {
	parameter int
	path      *path
}

// fill follows a filling by fn to one of its callers.
func (w *watch) fill(c caller, f filling, fn *ssa.Function) {
	args := c.call.Common().Args
	if i := f.parameter - (len(fn.Params) - len(args)); i < 0 || !types.Identical(args[i].Type(), fn.Params[f.parameter].Type()) {
		// An interface, a method value or a wrapper stands between.
		w.escape(fn.Params[f.parameter].Type(), w.paths.behind(f.path))
	} else if _, now := c.call.(*ssa.Call); now {
		w.store(args[i], f.path, c.entry, moment{c.call, i})
	} else {
		w.store(args[i], f.path, c.entry, moment{})
	}
}

// excludes reports whether no call of a function runs both the moment and that instruction.
func (m moment) excludes(instr ssa.Instruction) bool {
	if m.instr == nil {
		return false
	}
	from, to := m.instr.Block(), instr.Block()
	return from != to && !leadsTo(from, to) && !leadsTo(to, from)
}

// is reports whether the moment is that argument of a call which runs once. The callee has been followed already.
func (m moment) is(call ssa.CallInstruction, argument int) bool {
	return m == moment{call, argument} && !leadsTo(call.Block(), call.Block())
}

// leadsTo reports whether some path of one edge or more goes from one block to the other.
func leadsTo(from, to *ssa.BasicBlock) bool {
	seen := make([]bool, len(from.Parent().Blocks))
	for blocks := []*ssa.BasicBlock{from}; len(blocks) > 0; blocks = blocks[1:] {
		for _, next := range blocks[0].Succs {
			if !seen[next.Index] {
				blocks, seen[next.Index] = append(blocks, next), true
			}
		}
	}
	return seen[to.Index]
}
