package load

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/fingerprint"
	"github.com/gokernel/gokernel/translate/internal/front/directive"
	"github.com/gokernel/gokernel/translate/internal/front/source"
)

// Sources returns the fingerprints of all that an edit could make one pass of a kernel stale through. Assumed are
// the variables that a launch checks by itself.
//
// A module from the cache has them too: a replacement may take its place, and the files are then the same in any tree.
func (u *Unit) Sources(k *Kernel, pass int, reached source.Reached, assumed []*types.Var) format.Sources {
	t := newTrace(u, reached)
	t.kernel(k, pass)
	var sources format.Sources
	others := slices.SortedFunc(maps.Keys(t.packages), func(a, b *Package) int { return strings.Compare(a.meta.PkgPath, b.meta.PkgPath) })
	others = slices.DeleteFunc(others, func(p *Package) bool { return p == u.Package })
	if !t.tracks(u.Package) {
		return sources
	}
	for _, p := range slices.Concat([]*Package{u.Package}, others) {
		path := strings.TrimSuffix(p.meta.PkgPath, "_test")
		if !strings.HasSuffix(p.Types.Name(), "_test") {
			path = p.meta.PkgPath
		}
		record := format.Package{
			Name: p.Types.Name(), Module: p.meta.Module.Path, Dir: strings.TrimPrefix(strings.TrimPrefix(path, p.meta.Module.Path), "/"),
			Tests: slices.ContainsFunc(p.files, func(f *file) bool { return strings.HasSuffix(f.name, "_test.go") }),
		}
		if p.onDisk == nil {
			p.onDisk = fingerprint.ReadFolder(p.meta.Dir, record.Name, record.Tests, time.Time{})
		}
		// The runtime does not know which files were built, so a name that another build declares cannot be watched.
		absent := slices.DeleteFunc(slices.Sorted(maps.Keys(t.packages[p].absent)), func(name string) bool { return p.onDisk.Decls[name] != nil })
		record.Absent = strings.Join(absent, " ")
		for obj, d := range t.packages[p].decls {
			v, _ := obj.(*types.Var)
			record.Decls = append(record.Decls, d.record(p, v != nil && d.name != "_" && !d.head && !slices.Contains(assumed, v)))
		}
		slices.SortFunc(record.Decls, func(a, b format.Decl) int {
			return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.File, b.File), cmp.Compare(a.Sum, b.Sum))
		})
		sources.Packages = append(sources.Packages, record)
	}
	return sources
}

func (d *traced) record(p *Package, fixed bool) format.Decl {
	if d.file.split == nil {
		d.file.split = fingerprint.Parse(d.file.name, string(d.file.content))
	}
	decls := slices.DeleteFunc(slices.Clone(d.file.split.Decls), func(other fingerprint.Decl) bool { return other.Name != d.name })
	r := format.Decl{Name: d.name, File: d.file.name, Head: d.head, Fixed: fixed}
	r.Sum = decls[d.nth].Sum(d.head)
	if fixed {
		r.Writes = p.onDisk.Writes(d.name)
	}
	for _, path := range slices.Sorted(maps.Keys(d.imports)) {
		r.Imports = append(r.Imports, format.Import{Name: d.imports[path], Path: path})
	}
	return r
}

// find returns the top-level declaration of an object, and the name that package fingerprint gives it.
func (p *Package) find(obj types.Object) (f *file, node ast.Node, name string) {
	if f = p.fileAt(obj.Pos()); f == nil || f.content == nil || obj.Name() == "_" {
		return nil, nil, ""
	}
	for _, node := range declarations(f.Syntax) {
		if fn, ok := node.(*ast.FuncDecl); ok && fn.Name.Pos() == obj.Pos() {
			return f, fn, strings.TrimPrefix(directive.Receiver(fn)+"."+obj.Name(), ".")
		}
		spec, _ := node.(ast.Spec)
		if slices.ContainsFunc(specNames(spec), func(id *ast.Ident) bool { return id.Pos() == obj.Pos() }) {
			return f, node, obj.Name()
		}
	}
	return nil, nil, ""
}
