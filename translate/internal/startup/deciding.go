package startup

import (
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	front "github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// This file finds the code that decides an expected variable's value.

// findDeciding fills in [Expectation.Deciding]. It reports false if some of that is unknown, or if a host may start with
// another value than the generator has, so that every launch would fail.
func (w *World) findDeciding(g *ssa.Global, e *Expectation) bool {
	if e.Deciding != nil { // other kernels may be reading it
		return true
	}
	start, deciding := w.startOf(g), eval.NewRecord()
	if w.testsFeatures(start) || e.floats && roundsByHost(start) {
		return false
	}
	maps.Copy(deciding.Functions, start.Functions)
	for _, fn := range e.setters {
		deciding.Functions[fn] = true
		if slices.ContainsFunc(w.pkg(g.Pkg).mentionsOf(fn), func(use ssa.Instruction) bool { return !calls(use, fn) }) {
			deciding.Variables[g] = true // any initialiser of its package may put another function in the setter's place
		}
		for _, steering := range w.variablesIn(fn) {
			if steering == g {
				continue
			}
			if w.find(question{g: steering}).objects == nil {
				return false
			}
			used := w.startOf(steering)
			maps.Copy(deciding.Functions, used.Functions)
			maps.Copy(deciding.Variables, used.Variables)
		}
	}
	e.Deciding = deciding
	return true
}

func (w *World) startOf(g *ssa.Global) *eval.Record {
	used := eval.NewRecord()
	w.gather(question{g: g}, used, map[question]bool{})
	return used
}

func calls(instr ssa.Instruction, fn *ssa.Function) bool {
	call, ok := instr.(ssa.CallInstruction)
	return ok && call.Common().StaticCallee() == fn
}

// variablesIn returns those that fn names, but for locks and the standard library's.
func (w *World) variablesIn(fn *ssa.Function) (variables []*ssa.Global) {
	for instr := range instructions(fn) {
		for _, operand := range instr.Operands(nil) {
			if g, ok := (*operand).(*ssa.Global); ok && !w.standard(g.Pkg) && !strings.HasPrefix(g.Type().String(), "*sync.") {
				variables = append(variables, g)
			}
		}
	}
	return variables
}

// testsFeatures leaves out the standard library, whose results do not depend on them.
func (w *World) testsFeatures(code *eval.Record) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(code.Variables)), func(g *ssa.Global) bool {
		return !w.standard(g.Pkg) && (front.DescribesProcessor(g.Pkg.Pkg) || w.isFeature(g))
	})
}

// roundsByHost reports whether some of the code has assembly whose last bit may differ.
func roundsByHost(code *eval.Record) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(code.Functions)), func(fn *ssa.Function) bool {
		return slices.Contains([]string{"math.Exp", "math.Exp2", "math.Hypot"}, fn.String())
	})
}

func isFloat(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&(types.IsFloat|types.IsComplex) != 0
}

// setting returns some writers, their callers, and the functions whose results those take. It reports false if an
// importer's initialiser writes, so that no launch would find the value, or if a sync.Once may.
func (p *pkg) setting(writers []*ssa.Function) ([]*ssa.Function, bool) {
	var code leads
	add := func(fn *ssa.Function) {
		if code.first(source(fn)) {
			code.functions = append(code.functions, source(fn))
		}
	}
	for _, fn := range writers {
		if add(fn); front.IsInit(fn) {
			return nil, false
		}
	}
	for i := 0; i < len(code.functions); i++ {
		for _, use := range p.mentionsOf(code.functions[i]) {
			if made, ok := use.(*ssa.MakeClosure); ok && slices.ContainsFunc(*made.Referrers(), startsOnce) || startsOnce(use) {
				return nil, false
			}
			if !front.IsInit(use.Parent()) {
				add(use.Parent())
			}
		}
	}
	for i := 0; i < len(code.functions); i++ {
		for instr := range instructions(code.functions[i]) {
			if call, ok := instr.(*ssa.Call); ok && call.Call.StaticCallee() != nil && len(*call.Referrers()) > 0 && !p.standardCode(call.Call.StaticCallee()) {
				eval.Build(call.Call.StaticCallee())
				add(call.Call.StaticCallee())
			}
		}
	}
	return code.functions, true
}

func startsOnce(instr ssa.Instruction) bool { return strings.HasPrefix(callee(instr), "sync.Once") }

func (p *pkg) standardCode(fn *ssa.Function) bool {
	return source(fn).Pkg != nil && p.world.standard(source(fn).Pkg)
}
