// Package analyzer finds mistakes in the use of gokernel, for go vet, editors and linters.
package analyzer

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/translate/internal/front/directive"
)

// Analyzer reports wrong directives and signatures, a dropped Wait error, and memory touched before Wait.
var Analyzer = &analysis.Analyzer{
	Name: "gokernel",
	Doc: `report mistakes in the use of gokernel

It reports a directive that is misspelt, adrift or on a function of the wrong signature; a call of
Queue.Wait whose error is dropped; and a slice or variable that is touched between its launch and Wait.
It does not translate kernels: "gokernel check" finds those that are refused.`,
	Run:       run,
	FactTypes: []analysis.Fact{new(access)},
}

func run(pass *analysis.Pass) (any, error) {
	for _, file := range pass.Files {
		exportAccess(pass, file)
	}
	for _, file := range pass.Files {
		if ast.IsGenerated(file) {
			continue
		}
		checkDirectives(pass, file)
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.FuncDecl:
				checkTouches(pass, n.Body)
			case *ast.FuncLit:
				checkTouches(pass, n.Body)
			case *ast.ExprStmt:
				checkDropped(pass, n.X)
			case *ast.DeferStmt:
				checkDropped(pass, n.Call)
			case *ast.GoStmt:
				checkDropped(pass, n.Call)
			}
		}
	}
	return nil, nil
}

func checkDirectives(pass *analysis.Pass, file *ast.File) {
	funcs, problems := directive.Find(file)
	for _, f := range funcs {
		fn := pass.TypesInfo.Defs[f.Decl.Name].(*types.Func)
		why := f.CheckTypes(fn.Signature())
		if f.Kind == directive.Replace {
			// Export data lacks most of what is unexported or imported indirectly, so only what is found is judged.
			if original, mismatch := f.Replaced(fn, pass.Pkg.Imports()); original != nil {
				why = mismatch
			}
		}
		if why != "" {
			problems = append(problems, f.Problem(why))
		}
	}
	for _, p := range problems {
		pass.Report(analysis.Diagnostic{Pos: p.Pos, Message: p.Message})
	}
}

func checkDropped(pass *analysis.Pass, e ast.Expr) {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return
	}
	if fn := typeutil.StaticCallee(pass.TypesInfo, call); fn != nil && fn.FullName() == "(*"+runtimePath+".Queue).Wait" {
		pass.ReportRangef(call, "the error of Wait is dropped; it is the only news of a fault or a failed launch")
	}
}
