package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/internal/format"
)

// Literal returns the name by which a launch knows a function literal that is part of a package-level variable's
// declaration or of an init function, and captures nothing. That is its place, so Literal returns "" for one that shares
// a line with another or whose module has no version, as for any other function.
func Literal(fn *ssa.Function, version func(*types.Package) string) string {
	if _, literal := fn.Syntax().(*ast.FuncLit); !literal || !IsInit(fn.Parent()) || len(fn.FreeVars) > 0 || version(fn.Pkg.Pkg) == "" {
		return ""
	}
	var peers []*ssa.Function
	for _, member := range fn.Pkg.Members {
		if outer, ok := member.(*ssa.Function); ok && IsInit(outer) {
			peers = append(peers, outer.AnonFuncs...)
		}
	}
	lines := func(fn *ssa.Function) (first, last token.Position) {
		return fn.Prog.Fset.Position(fn.Syntax().Pos()), fn.Prog.Fset.Position(fn.Syntax().End())
	}
	first, last := lines(fn)
	if slices.ContainsFunc(peers, func(other *ssa.Function) bool {
		from, to := lines(other)
		return other != fn && filepath.Base(from.Filename) == filepath.Base(first.Filename) && from.Line <= last.Line && first.Line <= to.Line
	}) {
		return ""
	}
	return format.Literal{
		Package: fn.Pkg.Pkg.Path(), File: filepath.Base(first.Filename), First: first.Line, Last: last.Line, Module: version(fn.Pkg.Pkg),
	}.String()
}

// IsInit reports whether fn is a package's initialiser or one of its init functions.
func IsInit(fn *ssa.Function) bool {
	return fn.Parent() == nil && fn.Signature.Recv() == nil && (fn.Name() == "init" || strings.HasPrefix(fn.Name(), "init#"))
}
