package load

import (
	"go/ast"
	"go/types"
	"slices"
)

// dropCgo drops the function bodies that involve C, and returns them with the initial values that do.
// The rest of a package with cgo in it is ordinary Go.
func (p *Package) dropCgo(errs []types.Error) (hidden []ast.Node) {
	for _, f := range p.files {
		for _, decl := range f.Syntax.Decls {
			if !p.involvesC(decl, errs) {
				continue
			}
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if decl.Body != nil {
					hidden = append(hidden, p.drop(decl, usesCgo))
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if _, ok := spec.(*ast.ValueSpec); ok && p.involvesC(spec, errs) {
						hidden = append(hidden, spec)
					}
				}
			}
		}
	}
	return hidden
}

// involvesC reports whether node names C, or anything of a type of C's. A type error also leaves variables without a
// type, so in a node with one, those that it declares prove nothing.
func (p *Package) involvesC(node ast.Node, errs []types.Error) bool {
	if !p.world.cgo {
		return false
	}
	illTyped := slices.ContainsFunc(errs, func(e types.Error) bool { return within(e.Pos, node) })
	for n := range ast.Preorder(node) {
		id, ok := n.(*ast.Ident)
		if !ok {
			continue
		}
		switch obj := p.Info.Uses[id].(type) {
		case *types.PkgName:
			if obj.Imported().Path() == "C" {
				return true
			}
		case *types.Var, *types.Const, *types.TypeName, *types.Func:
			if fromC(obj.Type(), 2) && (!illTyped || !within(obj.Pos(), node)) {
				return true
			}
		}
	}
	return false
}

// fromC reports whether a type, or one within so many references of it, holds a type of C's. The checker leaves
// those invalid.
func fromC(t types.Type, references int) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() == types.Invalid
	case *types.Array:
		return t.Len() < 0 || fromC(t.Elem(), references)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return fromC(v.Type(), 0) })
	case *types.Signature:
		vars := slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables())
		return references > 0 && slices.ContainsFunc(vars, func(v *types.Var) bool { return fromC(v.Type(), references-1) })
	case interface{ Elem() types.Type }:
		return references > 0 && fromC(t.Elem(), references-1)
	}
	return false
}
