package load

import (
	"bytes"
	"cmp"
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

	"golang.org/x/mod/modfile"
)

// Only one tree of packages can import an internal one. So its exported variables can be shown not to change, as
// unexported ones can, if every package of that tree which mentions them is loaded.

// version returns the module and version that p is part of, which nobody edits, or else "". A kernel is known to be stale
// by the declarations that it uses, so only of such a package may it depend on more than those.
func (p *Package) version() string {
	if p == nil || p.meta.Module == nil {
		return ""
	}
	if m := cmp.Or(p.meta.Module.Replace, p.meta.Module); m.Version != "" {
		return m.Path + "@" + m.Version
	}
	return ""
}

// tree returns the folder of the packages that may import p, if p is internal to a published module. Otherwise it is "".
func (p *Package) tree() string {
	path := p.meta.PkgPath
	end := strings.LastIndex(path+"/", "/internal/")
	if p.version() == "" || end < len(p.meta.Module.Path) {
		return ""
	}
	return strings.TrimSuffix(p.meta.Dir, filepath.FromSlash(path[end:]))
}

// importers returns the loaded packages that import p.
func (p *Package) importers() []*Package {
	return slices.DeleteFunc(slices.Clone(p.world.order), func(q *Package) bool { return q.imports[p.meta.PkgPath] != p })
}

// sharesTree reports whether the build has another module within p's tree, whose files lie elsewhere.
func (p *Package) sharesTree() bool {
	root := p.meta.PkgPath[:strings.LastIndex(p.meta.PkgPath+"/", "/internal/")] + "/"
	mains := map[string]bool{}
	for _, q := range p.world.order {
		if m := q.meta.Module; m != nil && m.Main {
			mains[m.GoMod] = true
		}
	}
	for name := range mains {
		content, _ := os.ReadFile(name) // the go command has just read it
		file, err := modfile.ParseLax(name, content, nil)
		if err != nil || slices.ContainsFunc(file.Require, func(r *modfile.Require) bool { return strings.HasPrefix(r.Mod.Path, root) }) {
			return true
		}
	}
	return false
}

// findMentions returns the names in each file of p's tree that imports p, in any build. It is nil if p has no tree, or
// some of that cannot be read.
func (p *Package) findMentions() map[string]map[string]bool {
	if p.tree() == "" || p.sharesTree() {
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
			mentions[name] = namesIn(syntax)
		}
		return nil
	}) != nil {
		return nil
	}
	return mentions
}

func namesIn(syntax *ast.File) map[string]bool {
	names := map[string]bool{}
	for n := range ast.Preorder(syntax) {
		if id, ok := n.(*ast.Ident); ok {
			names[id.Name] = true
		}
	}
	return names
}

// users implements [source.Program.Users].
func (w *world) users(v *types.Var) (users []*types.Package, all bool) {
	p := w.byTypes[v.Pkg()]
	if p == nil || p.mentions() == nil {
		return nil, false
	}
	unseen := maps.Clone(p.mentions())
	for _, q := range p.importers() {
		for _, name := range q.meta.GoFiles {
			delete(unseen, name)
		}
		if !slices.ContainsFunc(q.files, func(f *file) bool { return namesIn(f.Syntax)[v.Name()] }) {
			continue
		}
		if !q.reached || q.broken || q.hides || q.version() == "" {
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
