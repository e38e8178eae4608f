package load

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/front/directive"
	"github.com/gokernel/gokernel/translate/internal/front/draft"
	"github.com/gokernel/gokernel/translate/internal/front/source"
)

// A launch may bring code that no kernel names, in an interface or as a function. This file finds the packages that
// such code may come from, and resolves with=.

// takesCode reports whether the arguments of a unit's kernels, or the variables that they name, may hold an interface
// or a function. It goes by syntax, since it decides which packages are type-checked.
func (u *Unit) takesCode() (found bool) {
	seen := map[ast.Node]bool{}
	var visit func(p *Package, f *file, root ast.Node)
	lookUp := func(p *Package, name string) {
		for _, d := range p.declarationsOf(name) {
			if fn, ok := d.node.(*ast.FuncDecl); !ok {
				visit(p, d.file, d.node)
			} else if fn.Recv == nil && fn.Type.Results != nil { // it may give a variable its type
				visit(p, d.file, fn.Type.Results)
			}
		}
	}
	visit = func(p *Package, f *file, root ast.Node) {
		if seen[root] || p != u.Package && ours(p.meta.PkgPath) {
			return
		}
		seen[root] = true
		ast.Inspect(root, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.InterfaceType, *ast.FuncType:
				found = true
			case *ast.SelectorExpr:
				if x, ok := n.X.(*ast.Ident); ok && f.imports[x.Name] != nil {
					lookUp(f.imports[x.Name][0], n.Sel.Name)
					return false
				}
			case *ast.Ident:
				found = found || n.Name == "any" || n.Name == "error"
				for _, q := range append([]*Package{p}, f.imports["."]...) {
					lookUp(q, n.Name)
				}
			}
			return !found
		})
	}
	named := reach{}
	for _, f := range u.Package.files {
		for _, d := range f.drafts {
			if !slices.Contains(u.files, f.name) {
				continue
			}
			for _, p := range slices.Concat(directive.Flatten(d.Decl.Recv), directive.Flatten(d.Decl.Type.Params)) {
				visit(u.Package, f, p.Type)
			}
			for _, argument := range d.Types {
				lookUp(u.Package, strings.TrimLeft(argument, "*[]"))
			}
			found = found || d.With != nil
			named.declaration(u.Package, declaration{d.Decl, f})
		}
	}
	for _, p := range u.Package.closure() {
		for _, f := range p.files {
			for _, node := range declarations(f.Syntax) {
				if _, variable := node.(*ast.ValueSpec); variable && named[node] && !p.standard() {
					visit(p, f, node)
				}
			}
		}
	}
	return found
}

// suppliers returns the packages that a package's own source imports, directly or not, and whose code a launch may
// bring. They are in order of path.
func (p *Package) suppliers() []*Package {
	seen := map[*Package]bool{}
	var visit func(*Package)
	visit = func(p *Package) {
		for _, f := range p.files {
			for _, spec := range f.Syntax.Imports {
				if q := p.imports[importPath(spec)]; q != nil && f.draft == nil && !seen[q] && !ours(q.meta.PkgPath) {
					seen[q] = true
					visit(q)
				}
			}
		}
	}
	visit(p)
	maps.DeleteFunc(seen, func(q *Package, _ bool) bool {
		path := "/" + q.meta.PkgPath + "/"
		return q.opaque != "" || q.standard() && (strings.Contains(path, "/internal/") || strings.HasPrefix(path, "/vendor/"))
	})
	return slices.SortedFunc(maps.Keys(seen), func(a, b *Package) int { return strings.Compare(a.meta.ID, b.meta.ID) })
}

// offered reaches all the code that a launch may bring to a unit's kernels.
func (r reach) offered(u *Unit) {
	if !u.takesCode() {
		return
	}
	u.suppliers = u.Package.suppliers()
	for _, p := range append([]*Package{u.Package}, u.suppliers...) {
		r.whole(p)
	}
	for _, path := range u.with {
		if p := u.withPackage(path); p != nil {
			r.whole(p.world.link(p))
		}
	}
}

// withPackage returns the package that with= names by that path, or nil.
func (u *Unit) withPackage(path string) *Package {
	for _, p := range u.Package.closure() {
		if p.meta.PkgPath == path {
			return p
		}
	}
	if p := u.Package.world.byID[path]; p != nil && len(p.files) > 0 {
		return p
	}
	return nil
}

// offer returns what a launch may bring to a kernel, or says what is wrong with its with=.
func (u *Unit) offer(d *draft.Draft) (*source.Offer, string) {
	p := u.Package
	o := &source.Offer{Own: p.ssa, Uses: &p.world.uses}
	for _, q := range u.suppliers {
		o.Imports = append(o.Imports, q.ssa)
	}
	for _, w := range d.With {
		obj, t, why := u.resolveWith(w, d.Decl.Pos())
		fn, _ := obj.(*types.Func)
		switch {
		case why != "":
			return nil, fmt.Sprintf("with= names %s, %s", w.Text, why)
		case fn != nil && source.Plain(p.ssa.Prog.FuncValue(fn)):
			o.WithFuncs = append(o.WithFuncs, p.ssa.Prog.FuncValue(fn))
		case t != nil && !types.IsInterface(t) && !isGeneric(t):
			o.With = append(o.With, t)
		default:
			return nil, fmt.Sprintf("with= names %s, which is neither a concrete type nor a function without type parameters", w.Text)
		}
	}
	return o, ""
}

func isGeneric(t types.Type) bool {
	if p, ok := t.(*types.Pointer); ok {
		t = p.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.TypeParams().Len() > named.TypeArgs().Len()
}

// resolveWith returns the function or the type that an entry of with= names.
func (u *Unit) resolveWith(w directive.With, at token.Pos) (fn types.Object, t types.Type, why string) {
	p := u.Package
	obj := p.Types.Scope().Lookup(w.Text)
	if value, err := types.Eval(p.world.fset, p.Types, at, w.Text); err == nil && value.IsType() {
		return nil, value.Type, ""
	}
	if w.Path != "" {
		q := u.withPackage(w.Path)
		if q == nil || q.broken {
			return nil, nil, fmt.Sprintf("but the package %q cannot be loaded; give its whole import path", w.Path)
		}
		obj = q.Types.Scope().Lookup(w.Name)
	}
	switch obj := obj.(type) {
	case nil:
		return nil, nil, "which is not declared"
	case *types.TypeName:
		if w.Pointer {
			return nil, types.NewPointer(obj.Type()), ""
		}
		return nil, obj.Type(), ""
	}
	if w.Pointer {
		return nil, nil, ""
	}
	return obj, nil, ""
}

// Imports reports whether the unit's package already depends on pkg, so that its launchers may import that.
func (u *Unit) Imports(pkg *types.Package) bool {
	return pkg == u.Package.Types || slices.ContainsFunc(u.suppliers, func(p *Package) bool { return p.Types == pkg && pkg.Name() != "main" })
}
