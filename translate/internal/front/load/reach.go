package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/front/directive"
)

// declarations yields a file's top-level declarations by name. A method goes by its receiver's name.
func declarations(file *ast.File) iter.Seq2[string, ast.Node] {
	return func(yield func(string, ast.Node) bool) {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				name := directive.Receiver(decl)
				if name == "" {
					name = decl.Name.Name
				}
				if !yield(name, decl) {
					return
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					for _, name := range specNames(spec) {
						if !yield(name.Name, spec) {
							return
						}
					}
				}
			}
		}
	}
}

func specNames(spec ast.Spec) []*ast.Ident {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		return []*ast.Ident{spec.Name}
	case *ast.ValueSpec:
		return spec.Names
	}
	return nil
}

// A declaration is a node that a top-level name stands for, and its file.
type declaration struct {
	node ast.Node
	file *file
}

// A reach finds the packages whose code kernels could call, by following names through syntax. Only those need
// their function bodies checked, which is most of the cost of loading. It finds too many, never too few: every
// value's type is spelt out in some declaration that the kernel leads to, and a type brings all its methods.
type reach map[ast.Node]bool

func (r reach) name(p *Package, name string) {
	if p.opaque != "" && portableParts[p.meta.PkgPath] == nil {
		return
	}
	if target := p.jumps[name]; target != "" && p.jumps[target] == "" {
		r.name(p, target)
	}
	for _, d := range p.declarationsOf(name) {
		r.declaration(p, d)
	}
}

func (p *Package) declarationsOf(name string) []declaration {
	if p.index == nil {
		p.index = map[string][]declaration{}
		for _, f := range p.files {
			for name, node := range declarations(f.Syntax) {
				p.index[name] = append(p.index[name], declaration{node, f})
			}
		}
	}
	return p.index[name]
}

func (r reach) declaration(p *Package, d declaration) {
	if r[d.node] {
		return
	}
	r[d.node] = true
	if !p.reached {
		p.reached = true
		r.name(p, "init")
	}
	if spec, ok := d.node.(*ast.ValueSpec); ok && !p.standard() && !p.hasKernels() && !isConstant(d.file.Syntax, spec) {
		if mayBeWritten(spec) {
			r.users(p, spec)
		}
		if p.tree() != "" && slices.ContainsFunc(spec.Names, (*ast.Ident).IsExported) {
			for _, importer := range p.importers() {
				r.users(importer, spec)
			}
		}
	}
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok {
				for _, imported := range d.file.imports[x.Name] {
					r.name(imported, n.Sel.Name)
				}
			}
			ast.Inspect(n.X, visit)
			return false
		case *ast.Ident:
			r.name(p, n.Name)
			for _, imported := range d.file.imports["."] {
				r.name(imported, n.Name)
			}
		}
		return true
	}
	ast.Inspect(spelling(d.file.Syntax, d.node), visit)
}

// spelling returns a declaration, or for a constant that has no value of its own, the earlier one that it repeats.
func spelling(file *ast.File, node ast.Node) ast.Node {
	if spec, ok := node.(*ast.ValueSpec); ok && spec.Values == nil && isConstant(file, spec) {
		group := file.Decls[slices.IndexFunc(file.Decls, func(d ast.Decl) bool { return within(spec.Pos(), d) })].(*ast.GenDecl)
		for _, earlier := range group.Specs {
			if earlier.Pos() < spec.Pos() && earlier.(*ast.ValueSpec).Values != nil {
				node = earlier
			}
		}
	}
	return node
}

// hasKernels reports whether p has launchers. They read most of its variables, so those need not be built in.
func (p *Package) hasKernels() bool {
	return slices.ContainsFunc(p.files, func(f *file) bool { return f.draft != nil })
}

func isConstant(file *ast.File, spec *ast.ValueSpec) bool {
	return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		group, ok := decl.(*ast.GenDecl)
		return ok && group.Tok == token.CONST && within(spec.Pos(), group)
	})
}

// mayBeWritten reports whether spec declares a variable that other packages' code could be handed, and write.
func mayBeWritten(spec *ast.ValueSpec) bool {
	return len(spec.Values) == 0 || slices.ContainsFunc(spec.Values, func(value ast.Expr) bool {
		call, ok := value.(*ast.CallExpr)
		_, number := value.(*ast.BasicLit)
		return !number && (!ok || types.ExprString(call.Fun) != "errors.New")
	})
}

// users reaches the declarations of p that mention a variable. To build it in, the compiler must see all that they do with it.
func (r reach) users(p *Package, spec *ast.ValueSpec) {
	if p.users == nil {
		p.users = map[string][]declaration{}
		for _, f := range p.files {
			for _, node := range declarations(f.Syntax) {
				for n := range ast.Preorder(node) {
					if id, ok := n.(*ast.Ident); ok {
						if list := p.users[id.Name]; len(list) == 0 || list[len(list)-1].node != node {
							p.users[id.Name] = append(list, declaration{node, f})
						}
					}
				}
			}
		}
	}
	for _, name := range spec.Names {
		for _, d := range p.users[name.Name] {
			if name.Name != "_" {
				r.declaration(p, d)
			}
		}
	}
}

// whole reaches all of a package.
func (r reach) whole(p *Package) {
	if p.opaque != "" {
		return
	}
	for _, f := range p.files {
		for _, node := range declarations(f.Syntax) {
			r.declaration(p, declaration{node, f})
		}
	}
}

// unit reaches what a unit's kernels name. Its own package is checked whole in any case.
func (r reach) unit(u *Unit) {
	p := u.Package
	r.name(p, "init")
	p.reached = true
	for _, f := range p.files {
		for _, d := range f.funcs {
			if d.Kind == directive.Replace {
				r.declaration(p, declaration{d.Decl, f})
			}
		}
		if f.draft == nil {
			continue
		}
		r.declaration(p, declaration{f.draft.Decl, p.fileAt(f.draft.Pos)})
		for _, pass := range f.draft.Passes {
			r.declaration(p, declaration{pass.Decl, f})
		}
	}
}
