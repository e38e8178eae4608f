package load

import (
	"go/ast"
	"go/types"
	"slices"
)

// registrant returns from, or one of its imports, if that package's init functions name fn, as where it registers itself.
// It reads only syntax, since such a package is often imported for that alone.
func (w *world) registrant(fn *types.Func, from *types.Package) *types.Package {
	owner := w.byTypes[fn.Pkg()]
	if owner == nil || fn.Signature().Recv() != nil {
		return nil
	}
	for _, p := range w.byTypes[from].closure() {
		for _, f := range p.files {
			for name, node := range declarations(f.Syntax) {
				if name == "init" && f.names(node, owner, fn.Name()) {
					return p.Types
				}
			}
		}
	}
	return nil
}

// names reports whether a part of the file has that name of another package's.
func (f *file) names(node ast.Node, p *Package, name string) bool {
	for n := range ast.Preorder(node) {
		if s, ok := n.(*ast.SelectorExpr); ok && s.Sel.Name == name && slices.Contains(f.imports[types.ExprString(s.X)], p) {
			return true
		}
	}
	return false
}
