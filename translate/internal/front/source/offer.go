package source

import (
	"go/types"
	"maps"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"
)

// An Offer is the dynamic types and the functions that the host may hand to a kernel, apart from those that the kernel
// itself tests for. Its lists have the same order in every run.
type Offer struct {
	Own     *ssa.Package
	Imports []*ssa.Package // of Own, directly or not, in order of path

	With      []types.Type // that with= names
	WithFuncs []*ssa.Function

	Uses *Uses
}

// Uses holds what packages put in interfaces and use as values. The kernels of a program share it.
type Uses struct{ known sync.Map }

type uses struct {
	types []types.Type
	funcs []*ssa.Function
}

// Types returns the types for an interface.
func (o *Offer) Types(iface *types.Interface) (all []types.Type) {
	add := func(list ...types.Type) {
		for _, t := range list {
			if types.Implements(t, iface) && !slices.ContainsFunc(all, func(u types.Type) bool { return types.Identical(t, u) }) {
				all = append(all, t)
			}
		}
	}
	add(o.With...)
	if iface.Empty() {
		add(o.jsonTypes()...)
		return all
	}
	for _, named := range declared(o.Own.Pkg) {
		if named.TypeParams().Len() == 0 {
			add(named, types.NewPointer(named))
		}
	}
	add(o.Uses.of(o.Own).types...)
	// Building the imports takes time, and is of no use for an interface of the package's own.
	if slices.ContainsFunc(o.Imports, func(p *ssa.Package) bool {
		return slices.ContainsFunc(declared(p.Pkg), func(n *types.Named) bool { return hasMethods(n, iface) })
	}) {
		for _, p := range o.Imports {
			add(o.Uses.of(p).types...)
		}
	}
	return all
}

// jsonTypes returns the types that encoding/json decodes into.
func (o *Offer) jsonTypes() []types.Type {
	text, empty := types.Typ[types.String], types.NewInterfaceType(nil, nil).Complete()
	all := []types.Type{types.Typ[types.Bool], types.Typ[types.Float64], text, types.NewSlice(empty), types.NewMap(text, empty)}
	for _, p := range o.Imports {
		if p.Pkg.Path() == "encoding/json" {
			all = append(all, p.Pkg.Scope().Lookup("Number").Type())
		}
	}
	return all
}

// Funcs returns the functions for a function type.
func (o *Offer) Funcs(t types.Type) (all []*ssa.Function) {
	fits := func(fn *ssa.Function) bool { return types.Identical(fn.Signature, t.Underlying()) }
	add := func(list ...*ssa.Function) {
		for _, fn := range list {
			if fits(fn) && !slices.Contains(all, fn) {
				all = append(all, fn)
			}
		}
	}
	add(o.WithFuncs...)
	add(functions(o.Own)...)
	add(o.Uses.of(o.Own).funcs...)
	if slices.ContainsFunc(o.Imports, func(p *ssa.Package) bool { return slices.ContainsFunc(functions(p), fits) }) {
		for _, p := range o.Imports {
			add(o.Uses.of(p).funcs...)
		}
	}
	return all
}

// Chosen reports whether a type, or else a function, is the package's own, or is named by with=.
func (o *Offer) Chosen(t types.Type, fn *ssa.Function) bool {
	if fn != nil {
		return fn.Pkg == o.Own || slices.Contains(o.WithFuncs, fn)
	}
	if slices.ContainsFunc(o.With, func(u types.Type) bool { return types.Identical(t, u) }) {
		return true
	}
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	return !ok || named.Obj().Pkg() == o.Own.Pkg
}

// declared returns a package's top-level types, but for its interfaces.
func declared(p *types.Package) (all []*types.Named) {
	for _, name := range p.Scope().Names() {
		obj := p.Scope().Lookup(name)
		if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj && !types.IsInterface(named) {
			all = append(all, named)
		}
	}
	return all
}

// hasMethods reports whether a type, which may be generic, has methods with the names of an interface's.
func hasMethods(t types.Type, iface *types.Interface) bool {
	for m := range iface.Methods() {
		if found, _, _ := types.LookupFieldOrMethod(t, true, m.Pkg(), m.Name()); found == nil {
			return false
		}
	}
	return true
}

// functions returns those of a package that can be values as they stand.
func functions(p *ssa.Package) (all []*ssa.Function) {
	for _, name := range p.Pkg.Scope().Names() {
		if fn := p.Func(name); fn != nil && Plain(fn) {
			all = append(all, fn)
		}
	}
	return all
}

// Plain reports whether fn is a named, top-level function that is neither generic nor a method.
func Plain(fn *ssa.Function) bool {
	obj := fn.Object()
	return obj != nil && obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() && fn.TypeParams().Len() == 0 && fn.Origin() == nil
}

func (u *Uses) of(p *ssa.Package) uses {
	find, _ := u.known.LoadOrStore(p, sync.OnceValue(func() uses { return findUses(p) }))
	return find.(func() uses)()
}

// findUses returns the types that a package puts in interfaces with methods, and the functions that it uses as values.
func findUses(p *ssa.Package) (found uses) {
	p.Build()
	var queue []*ssa.Function
	seen := map[*ssa.Function]bool{}
	visit := func(fn *ssa.Function) {
		if !seen[fn] && (fn.TypeParams().Len() == 0 || len(fn.TypeArgs()) > 0) {
			seen[fn], queue = true, append(queue, fn)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Members)) {
		if fn := p.Func(name); fn != nil {
			visit(fn)
		}
	}
	for _, named := range declared(p.Pkg) {
		for m := range named.Methods() {
			visit(p.Prog.FuncValue(m))
		}
	}
	var operands []*ssa.Value
	for i := 0; i < len(queue); i++ {
		for _, b := range queue[i].Blocks {
			for _, instr := range b.Instrs {
				if made, ok := instr.(*ssa.MakeInterface); ok && !made.Type().Underlying().(*types.Interface).Empty() {
					found.types = append(found.types, made.X.Type())
				}
				call, _ := instr.(ssa.CallInstruction)
				operands = instr.Operands(operands[:0])
				for _, operand := range operands {
					switch fn, ok := (*operand).(*ssa.Function); {
					case !ok:
					case fn.Parent() != nil || fn.Origin() != nil:
						visit(fn)
					case Plain(fn) && (call == nil || operand != &call.Common().Value):
						found.funcs = append(found.funcs, fn)
					}
				}
			}
		}
	}
	return found
}
