package load

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/translate/internal/front/source"
)

// features returns the variables in which published packages describe the processor, or note that it has some feature.
// They start without any, and a kernel keeps them so.
func (w *world) features() (list []*types.Var) {
	for _, p := range w.order {
		if p.Info == nil || p.version() == "" {
			continue
		}
		reports := strings.HasPrefix(p.Types.Name(), "cpu") && p.asksProcessor()
		for _, f := range p.files {
			for name, node := range declarations(f.Syntax) {
				spec, _ := node.(*ast.ValueSpec)
				v, ok := p.Types.Scope().Lookup(name).(*types.Var)
				if ok && spec != nil && (reports && isReport(v, spec) || p.isFlag(v, spec)) {
					list = append(list, v)
				}
			}
		}
	}
	return list
}

// isReport tells a description from a setting: it is an exported struct whose declaration leaves it to be filled in, and
// which says what the processor has.
func isReport(v *types.Var, spec *ast.ValueSpec) bool {
	s, isStruct := v.Type().Underlying().(*types.Struct)
	method, _, _ := types.LookupFieldOrMethod(v.Type(), true, nil, "Has")
	return v.Exported() && spec.Values == nil && isStruct && (method != nil || slices.ContainsFunc(slices.Collect(s.Fields()), namesFeature))
}

func namesFeature(field *types.Var) bool { return strings.HasPrefix(field.Name(), "Has") }

// isFlag reports whether v is a package's own switch between its assembly and its Go, and is declared as a test for
// features, as in useAVX = cpu.X86.HasAVX && runtime.GOOS != "js".
func (p *Package) isFlag(v *types.Var, spec *ast.ValueSpec) bool {
	if !types.Identical(v.Type(), types.Typ[types.Bool]) || len(spec.Values) != len(spec.Names) || v.Exported() && p.tree() == "" {
		return false
	}
	return p.needsFeature(spec.Values[slices.IndexFunc(spec.Names, func(id *ast.Ident) bool { return id.Name == v.Name() })], true) &&
		p.assembly() != nil
}

// needsFeature reports whether e is false on a processor without features. With calls, it may ask a function that only
// returns such a test.
func (p *Package) needsFeature(e ast.Expr, calls bool) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		x, y := p.needsFeature(e.X, calls), p.needsFeature(e.Y, calls)
		return e.Op == token.LAND && (x || y) || e.Op == token.LOR && x && y
	case *ast.SelectorExpr:
		field, ok := p.Info.Uses[e.Sel].(*types.Var)
		return ok && source.DescribesProcessor(field.Pkg()) && namesFeature(field)
	case *ast.CallExpr:
		if callee := typeutil.StaticCallee(p.Info, e); calls && callee != nil && len(e.Args) == 0 {
			owner := p.world.byTypes[callee.Pkg()]
			result := owner.soleResult(callee)
			return result != nil && owner.needsFeature(result, false)
		}
	}
	return false
}

// soleResult returns the expression that is all of fn's body, or nil.
func (p *Package) soleResult(fn *types.Func) ast.Expr {
	_, node, _ := p.find(fn)
	if decl, ok := node.(*ast.FuncDecl); ok && p.Info != nil && decl.Body != nil && len(decl.Body.List) == 1 {
		if only, ok := decl.Body.List[0].(*ast.ReturnStmt); ok && len(only.Results) == 1 {
			return only.Results[0]
		}
	}
	return nil
}

// asksProcessor reports whether any form of p has the instruction that reads the features of x86.
func (p *Package) asksProcessor() bool {
	return slices.ContainsFunc(p.assembly(), func(name string) bool {
		content, err := os.ReadFile(name)
		return err == nil && bytes.Contains(content, []byte("CPUID"))
	})
}

// assembly returns the files of it that any form of p has.
func (p *Package) assembly() (names []string) {
	entries, _ := os.ReadDir(p.meta.Dir) // a folder that cannot be read has none
	for _, e := range entries {
		if isAssembly(e.Name()) {
			names = append(names, filepath.Join(p.meta.Dir, e.Name()))
		}
	}
	return names
}
