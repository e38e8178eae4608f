package load

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Only one tree of packages can import an internal one. So its exported variables can be shown not to change, as
// unexported ones can, if every package of that tree which mentions them is loaded.

// published reports whether p is part of a version of a module, which nobody edits. A kernel is known to be stale by the
// declarations that it uses, so only of such a package may it depend on more than those.
func (p *Package) published() bool {
	m := p.meta.Module
	return m != nil && !m.Main && (m.Replace == nil || m.Replace.Version != "")
}

func (w *world) published(pkg *types.Package) bool { return w.byTypes[pkg] != nil && w.byTypes[pkg].published() }

// tree returns the folder of the packages that may import p, if p is internal to a published module. Otherwise it is "".
func (p *Package) tree() string {
	path := p.meta.PkgPath
	end := strings.LastIndex(path+"/", "/internal/")
	if !p.published() || end < len(p.meta.Module.Path) {
		return ""
	}
	return strings.TrimSuffix(p.meta.Dir, filepath.FromSlash(path[end:]))
}

// importers returns the loaded packages that import p.
func (p *Package) importers() []*Package {
	return slices.DeleteFunc(slices.Clone(p.world.order), func(q *Package) bool { return q.imports[p.meta.PkgPath] != p })
}

// findMentions returns, by folder, the names in the files of p's tree that import p in any build. It is nil if p has no
// tree, or some of that cannot be read.
func (p *Package) findMentions() map[string]map[string]bool {
	if p.tree() == "" {
		return nil
	}
	mentions := map[string]map[string]bool{}
	if filepath.WalkDir(p.tree(), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !isSource(name) {
			return err
		}
		content, err := os.ReadFile(name)
		if err != nil || !bytes.Contains(content, []byte(p.meta.PkgPath)) {
			return err
		}
		// Neither a file that does not parse nor a command can be linked with a kernel.
		syntax, problem := parser.ParseFile(token.NewFileSet(), name, content, parser.SkipObjectResolution)
		if problem == nil && syntax.Name.Name != "main" &&
			slices.ContainsFunc(syntax.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == p.meta.PkgPath }) {
			mentions[filepath.Dir(name)] = addNames(mentions[filepath.Dir(name)], syntax)
		}
		return nil
	}) != nil {
		return nil
	}
	return mentions
}

func addNames(to map[string]bool, syntax *ast.File) map[string]bool {
	if to == nil {
		to = map[string]bool{}
	}
	for n := range ast.Preorder(syntax) {
		if id, ok := n.(*ast.Ident); ok {
			to[id.Name] = true
		}
	}
	return to
}

// users implements [source.Program.Users].
func (w *world) users(v *types.Var) (users []*types.Package, all bool) {
	p := w.byTypes[v.Pkg()]
	if p == nil || p.mentions() == nil {
		return nil, false
	}
	unseen := maps.Clone(p.mentions())
	for _, q := range p.importers() {
		delete(unseen, q.meta.Dir)
		if !slices.ContainsFunc(q.files, func(f *file) bool { return addNames(nil, f.Syntax)[v.Name()] }) {
			continue
		}
		if !q.reached || q.broken || q.hides || !q.published() {
			return nil, false
		}
		users = append(users, q.Types)
	}
	for _, names := range unseen {
		if names[v.Name()] {
			return nil, false
		}
	}
	return users, true
}
