package startup

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A module that describes the processor may also give its caches and its cores. A device has no value for those, so a
// package finds the description without features only if all that it takes from there is bools.

// Featureless reports whether g describes the processor, and the package's code is to find its initial value.
func (w *World) Featureless(g *ssa.Global, in *ssa.Package) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.isFeature(g) && in != nil && w.pkg(in).onlyTests(g)
}

func (w *World) isFeature(g *ssa.Global) bool {
	v, _ := g.Object().(*types.Var)
	return slices.Contains(w.config.Features, v)
}

func (p *pkg) onlyTests(g *ssa.Global) bool {
	return isBool(g.Type().(*types.Pointer).Elem()) || !slices.ContainsFunc(p.uses[g], func(use ssa.Instruction) bool { return !givesBool(use) })
}

func isBool(t types.Type) bool { return types.Identical(t.Underlying(), types.Typ[types.Bool]) }

// givesBool reports whether an instruction is a test, or serves only tests.
func givesBool(use ssa.Instruction) bool {
	v, ok := use.(ssa.Value)
	if _, call := use.(*ssa.Call); !ok || call || isBool(v.Type()) {
		return ok && isBool(v.Type())
	}
	switch use.(type) {
	case *ssa.FieldAddr, *ssa.Field, *ssa.UnOp:
		return !slices.ContainsFunc(*v.Referrers(), func(next ssa.Instruction) bool { return !givesBool(next) })
	}
	return false
}
