package startup

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	front "github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// Code from before sync.OnceValue keeps its once in a closure:
//
//	var table = func() func() *T {
//		var once sync.Once
//		var t *T
//		return func() *T { once.Do(func() { t = build() }); return t }
//	}()
//
// Only the initialiser makes such closures, so the heap shows all of their onces.

// capturedOnces returns the onces on which instr may call Do, if it is in such a closure.
func (p *pkg) capturedOnces(instr ssa.Instruction) (onces []once, ok bool) {
	call, ok := instr.(*ssa.Call)
	if !ok || callee(call) != onceDo || call.Parent().Parent() == nil {
		return nil, false
	}
	fn := call.Parent()
	made, ok := only(*fn.Referrers()).(*ssa.MakeClosure)
	at := captureOf(fn, call.Call.Args[0])
	if !ok || at < 0 || !p.onlyInitialises(made.Parent()) {
		return nil, false
	}
	if variable, ok := made.Bindings[at].(*ssa.Alloc); !ok || variable.Block() != made.Block() { // so each closure has its own
		return nil, false
	}
	if !comesFirst(call) {
		return nil, false
	}
	for _, c := range p.survey().closures {
		if c.Func != fn {
			continue
		}
		o := once{at: c.Words[at]}
		if o.fn, o.bindings = functionIn(c, call.Call.Args[1]); o.fn == nil {
			return nil, false
		}
		onces = append(onces, o)
	}
	return onces, true
}

// comesFirst reports whether nothing can read the captured variables before a call of Do: its closure starts with it, and
// their maker has no other literal but the one that Do gets.
func comesFirst(do *ssa.Call) bool {
	fn := do.Parent()
	for _, instr := range fn.Blocks[0].Instrs {
		if v, ok := instr.(ssa.Value); instr == do {
			return !slices.ContainsFunc(fn.Parent().AnonFuncs, func(other *ssa.Function) bool {
				return other != fn && receiverOf(only(*other.Referrers())) != do
			})
		} else if !ok || v != do.Call.Args[1] {
			return false
		}
	}
	return false
}

// callsOfClosures returns the calls of fn after the initialiser, if only that makes closures of it, and only unexported
// variables hold them, which are used for nothing but calls.
func (p *pkg) callsOfClosures(fn *ssa.Function) (calls []ssa.CallInstruction, all bool) {
	if fn.Parent() == nil || !p.onlyInitialises(fn.Parent()) {
		return nil, false
	}
	heap := p.survey()
	for _, c := range heap.closures {
		if c.Func != fn {
			continue
		}
		for _, holder := range heap.holders[c] {
			if all = holder.Global != nil && !token.IsExported(holder.Global.Name()); !all {
				return nil, false
			}
			for _, use := range p.uses[holder.Global] {
				if store, ok := use.(*ssa.Store); ok && store.Addr == holder.Global {
					continue
				}
				load, ok := use.(*ssa.UnOp)
				if !ok {
					return nil, false
				}
				call, ok := only(*load.Referrers()).(*ssa.Call)
				if !ok || call.Call.Value != load || call.Call.IsInvoke() {
					return nil, false
				}
				calls = append(calls, call)
			}
		}
	}
	return calls, all
}

// onlyInitialises reports whether fn is an initialiser, or a literal that one calls at once.
func (p *pkg) onlyInitialises(fn *ssa.Function) bool {
	if fn.Parent() == nil {
		return fn.Pkg == p.Package && front.IsInit(fn)
	}
	call, ok := only(*fn.Referrers()).(*ssa.Call)
	return ok && call.Call.Value == fn && p.onlyInitialises(fn.Parent())
}

// functionIn returns the function that v is in a call of the closure c, or nil, and what that function captures.
func functionIn(c *eval.Object, v ssa.Value) (fn *ssa.Function, bindings []eval.Binding) {
	switch v := v.(type) {
	case *ssa.Function:
		return v, nil
	case *ssa.MakeClosure:
		for _, b := range v.Bindings {
			i := captureOf(c.Func, b)
			if i < 0 {
				return nil, nil
			}
			bindings = append(bindings, eval.Binding{Pointer: c.Words[i]})
		}
		return v.Fn.(*ssa.Function), bindings
	case *ssa.UnOp:
		i := captureOf(c.Func, v.X)
		if i < 0 {
			return nil, nil
		}
		if held := c.Words[i].To.Words[0].To; held != nil && held.Kind == eval.Closure && held.Func.Parent() != nil {
			for _, word := range held.Words {
				bindings = append(bindings, eval.Binding{Pointer: word})
			}
			return held.Func, bindings
		}
	}
	return nil, nil
}

// receiverOf returns the one instruction that gets the function literal which a mention makes, or nil. The literal may
// first pass through a variable that one closure captures, and that nothing else uses.
func receiverOf(mention ssa.Instruction) ssa.Instruction {
	if made, ok := mention.(*ssa.MakeClosure); ok {
		mention = only(*made.Referrers())
	}
	store, ok := mention.(*ssa.Store)
	if !ok {
		return mention
	}
	variable, ok := store.Addr.(*ssa.Alloc)
	if !ok {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(*variable.Referrers()), func(use ssa.Instruction) bool { return use == store })
	made, ok := only(others).(*ssa.MakeClosure)
	if !ok {
		return nil
	}
	if load, ok := only(*made.Fn.(*ssa.Function).FreeVars[slices.Index(made.Bindings, store.Addr)].Referrers()).(*ssa.UnOp); ok {
		return only(*load.Referrers())
	}
	return nil
}

// captureOf returns which of fn's free variables v is, or -1.
func captureOf(fn *ssa.Function, v ssa.Value) int {
	free, _ := v.(*ssa.FreeVar)
	return slices.Index(fn.FreeVars, free)
}

// only returns the instruction of a list that has just one, or else nil.
func only(list []ssa.Instruction) ssa.Instruction {
	if len(list) != 1 {
		return nil
	}
	return list[0]
}
