package load

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/front/directive"
)

// intrinsics gathers the intrinsics of a unit's package and of all that it imports. Only its own for= options count.
func (u *Unit) intrinsics(closure []*Package) map[*types.Func]string {
	found := map[*types.Func]string{}
	for _, p := range slices.Backward(closure) { // the unit's own last, so that its for= options win
		own := map[*types.Func]bool{}
		for _, f := range p.files {
			for _, d := range f.funcs {
				fn := p.object(d.Decl)
				if d.Kind != directive.Intrinsic || fn == nil {
					continue
				}
				if why := d.CheckTypes(fn.Signature()); why != "" {
					u.report(p, d.Problem(why))
					continue
				}
				if was, again := found[fn]; again && was != d.Builtin {
					u.report(p, d.Problem("it is already the intrinsic "+was))
				}
				found[fn] = d.Builtin
				if d.ForPath == "" || p != u.Package {
					continue
				}
				other, why := standsFor(d, fn, closure)
				if own[other] {
					why = "another intrinsic of this package already stands for " + other.FullName()
				}
				if why != "" {
					u.report(p, d.Problem(why))
					continue
				}
				found[other], own[other] = d.Builtin, true
			}
		}
	}
	return found
}

// standsFor resolves a for= option, or says why it cannot.
func standsFor(d *directive.Func, fn *types.Func, closure []*Package) (*types.Func, string) {
	i := slices.IndexFunc(closure, func(p *Package) bool { return p.meta.PkgPath == d.ForPath })
	if i < 0 {
		return nil, fmt.Sprintf("for= names the package %q, which this package does not import, directly or not", d.ForPath)
	}
	other, ok := closure[i].Types.Scope().Lookup(d.ForName).(*types.Func)
	switch {
	case !ok:
		return nil, fmt.Sprintf("for= names %s, which is not a function of package %q", d.ForName, d.ForPath)
	case d.Decl.Recv != nil:
		return nil, "a method cannot stand for a function"
	case !types.Identical(fn.Signature(), other.Signature()):
		return nil, fmt.Sprintf("it is %s, but %s is %s; the signatures must be the same", fn.Signature(), other.FullName(), other.Signature())
	}
	return other, ""
}
