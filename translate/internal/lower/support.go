package lower

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"sync"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/gokernel/gokernel/translate/internal/support"
)

// supportPackage is a program of its own, so that it adds nothing to the user's.
var supportPackage = sync.OnceValue(func() *ssa.Package {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "support.go", support.Source, 0)
	if err != nil {
		panic(err)
	}
	pkg, _, err := ssautil.BuildPackage(new(types.Config), fset, types.NewPackage("support", ""), []*ast.File{file}, 0)
	if err != nil {
		panic(err)
	}
	return pkg
})

// support inlines a function of package support.
func (l *Lowering) support(name string, args ...val) val {
	return l.enter(closure{fn: supportPackage().Func(name)}, args, nil, false)
}
