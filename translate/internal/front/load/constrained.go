package load

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/diag"
	"github.com/gokernel/gokernel/translate/internal/front/draft"
)

// noteConstrained tells where a kernel that every build has uses a function or constant that only some builds of its
// module have. The C holds this build's, while another build's Go device would run its own.
func (u *Unit) noteConstrained(d *draft.Draft) {
	if u.Build != "" || namesPlatform(u.files[0]) {
		return
	}
	w, module := u.Package.world, u.Package.world.module(u.Package.Types)
	seen := map[types.Object]bool{}
	var visit func(p *Package, node ast.Node)
	visit = func(p *Package, node ast.Node) {
		for n := range ast.Preorder(node) {
			id, _ := n.(*ast.Ident)
			obj := p.Info.Uses[id]
			if _, constant := obj.(*types.Const); seen[obj] || !constant && !isFunc(obj) || w.module(obj.Pkg()) != module {
				continue
			}
			seen[obj] = true
			owner := w.byTypes[obj.Pkg()]
			if !u.Portable(obj) {
				problem := d.Problem(fmt.Sprintf("it holds %s as built for %s/%s, whatever another build declares; "+
					"if they differ, give the kernel's file the same constraint", obj.Name(), w.target.os, w.target.arch))
				u.folder.Notes = append(u.folder.Notes, diag.Diagnostic{
					Pos: w.fset.Position(problem.Pos), Message: "note: " + problem.Message,
					Chain: []diag.Note{{Pos: w.fset.Position(obj.Pos()), Message: "this file has build constraints"}},
				})
			} else if f := owner.fileAt(obj.Pos()); f != nil && owner.Info != nil {
				if i := slices.IndexFunc(f.Syntax.Decls, func(d ast.Decl) bool { return within(obj.Pos(), d) }); i >= 0 {
					visit(owner, f.Syntax.Decls[i])
				}
			}
		}
	}
	visit(u.Package, d.Decl)
}

func isFunc(obj types.Object) bool {
	_, ok := obj.(*types.Func)
	return ok
}
