package load

import (
	"bytes"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// features returns the exported variables of the published packages that are there to describe the processor. In such a
// package's portable form they start without any feature, and a kernel keeps them so.
func (w *world) features() (list []*types.Var) {
	for _, p := range w.order {
		if !p.reached || p.version() == "" || !strings.HasPrefix(p.Types.Name(), "cpu") || !p.asksProcessor() {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			if v, ok := p.Types.Scope().Lookup(name).(*types.Var); ok && v.Exported() {
				list = append(list, v)
			}
		}
	}
	return list
}

// asksProcessor reports whether any form of p has the instruction that reads the features of x86.
func (p *Package) asksProcessor() bool {
	entries, _ := os.ReadDir(p.meta.Dir) // a folder that cannot be read has none
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		content, err := os.ReadFile(filepath.Join(p.meta.Dir, e.Name()))
		return err == nil && isAssembly(e.Name()) && bytes.Contains(content, []byte("CPUID"))
	})
}
