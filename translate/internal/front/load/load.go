// Package load goes from package patterns to kernels that are ready to compile.
//
// It takes only metadata from the go command, and parses and type-checks by itself. That way it can put drafts in
// place of generated files, and skip the function bodies of the packages that no kernel reaches.
package load

import (
	"context"
	"go/token"
	"path/filepath"

	"github.com/gokernel/gokernel/translate/internal/diag"
)

// Folders loads the packages that patterns name. A problem in the user's code goes to its folder's Problems, and
// leaves out the kernels that it affects; an error means that nothing could be loaded.
//
// To compile, pass each Spec of each Kernel of each Unit to compile.Kernel, with the Unit's Program.
func Folders(ctx context.Context, c Config, patterns ...string) ([]*Folder, error) {
	goVersion, tags, err := c.toolchain(ctx)
	if err != nil {
		return nil, err
	}
	if c.Tags == nil {
		c.Tags = tags
	}
	matched, err := c.match(ctx, patterns)
	if err != nil {
		return nil, err
	}
	var folders []*Folder
	byTarget := map[target][]*Unit{}
	for _, meta := range matched {
		f, err := survey(meta, c.Tags)
		if err != nil {
			return nil, err
		}
		folders = append(folders, f)
		for _, u := range f.Units {
			byTarget[u.target] = append(byTarget[u.target], u)
		}
	}
	for _, units := range byTarget {
		if err := c.loadWorld(ctx, goVersion, units, map[string]bool{}); err != nil {
			return nil, err
		}
	}
	for _, f := range folders {
		for _, u := range f.Units {
			u.findKernels()
		}
	}
	return folders, nil
}

// Report adds a problem with a whole file of the folder.
func (f *Folder) Report(name, message string) {
	f.Problems = append(f.Problems, diag.Diagnostic{
		Pos: token.Position{Filename: filepath.Join(f.Dir, name), Line: 1, Column: 1}, Message: message,
	})
}
