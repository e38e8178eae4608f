package load

import (
	"go/ast"
	"go/types"
	"slices"
)

// registrants implements [source.Program.Registrants].
func (w *world) registrants(fn *types.Func, from *types.Package) (list []*types.Package) {
	if owner := w.byTypes[fn.Pkg()]; owner != nil && fn.Signature().Recv() == nil {
		for _, p := range w.byTypes[from].registrants(owner, fn.Name()) {
			list = append(list, p.Types)
		}
	}
	return list
}

// registrants returns those of p and its imports whose init functions have that name of owner's. It reads only syntax,
// since such a package is often imported for that alone.
func (p *Package) registrants(owner *Package, name string) []*Package {
	registers := func(f *file) bool {
		for declared, node := range declarations(f.Syntax) {
			if declared == "init" && f.names(node, owner, name) {
				return true
			}
		}
		return false
	}
	return slices.DeleteFunc(p.closure(), func(q *Package) bool { return !slices.ContainsFunc(q.files, registers) })
}

// hashes reaches what a crypto.Hash may stand for in a unit's kernels, which no declaration names.
func (r reach) hashes(u *Unit) {
	if crypto := u.Package.world.byID["crypto"]; crypto != nil && crypto.reached {
		for _, p := range u.Package.registrants(crypto, "RegisterHash") {
			r.name(p, "init")
		}
	}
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
