package load

import (
	"context"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/internal/collective/algo"
	"github.com/gokernel/gokernel/mapping"
	"github.com/gokernel/gokernel/translate/internal/front/draft"
	"github.com/gokernel/gokernel/translate/internal/front/source"
)

// A world is all the packages of one target.
type world struct {
	target    target
	tags      []string // the user's
	goVersion string
	fset      *token.FileSet
	byID      map[string]*Package
	byTypes   map[*types.Package]*Package
	order     []*Package // imports first
	cgo       bool       // some package outside the standard library uses it
	program   *source.Program
	uses      source.Uses
}

// loadWorld loads units that share a target, and gives each its package.
func (c Config) loadWorld(ctx context.Context, goVersion string, units []*Unit, portable map[string]bool) error {
	w := &world{target: units[0].target, tags: c.Tags, goVersion: goVersion, fset: token.NewFileSet(), byID: map[string]*Package{}}
	standIns := w.embed(mapping.StandInPath, mapping.StandIns())
	w.embed(draft.AlgoPath, map[string][]byte{"algo.go": []byte(algo.Source), "sort.go": []byte(algo.SortSource)})

	// Two queries, since asking for tests would also load those of our own packages.
	const mode = packages.NeedImports | packages.NeedDeps | packages.NeedForTest
	plain := query{w.target, append(w.embeddedImports(), draft.RuntimePath), mode, false}
	tests := query{w.target, nil, mode, true}
	for _, u := range units {
		plain.patterns = append(plain.patterns, u.with...)
		if u.test {
			tests.patterns = append(tests.patterns, u.folder.pattern())
		} else {
			plain.patterns = append(plain.patterns, u.folder.pattern())
		}
	}
	listed, err := c.list(ctx, plain, tests)
	if err != nil {
		return err
	}
	added, err := c.choosePortable(ctx, w.target, listed, portable)
	if err != nil {
		return err
	}
	packages.Visit(slices.Concat(listed, added), nil, func(meta *packages.Package) {
		if w.byID[meta.ID] == nil && (meta.Name != "main" || !strings.HasSuffix(meta.ID, ".test")) {
			w.byID[meta.ID] = &Package{world: w, meta: meta, opaque: opaque(meta.PkgPath)}
		}
	})
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range w.byID {
		group.Go(func() error { p.parse(); return ctx.Err() })
	}
	if err := group.Wait(); err != nil {
		return err
	}

	w.link(standIns)
	reached := reach{}
	reached.whole(standIns)
	for _, u := range units {
		if u.Package = w.owner(u, listed); u.Package != nil {
			w.link(u.Package)
		}
	}
	for _, u := range units {
		if u.Package != nil {
			reached.unit(u)
			reached.offered(u)
			reached.hashes(u)
		}
	}
	for _, row := range mapping.Rows() {
		if dot := strings.LastIndex(row.Go, "."); dot > 0 && w.byID[row.Go[:dot]] != nil {
			reached.name(w.link(w.byID[row.Go[:dot]]), row.Go[dot+1:])
		}
	}
	var checking sync.WaitGroup
	for _, p := range w.order {
		checking.Go(p.check)
	}
	checking.Wait()
	if w.rejectPortable(portable) {
		return c.loadWorld(ctx, goVersion, units, portable)
	}
	w.createSSA()
	return nil
}

// embed adds a package whose source the tool carries, since a vendor folder need not hold it.
func (w *world) embed(path string, sources map[string][]byte) *Package {
	w.byID[path] = &Package{world: w, meta: &packages.Package{ID: path, PkgPath: path}, embedded: sources}
	return w.byID[path]
}

func (w *world) embeddedImports() []string {
	paths := map[string]bool{draft.KernelPath: true}
	for _, p := range w.byID {
		for name, content := range p.embedded {
			syntax, _ := parser.ParseFile(token.NewFileSet(), name, content, parser.ImportsOnly) // parse reports errors
			for _, spec := range syntax.Imports {
				paths[importPath(spec)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

// owner finds the package that holds a unit's files, or reports why the go command put them in none.
func (w *world) owner(u *Unit, listed []*packages.Package) *Package {
	why := "the go command leaves this file out of its package"
	for _, meta := range listed {
		if meta.ID != u.folder.Path && meta.ForTest != u.folder.Path {
			continue
		}
		holds := func(name string) bool {
			return slices.ContainsFunc(meta.GoFiles, func(path string) bool { return filepath.Base(path) == name })
		}
		if !slices.ContainsFunc(u.files, func(name string) bool { return !holds(name) }) {
			return w.byID[meta.ID]
		}
		if len(meta.Errors) > 0 {
			why = listError(meta)
		}
	}
	u.folder.Report(u.files[0], why)
	return nil
}

// link resolves the imports of a package and of all below it. It leaves out an import that would close a cycle.
func (w *world) link(p *Package) *Package {
	if p.imports != nil {
		return p
	}
	p.imports, p.mentions = map[string]*Package{}, sync.OnceValue(p.findMentions)
	p.otherForms = sync.OnceValue(p.findOtherForms)
	for _, f := range p.files {
		f.imports = map[string][]*Package{}
		w.cgo = w.cgo || !p.standard() && importsC(f.Syntax)
		for _, spec := range f.Syntax.Imports {
			imported := w.resolve(p, importPath(spec), f.draft != nil)
			if imported == nil || w.link(imported).checked == nil {
				continue
			}
			p.imports[importPath(spec)] = imported
			if spec.Name != nil {
				f.imports[spec.Name.Name] = append(f.imports[spec.Name.Name], imported)
			} else if len(imported.files) > 0 {
				f.imports[imported.files[0].Syntax.Name.Name] = []*Package{imported}
			}
		}
	}
	p.checked = make(chan struct{})
	w.order = append(w.order, p)
	return p
}

func (w *world) resolve(from *Package, path string, drafted bool) *Package {
	if meta := from.meta.Imports[path]; meta != nil {
		return w.byID[meta.ID]
	}
	if !drafted && from.embedded == nil {
		return nil
	}
	if p := w.byID[path+" ["+from.meta.ForTest+".test]"]; p != nil {
		return p
	}
	return w.byID[path]
}

// createSSA creates every package, and leaves building to the compiler, which needs only a few.
func (w *world) createSSA() {
	program := ssa.NewProgram(w.fset, ssa.InstantiateGenerics)
	w.byTypes = map[*types.Package]*Package{}
	for _, p := range w.order {
		w.byTypes[p.Types] = p
		for _, imported := range p.Types.Imports() {
			if program.Package(imported) == nil { // the checker's stand-in for "C"
				program.CreatePackage(imported, nil, nil, false)
			}
		}
		importable := p.meta.ID == p.meta.PkgPath
		if p.reached && !p.broken {
			p.ssa = program.CreatePackage(p.Types, p.syntax(), p.Info, importable)
		} else {
			p.ssa = program.CreatePackage(p.Types, nil, nil, importable)
		}
	}
	w.program = &source.Program{
		SSA: program, Module: w.module, Opaque: w.opaque, LinkedTo: w.linkedTo, Users: w.users, Linkable: w.linkable, Features: w.features(),
		Registrants: w.registrants, Alike: w.alike,
	}
	w.program.Version = func(pkg *types.Package) string { return w.byTypes[pkg].version() }
}

func (w *world) module(pkg *types.Package) string {
	if p := w.byTypes[pkg]; p != nil && p.meta.Module != nil {
		return p.meta.Module.Path
	}
	return ""
}

func (w *world) opaque(fn *types.Func) string {
	switch p := w.byTypes[fn.Pkg()]; {
	case p == nil:
		return ""
	case p.opaque != "":
		return p.opaque
	case !p.reached:
		return notNeeded
	case w.linkedTo(fn) != "":
		return "is linked to " + w.linkedTo(fn)
	default:
		return p.dropped[fn.Origin()]
	}
}
