package load

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/gokernel/gokernel/translate/internal/diag"
	"github.com/gokernel/gokernel/translate/internal/front/directive"
	"github.com/gokernel/gokernel/translate/internal/front/pair"
)

// A Folder is a package that a pattern named, with its tests.
type Folder struct {
	Path     string // import path
	Dir      string
	Writable bool // it is the user's own, and not in the module cache or a vendor folder

	Units     []*Unit
	Generated map[string][]byte // what gokernel wrote here before, by file name
	LeftOut   map[string]string // pairs whose kernels this build excludes, and the file of each
	Names     map[string]bool   // declared at top level in any file, under any constraint
	Problems  []diag.Diagnostic
	Notes     []diag.Diagnostic

	main bool
}

// A Unit is the kernels that share a pair of generated files.
type Unit struct {
	Pair    string // the files' name, without extension
	Build   string // their //go:build condition
	Package *Package
	Kernels []*Kernel

	folder *Folder
	files  []string
	target target
	test   bool

	with      []string   // the import paths in with= options
	suppliers []*Package // whose code a launch may bring
}

// survey finds a package's units from its text alone, so that packages without directives are never loaded.
func survey(meta *packages.Package, tags []string) (*Folder, error) {
	if meta.Dir == "" || len(meta.GoFiles)+len(meta.IgnoredFiles) == 0 && len(meta.Errors) > 0 && !hasGoFiles(meta.Dir) {
		return nil, errors.New(listError(meta))
	}
	f := &Folder{
		Path: meta.PkgPath, Dir: meta.Dir,
		Generated: map[string][]byte{}, LeftOut: map[string]string{}, Names: map[string]bool{},
	}
	if m := meta.Module; m != nil {
		f.main = m.Main
		f.Writable = m.Main || m.Replace != nil && m.Replace.Version == "" && m.Dir != ""
	}
	entries, err := os.ReadDir(f.Dir)
	if err != nil {
		return nil, err
	}
	var names []string
	sources := map[string][]byte{}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || name[0] == '_' || name[0] == '.' || filepath.Ext(name) != ".go" && !pair.Named(name) {
			continue
		}
		content, err := os.ReadFile(filepath.Join(f.Dir, name))
		switch {
		case err != nil:
			return nil, err
		case pair.Generated(name, content):
			f.Generated[name] = content
		case filepath.Ext(name) == ".go":
			names, sources[name] = append(names, name), content
		}
	}
	if slices.ContainsFunc(names, func(name string) bool { return mentionsUs(sources[name]) }) {
		for _, name := range names {
			f.add(name, sources[name], tags)
		}
	}
	return f, nil
}

func hasGoFiles(dir string) bool {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has none
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" })
}

func listError(meta *packages.Package) string {
	if len(meta.Errors) == 0 {
		return "package " + meta.ID + " has no Go files"
	}
	return meta.Errors[0].Msg
}

// mentionsUs is false for nearly every file that holds no directive, nor a misspelt one.
func mentionsUs(content []byte) bool {
	content = bytes.ToLower(content)
	return slices.ContainsFunc([]string{"kern", "go:foreach", "go:reduce", "go:scan", "go:intrinsic", "go:replace"}, func(word string) bool {
		return bytes.Contains(content, []byte(word))
	})
}

// add puts a file in its unit, if it has directives.
func (f *Folder) add(name string, content []byte, tags []string) {
	file, err := parser.ParseFile(token.NewFileSet(), name, content, parser.ParseComments|parser.SkipObjectResolution)
	for name, decl := range declarations(file) {
		if fn, ok := decl.(*ast.FuncDecl); !ok || fn.Recv == nil {
			f.Names[name] = true
		}
	}
	funcs, problems := directive.Find(file)
	hidden := err != nil && bytes.Contains(content, []byte("//gokernel:")) // by a syntax error
	if len(funcs)+len(problems) == 0 && !hidden {
		return
	}
	u := &Unit{Pair: pair.Base, Build: buildLine(file), folder: f, test: strings.HasSuffix(name, "_test.go")}
	if u.test || u.Build != "" || namesPlatform(name) {
		first, _, _ := strings.Cut(strings.TrimSuffix(name, ".go"), "_")
		u.Pair = pair.For(name, first == "test" || namesPlatform("x_"+first+".go"))
	}
	var built bool
	u.target, built = targetFor(name, content, tags)
	if !built || u.test && !f.Writable { // an importer does not have the dependencies of a module's tests
		launches := slices.ContainsFunc(funcs, func(f *directive.Func) bool { return f.Kind.Launches() })
		if launches && u.Build != "ignore" && !f.outdated(u) {
			f.LeftOut[u.Pair] = name
		}
		return
	}
	i := slices.IndexFunc(f.Units, func(other *Unit) bool { return other.Pair == u.Pair })
	if i < 0 {
		i, f.Units = len(f.Units), append(f.Units, u)
	}
	f.Units[i].files = append(f.Units[i].files, name)
	for _, fn := range funcs {
		for _, w := range fn.With {
			if w.Path != "" {
				f.Units[i].with = append(f.Units[i].with, w.Path)
			}
		}
	}
}

// outdated reports whether u's pair was generated under other constraints, and so may be built without its kernels.
func (f *Folder) outdated(u *Unit) bool {
	old := f.Generated[u.Pair+".go"]
	if old == nil {
		return false
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", old, parser.ParseComments|parser.PackageClauseOnly)
	return err != nil || buildLine(file) != u.Build
}

// pattern names the folder to the go command. A path will not do for a module that is called "all" or "tool".
func (f *Folder) pattern() string {
	if f.main {
		return f.Dir
	}
	return f.Path
}
