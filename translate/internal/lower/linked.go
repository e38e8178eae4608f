package lower

import (
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/startup"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// A published module's variable that a launcher cannot name, and whose value is not known, is linked: the launcher gets
// its address from the linker, and reads it at each launch. Its functions and interfaces are not brought, since nothing
// at generation would say whether the kernel has their code.

// linkable returns g's variable if it can be linked, and otherwise nil.
func (l *Lowering) linkable(g *ssa.Global) *types.Var {
	v, ok := g.Object().(*types.Var)
	if hints := l.config.Hints; !ok || hints.noLinks || l.nameable(v) || hints.filled[g] || hints.unlinked[g] ||
		l.config.Module(v.Pkg()) == l.config.Module(l.config.Package) || l.config.Linkable(v) == nil {
		return nil
	}
	return v
}

// unnamedVariable returns the object of a variable that generated code cannot name.
func (l *Lowering) unnamedVariable(g *ssa.Global) *ir.Object {
	c, hints := &l.constants, l.config.Hints
	if !hints.atLaunch[g] {
		if o := l.initialValue(g); o != nil {
			return o
		}
	}
	v := l.linkable(g)
	if v == nil {
		return l.unknownVariable(g)
	}
	if !slices.Contains(c.launched, g) {
		c.launched = append(c.launched, g)
	}
	if c.linkedIn[l.Pos.Func] == nil {
		c.linkedIn[l.Pos.Func] = map[*ssa.Global]bool{}
	}
	c.linkedIn[l.Pos.Func][g] = true
	// It may point to memory that never leaves its package, and that the kernel has taken for unknown to the host.
	if l.layout(v.Type()).Pointers && !hints.opened[g.Pkg] {
		hints.opened[g.Pkg] = true
		for built := range c.objects {
			c.again = c.again || built.Pkg == g.Pkg
		}
	}
	var code *ir.Object
	if holdsCode(v.Type(), map[types.Type]bool{}) {
		code = l.unknownVariable(g)
	}
	return l.launchVariable(v, code)
}

// linked returns the variables that the launch reads, and the launcher cannot name.
func (l *Lowering) linked() []*ssa.Global {
	return slices.DeleteFunc(slices.Clone(l.constants.launched), func(g *ssa.Global) bool { return l.named(g) != nil })
}

// unlink adds to the hints the linked variables that the kernel would misread, and reports whether there are any. Its
// code may be another form than the program's. Or it finds a sync.Once done, which the host may not have run.
func (l *Lowering) unlink() (more bool) {
	for _, g := range l.linked() {
		unfilled := func(t types.Type) bool {
			return slices.ContainsFunc(l.constants.filled[l.config.Module(g.Pkg.Pkg)], func(o *eval.Object) bool { return o.Type != nil && l.contains(o.Type, t) })
		}
		if slices.ContainsFunc(pointees(element(g.Type()), map[types.Type]bool{}), unfilled) || !l.config.Alike(g.Pkg.Pkg, l.reached) {
			l.config.Hints.unlinked[g], more = true, true
			delete(l.config.Hints.atLaunch, g)
		}
	}
	return more
}

// dropLinks gives up all links, if they may be why pointers cannot be compared, and reports whether it has. The code
// that mentions such a variable may prove dead.
func (l *Lowering) dropLinks(refusals []ir.Refusal) bool {
	h := l.config.Hints
	if len(h.opened) == 0 || !slices.ContainsFunc(refusals, func(r ir.Refusal) bool { return r.Does == comparesPointers }) {
		return false
	}
	h.noLinks = true
	clear(h.opened)
	maps.DeleteFunc(h.atLaunch, func(g *ssa.Global, _ bool) bool { return l.named(g) == nil })
	return true
}

// pointees returns the types of the maps, and of the memory, that a t may lead to.
func pointees(t types.Type, seen map[types.Type]bool) (all []types.Type) {
	if seen[t] {
		return nil
	}
	seen[t] = true
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for f := range u.Fields() {
			all = append(all, pointees(f.Type(), seen)...)
		}
	case *types.Array:
		all = pointees(u.Elem(), seen)
	case *types.Map:
		all = append(slices.Concat(pointees(u.Key(), seen), pointees(u.Elem(), seen)), t)
	case *types.Pointer, *types.Slice:
		all = append(pointees(element(u), seen), element(u))
	}
	return all
}

// knownToHost reports whether a pointer that the launch brings may lead to o, which is a part of g's value.
func (l *Lowering) knownToHost(g *ssa.Global, value *startup.Value, o *eval.Object) bool {
	return value.Known[o] || l.config.Hints.opened[g.Pkg] && (o.Kind == eval.Memory || o.Kind == eval.Map)
}

// IsLinked reports whether the launcher gets a variable from the linker.
func (l *Lowering) IsLinked(v *types.Var) bool { return !l.nameable(v) }

// Freezable returns the linked variables that frozen= would build in, as it names them.
func (l *Lowering) Freezable() (names []string) {
	for _, g := range l.linked() {
		if _, r := l.config.Startup.Value(g, false); r != nil && r.MayChange && l.registrant(g, r) == nil {
			names = append(names, withPath(r.Variable))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
