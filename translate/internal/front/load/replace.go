package load

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/front/directive"
)

// replacements returns the functions of a unit's package that replace others in its kernels, by what they replace.
func (u *Unit) replacements(closure []*Package) map[*types.Func]*types.Func {
	p, found := u.Package, map[*types.Func]*types.Func{}
	var imported []*types.Package
	for _, q := range closure {
		imported = append(imported, q.Types)
	}
	for _, f := range p.files {
		for _, d := range f.funcs {
			fn := p.object(d.Decl)
			if d.Kind != directive.Replace || fn == nil {
				continue
			}
			original, why := d.Replaced(fn, imported)
			if found[original] != nil {
				why = fmt.Sprintf("%s replaces %s already", found[original].Name(), d.Target)
			}
			if why != "" {
				u.report(p, d.Problem(why))
			} else {
				found[original] = fn
			}
		}
	}
	return found
}

// linkedTo returns the name to which a //go:linkname or a jump in assembly leads from a function without a body, or "".
func (w *world) linkedTo(fn *types.Func) string {
	p := w.byTypes[fn.Pkg()]
	if p == nil || fn.Signature().Recv() != nil {
		return ""
	}
	if target := p.jumps[fn.Name()]; target != "" {
		return p.meta.PkgPath + "." + target
	}
	f := p.fileAt(fn.Pos())
	if f == nil || !slices.ContainsFunc(f.Syntax.Decls, func(decl ast.Decl) bool {
		d, ok := decl.(*ast.FuncDecl)
		return ok && d.Name.Pos() == fn.Pos() && d.Body == nil
	}) {
		return ""
	}
	return f.linkname(fn.Name())
}

// linkname returns the symbol that a //go:linkname in the file gives to a name, or "".
func (f *file) linkname(name string) string {
	for _, group := range f.Syntax.Comments {
		for _, c := range group.List {
			if words := strings.Fields(c.Text); len(words) == 3 && words[0] == "//go:linkname" && words[1] == name {
				return words[2]
			}
		}
	}
	return ""
}
