// Package translate turns the kernels of Go packages into OpenCL C and typed launchers. It is the library behind
// the gokernel command, for build tools that would rather call it than run it.
//
// [Packages] does all the work in memory. The result can then be written, or compared with the files on disk.
package translate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gokernel/gokernel/translate/internal/emit/files"
	"github.com/gokernel/gokernel/translate/internal/front/load"
)

// A Config says where to look for packages. Its zero value is the current folder and the tags of GOFLAGS.
type Config struct {
	Dir  string
	Tags []string // as for go build

	// Progress, if not nil, is called after 5 seconds, and then now and again, with a line that says how far the work has come.
	Progress func(string)
}

// A Package is the translation of one folder, its tests included.
type Package struct {
	Path    string
	Dir     string
	Kernels []Kernel // those that were translated

	// Diagnostics say why code was refused. If there are any, no file of the package can be written.
	Diagnostics []Diagnostic

	// Notes tell of things that are not errors, such as a file of kernels that needs a build tag.
	Notes []Diagnostic

	writable bool
	changes  []change
}

// Packages translates the packages that patterns name, as the go command reads them. Problems in the code are each
// package's Diagnostics; an error means that the packages could not be listed or read.
func Packages(ctx context.Context, c Config, patterns ...string) ([]*Package, error) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	work := new(progress)
	if c.Progress != nil {
		defer work.watch(5*time.Second, c.Progress)()
	}
	folders, err := load.Folders(ctx, load.Config{Dir: c.Dir, Tags: c.Tags}, patterns...)
	if err != nil {
		return nil, err
	}
	outcomes, err := compileAll(ctx, folders, work)
	if err != nil {
		return nil, err
	}
	var packages []*Package
	for _, f := range folders {
		packages = append(packages, newPackage(f, outcomes))
	}
	return packages, nil
}

func newPackage(f *load.Folder, outcomes outcomes) *Package {
	p := &Package{Path: f.Path, Dir: f.Dir, Notes: export(f.Notes), writable: f.Writable}
	problems := f.Problems
	wanted := map[string][]byte{}
	for _, u := range f.Units {
		for _, k := range u.Kernels {
			for i, spec := range k.Specs {
				o := outcomes[spec]
				if problems = append(problems, o.refusals...); o.result != nil {
					p.Kernels = append(p.Kernels, describe(u, k, i, o.result))
				}
			}
		}
	}
	for _, u := range f.Units {
		if len(problems) == 0 && len(u.Kernels) > 0 {
			problems = emit(f, u, outcomes, wanted)
		}
	}
	addLinks(f, wanted)
	p.Diagnostics = export(problems)
	if len(p.Diagnostics) == 0 {
		p.compare(f, wanted)
	}
	for _, name := range slices.Sorted(maps.Keys(f.LeftOut)) {
		if f.Writable && f.Generated[name+".go"] == nil {
			p.Notes = append(p.Notes, p.about(f.LeftOut[name],
				"note: build constraints exclude this file, so its kernels have no launchers; pass -tags to include it"))
		}
	}
	return p
}

// Write brings the package's generated files up to date, and touches none that are. It also removes the temporary
// files of a Write that was killed.
func (p *Package) Write() error {
	switch {
	case len(p.Diagnostics) > 0:
		return fmt.Errorf("package %s has refused code", p.Path)
	case len(p.changes) > 0 && !p.writable:
		return fmt.Errorf("package %s is a dependency, whose files only its own module can generate", p.Path)
	}
	var changes []files.Change
	for _, c := range p.changes {
		changes = append(changes, c.Change)
	}
	var err error
	if p.writable {
		err = files.Sweep(p.Dir)
	}
	if err := errors.Join(err, files.Apply(changes)); err != nil {
		return fmt.Errorf("writing package %s: %w", p.Path, err)
	}
	p.changes = nil
	return nil
}

// Stale says which generated files are not what Write would make them, and why.
func (p *Package) Stale() []Diagnostic {
	var stale []Diagnostic
	for _, c := range p.changes {
		if c.why != "" {
			stale = append(stale, Diagnostic{Pos: start(c.Path), Message: c.why})
		}
	}
	return stale
}
