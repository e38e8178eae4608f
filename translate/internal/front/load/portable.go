package load

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A package with assembly nearly always has the same functions in Go, behind a tag or for other processors. A dependency
// is read in the first of these forms in which it has no assembly. The tags count for that package alone.
var portableForms = []struct{ arch, tag string }{
	{tag: "noasm"}, {tag: "math_big_pure_go"},
	{arch: "mips64le"}, // as wide as the target and as little-endian, and few write assembly for it
	{tag: "safe"}, {tag: "appengine"},
}

// choosePortable changes the files of the dependencies that have a portable form, and returns the packages that only
// those files import. Portable says of each package that has had its turn whether it is in that form.
func (c Config) choosePortable(ctx context.Context, t target, listed []*packages.Package, portable map[string]bool) ([]*packages.Package, error) {
	known, chosen := map[string]*packages.Package{}, map[*packages.Package]fileSet{}
	var added []*packages.Package
	for next := listed; len(next) > 0; {
		missing := map[string]bool{}
		packages.Visit(next, nil, func(meta *packages.Package) {
			if known[meta.ID] != nil {
				return
			}
			known[meta.ID] = meta
			if was, tried := portable[meta.ID]; tried && !was {
				return
			}
			if files := portableFiles(meta, t, c.Tags); files.source != nil {
				chosen[meta] = files
				for _, path := range newImports(meta, files.source) {
					missing[path] = true
				}
			}
		})
		maps.DeleteFunc(missing, func(path string, _ bool) bool { return known[path] != nil })
		var err error
		if next, err = c.list(ctx, query{t, slices.Sorted(maps.Keys(missing)), packages.NeedImports | packages.NeedDeps, false}); err != nil {
			return nil, err
		}
		next = slices.DeleteFunc(next, func(meta *packages.Package) bool { return len(meta.Errors) > 0 })
		added = append(added, next...)
	}
	for meta, files := range chosen {
		if paths := newImports(meta, files.source); !slices.ContainsFunc(paths, func(path string) bool { return known[path] == nil }) {
			meta.GoFiles, meta.OtherFiles, portable[meta.ID] = files.source, files.assembly, true
			for _, path := range paths {
				meta.Imports[path] = known[path]
			}
		}
	}
	return added, nil
}

// rejectPortable notes the portable forms that do not compile beside the other packages, and reports whether there are any.
func (w *world) rejectPortable(portable map[string]bool) (rejected bool) {
	for _, p := range w.order {
		if portable[p.meta.ID] && (p.broken || p.problems != nil) {
			portable[p.meta.ID], rejected = false, true
		}
	}
	return rejected
}

// A fileSet is a package's files in one form. Its assembly only jumps to its Go.
type fileSet struct{ source, assembly []string }

func isAssembly(name string) bool { return filepath.Ext(name) == ".s" }

// portableFiles returns the files of a dependency's portable form, and none if it needs none or has none.
func portableFiles(meta *packages.Package, t target, tags []string) fileSet {
	// What a package cpu reports is the host's to say.
	if m := meta.Module; m != nil && m.Main || opaque(meta.PkgPath) != "" || path.Base(meta.PkgPath) == "cpu" ||
		!slices.ContainsFunc(meta.OtherFiles, isAssembly) {
		return fileSet{}
	}
	if _, only := jumps(slices.DeleteFunc(slices.Clone(meta.OtherFiles), func(name string) bool { return !isAssembly(name) })); only {
		return fileSet{}
	}
	all := slices.Concat(meta.GoFiles, meta.OtherFiles, meta.IgnoredFiles)
	slices.Sort(all)
	for _, form := range portableForms {
		t, tags := t, slices.Concat(tags, []string{form.tag})
		if form.arch != "" {
			t.arch = form.arch
		}
		builds := func(name string) bool {
			content, err := os.ReadFile(name)
			return err != nil || t.builds(filepath.Base(name), content, tags) // parsing reports the error
		}
		assembly := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !isAssembly(name) || !builds(name) })
		if _, only := jumps(assembly); only {
			files := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !isSource(name) || !builds(name) })
			// Another processor's files may rely on that processor's form of another package.
			foreign := func(path string) bool { return path == "C" || form.arch != "" && strings.Contains(path, ".") }
			if declaresAll(files, meta.GoFiles) && !slices.ContainsFunc(newImports(meta, files), foreign) {
				return fileSet{files, assembly}
			}
		}
	}
	return fileSet{}
}

func isSource(name string) bool {
	test, _ := filepath.Match("*_test.go", filepath.Base(name))
	return filepath.Ext(name) == ".go" && !test
}

// declaresAll reports whether files have every exported name that the usual ones have. A package that exists only for
// one processor has no portable form.
func declaresAll(files, usual []string) bool {
	exported := func(these, others []string) map[string]bool {
		names := map[string]bool{}
		for _, name := range these {
			if slices.Contains(others, name) {
				continue
			}
			if syntax, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution); syntax != nil {
				for declared, node := range declarations(syntax) {
					if token.IsExported(declared) && !isMethod(node) {
						names[declared] = true
					}
				}
			}
		}
		return names
	}
	lost, gained := exported(usual, files), exported(files, usual)
	maps.DeleteFunc(lost, func(name string, _ bool) bool { return gained[name] })
	return len(files) > 0 && len(lost) == 0
}

func isMethod(node ast.Node) bool {
	fn, ok := node.(*ast.FuncDecl)
	return ok && fn.Recv != nil
}

// newImports returns what files import, and the package's usual ones do not.
func newImports(meta *packages.Package, files []string) (paths []string) {
	for _, name := range files {
		if slices.Contains(meta.GoFiles, name) {
			continue
		}
		if syntax, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly); syntax != nil {
			for _, spec := range syntax.Imports {
				if meta.Imports[importPath(spec)] == nil {
					paths = append(paths, importPath(spec))
				}
			}
		}
	}
	return paths
}
