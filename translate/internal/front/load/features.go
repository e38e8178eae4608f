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
	if !types.Identical(v.Type(), types.Typ[types.Bool]) || len(spec.Values) != len(spec.Names) || v.Exported() && p.tree() == "" ||
		!slices.ContainsFunc(p.meta.OtherFiles, isAssembly) {
		return false
	}
	var needsFeature func(e ast.Expr) bool
	needsFeature = func(e ast.Expr) bool {
		switch e := ast.Unparen(e).(type) {
		case *ast.BinaryExpr:
			return e.Op == token.LAND && (needsFeature(e.X) || needsFeature(e.Y)) || e.Op == token.LOR && needsFeature(e.X) && needsFeature(e.Y)
		case *ast.SelectorExpr:
			field, ok := p.Info.Uses[e.Sel].(*types.Var)
			return ok && source.DescribesProcessor(field.Pkg()) && namesFeature(field)
		}
		return false
	}
	return needsFeature(spec.Values[slices.IndexFunc(spec.Names, func(id *ast.Ident) bool { return id.Name == v.Name() })])
}

// asksProcessor reports whether any form of p has the instruction that reads the features of x86.
func (p *Package) asksProcessor() bool {
	entries, _ := os.ReadDir(p.meta.Dir) // a folder that cannot be read has none
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		if !isAssembly(e.Name()) {
			return false
		}
		content, err := os.ReadFile(filepath.Join(p.meta.Dir, e.Name()))
		return err == nil && bytes.Contains(content, []byte("CPUID"))
	})
}
