package load

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// frozen resolves the names of a frozen= option, or says why it cannot.
func (p *Package) frozen(names []string) (variables []*types.Var, why string) {
	for _, name := range names {
		dot, closure := strings.LastIndex(name, "."), p.closure()
		i := slices.IndexFunc(closure, func(q *Package) bool { return q.meta.PkgPath == name[:dot] })
		if i < 0 {
			return nil, fmt.Sprintf("frozen= names the package %q, which this package does not import, directly or not", name[:dot])
		}
		v, ok := closure[i].Types.Scope().Lookup(name[dot+1:]).(*types.Var)
		if !ok {
			return nil, fmt.Sprintf("frozen= names %s, which is not a variable of package %q", name[dot+1:], name[:dot])
		}
		variables = append(variables, v)
	}
	return variables, ""
}
