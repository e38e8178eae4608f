package load

import (
	"go/ast"
	"go/build/constraint"
	"go/types"
	"go/version"
	"maps"
	"slices"
	"strings"
)

// Generated code reaches a variable that it cannot name through the linker, which checks no types. So the variable must
// be the same in every build of given versions of its modules, and a launch checks those.

// linkable returns the versions that decide how v is laid out, as a [format.Kernel] has them. It returns nil if more than
// that does.
func (w *world) linkable(v *types.Var) []string {
	p, d := w.byTypes[v.Pkg()], dependence{w, map[types.Object]bool{}, map[types.Type]bool{}, map[string]bool{}}
	if p.version() == "" || p.opaque != "" || p.renames(v) || !d.object(v) || !d.spelt(v.Type()) {
		return nil
	}
	return slices.Sorted(maps.Keys(d.versions))
}

// renames reports whether p gives its variable another symbol.
func (p *Package) renames(v *types.Var) bool {
	return slices.ContainsFunc(p.files, func(f *file) bool { return f.linkname(v.Name()) != "" })
}

// A dependence gathers the modules behind a variable's type.
type dependence struct {
	*world
	objects  map[types.Object]bool
	types    map[types.Type]bool
	versions map[string]bool
}

func (d dependence) standard(pkg *types.Package) bool { return d.module(pkg) == "" }

// object reports whether every build declares obj alike, and all that its type or its constant value comes from.
func (d dependence) object(obj types.Object) bool {
	if obj == nil || d.standard(obj.Pkg()) || d.objects[obj] {
		return true
	}
	d.objects[obj] = true
	p := d.byTypes[obj.Pkg()]
	f, node, _ := p.find(obj)
	if node == nil { // it is part of a declaration
		return true
	}
	if p.version() == "" || p.Info == nil || !d.file(f) {
		return false
	}
	d.versions[p.version()] = true
	if spec, ok := node.(*ast.ValueSpec); ok && spec.Type != nil && !isConstant(f.Syntax, spec) {
		node = spec.Type
	}
	alike := true
	ast.Inspect(spelling(f.Syntax, node), func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && alike {
			alike = d.object(p.Info.Uses[id])
		}
		_, body := n.(*ast.BlockStmt)
		return !body
	})
	return alike
}

// file reports whether nothing but Go's version decides if a build has f.
func (d dependence) file(f *file) bool {
	only := true
	if condition, err := constraint.Parse("//go:build " + Condition(f.name, f.content)); err == nil { // there is one
		condition.Eval(func(tag string) bool { // which asks for every tag
			if only = only && version.IsValid(tag); version.Compare(d.goVersion, tag) < 0 {
				tag = "!" + tag
			}
			d.versions[tag] = true
			return true
		})
	}
	return only
}

// spelt reports whether generated code can spell a type that is laid out as t is. It names the standard library's types,
// whose fields change with Go's version, and writes out the others.
func (d dependence) spelt(t types.Type) bool {
	if d.types[t] {
		return true
	}
	d.types[t] = true
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		obj := t.Obj()
		if types.IsInterface(t) || !d.standard(obj.Pkg()) {
			return d.spelt(t.Underlying())
		}
		path := "/" + obj.Pkg().Path() + "/"
		return obj.Exported() && !strings.Contains(path, "/internal/") && !strings.HasPrefix(path, "/vendor/") &&
			!slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), func(t types.Type) bool { return !d.spelt(t) })
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return d.standard(f.Pkg()) || !d.spelt(f.Type()) })
	case *types.Map:
		return d.spelt(t.Key()) && d.spelt(t.Elem())
	case *types.Array:
		return d.spelt(t.Elem())
	case *types.Slice:
		return d.spelt(t.Elem())
	case *types.Pointer:
		return d.spelt(t.Elem())
	}
	return true
}
