package load

import (
	"fmt"
	"go/ast"
	"go/token"

	"github.com/gokernel/gokernel/translate/internal/front/source"
)

// dropOversized drops and returns the bodies that alone are too large for a kernel. The time and memory that go/ssa takes
// grow with the square of a function's branches, and it builds a whole package at once.
func (p *Package) dropOversized() (hidden []ast.Node) {
	for _, f := range p.files {
		for name, node := range declarations(f.Syntax) {
			fn, ok := node.(*ast.FuncDecl)
			if !ok || fn.Body == nil || name == "init" || fn.End()-fn.Pos() < source.MaxOperations { // each takes a byte at least
				continue
			}
			if n := p.operations(fn.Body); n > source.MaxOperations {
				hidden = append(hidden, p.drop(fn, fmt.Sprintf("has %d operations, and a kernel may have no more than %d", n, source.MaxOperations)))
			}
		}
	}
	return hidden
}

// operations counts those that a body spells out. What may well fold counts for nothing, as where it fills a table.
func (p *Package) operations(body *ast.BlockStmt) (count int) {
	ast.Inspect(body, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && p.Info.Types[e].Value != nil {
			return false
		}
		switch n := n.(type) {
		case *ast.CompositeLit:
			return false
		case *ast.IfStmt:
			if p.Info.Types[n.Cond].Value != nil {
				return false
			}
			count++
		case *ast.BinaryExpr, *ast.IncDecStmt, *ast.ForStmt, *ast.RangeStmt:
			count++
		case *ast.IndexExpr:
			count += 2 // the address and the access
		case *ast.CaseClause:
			count += 2 * len(n.List) // the test and the branch
		case *ast.AssignStmt:
			if n.Tok != token.ASSIGN && n.Tok != token.DEFINE {
				count++
			}
			return p.Info.Types[n.Rhs[0]].Value == nil
		}
		return true
	})
	return count
}
