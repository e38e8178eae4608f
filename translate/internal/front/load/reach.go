package load

import (
	"go/ast"
	"iter"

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
	if p.opaque != "" {
		return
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
	ast.Inspect(d.node, visit)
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
		if f.draft == nil {
			continue
		}
		r.declaration(p, declaration{f.draft.Decl, p.fileAt(f.draft.Pos)})
		for _, pass := range f.draft.Passes {
			r.declaration(p, declaration{pass.Decl, f})
		}
	}
}
