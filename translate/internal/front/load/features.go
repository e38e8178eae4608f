package load

import (
	"bytes"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// features returns the variables in which published packages describe the processor. In such a
// package's portable form they start without any feature, and a kernel keeps them so.
func (w *world) features() (list []*types.Var) {
	for _, p := range w.order {
		if !p.reached || p.version() == "" || !strings.HasPrefix(p.Types.Name(), "cpu") || !p.asksProcessor() {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			if v, ok := p.Types.Scope().Lookup(name).(*types.Var); ok && v.Exported() && p.isReport(v) {
				list = append(list, v)
			}
		}
	}
	return list
}

// isReport tells a description from a setting: it is a struct whose declaration leaves it to be filled in.
func (p *Package) isReport(v *types.Var) bool {
	_, node, _ := p.find(v)
	spec, ok := node.(*ast.ValueSpec)
	_, isStruct := v.Type().Underlying().(*types.Struct)
	return ok && spec.Values == nil && isStruct
}

// asksProcessor reports whether any form of p has the instruction that reads the features of x86.
func (p *Package) asksProcessor() bool {
	entries, _ := os.ReadDir(p.meta.Dir) // a folder that cannot be read has none
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		content, err := os.ReadFile(filepath.Join(p.meta.Dir, e.Name()))
		return err == nil && isAssembly(e.Name()) && bytes.Contains(content, []byte("CPUID"))
	})
}
