// Package launcher writes the Go half of a generated pair: the typed launchers, the loops that serve the Go device,
// and assertions that stop the build once the types have changed.
package launcher

import (
	"fmt"
	"go/ast"
	goformat "go/format"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/front/directive"
	"github.com/gokernel/gokernel/translate/internal/front/draft"
	"github.com/gokernel/gokernel/translate/internal/front/pair"
)

// A Place is where a generated file goes.
type Place struct {
	Package *types.Package
	Info    *types.Info     // covers the drafts
	Pair    string          // the file's name, without extension
	Build   string          // its //go:build condition, if it has one
	Names   map[string]bool // that the package declares in any build

	// Portable reports whether every build declares an object alike.
	Portable func(types.Object) bool

	// Standard reports whether a package is the standard library's.
	Standard func(*types.Package) bool

	// Imports reports whether the package depends on another already.
	Imports func(*types.Package) bool
}

// A File is a generated file in the making.
type File struct {
	Place
	scope      draft.Scope
	imports    map[string]string // local names by path
	renames    map[string]bool   // the imports that must state their name
	handle     string            // the variable that holds the .cl file
	generation string            // the constant that ties the pair together
	public     strings.Builder
	private    strings.Builder
	layouts    typeutil.Map      // the structs that have assertions
	twins      typeutil.Map      // the names of the types that stand for other modules'
	links      map[string]string // the symbols of the linked variables, by their names here
}

// New starts a file.
func New(place Place) *File {
	f := &File{Place: place, scope: maps.Clone(place.Names), imports: map[string]string{}, renames: map[string]bool{}, links: map[string]string{}}
	for _, name := range slices.Concat(place.Package.Scope().Names(), types.Universe.Names()) {
		f.scope[name] = true
	}
	stem := "_" + strings.NewReplacer("-", "_0", ".", "_1").Replace(place.Pair)
	source := f.scope.Take(stem + "_cl")
	f.handle, f.generation = f.scope.Take(stem), f.scope.Take(stem+"_generation")
	fmt.Fprintf(&f.private, "//go:embed %s.cl\nvar %s string\n\nvar %s = %s.NewFile(%[2]s)\n\n", place.Pair, source, f.handle, f.gen1())
	return f
}

// Source returns the file, formatted, as the half of that generation's pair.
func (f *File) Source(generation string) ([]byte, error) {
	var text strings.Builder
	text.WriteString(pair.Header + "\n\n")
	if f.Build != "" {
		fmt.Fprintf(&text, "//go:build %s\n\n", f.Build)
	}
	standard, others := `_ "embed"`+"\n", ""
	for _, imported := range slices.Sorted(maps.Keys(f.imports)) {
		line := fmt.Sprintf("%q\n", imported)
		if f.renames[imported] {
			line = f.imports[imported] + " " + line
		}
		if first, _, _ := strings.Cut(imported, "/"); strings.Contains(first, ".") {
			others += line
		} else {
			standard += line
		}
	}
	fmt.Fprintf(&text, "package %s\n\nimport (\n%s\n%s)\n\n%s%s", f.Package.Name(), standard, others, &f.public, &f.private)
	text.WriteString(f.wantedLinks())
	fmt.Fprintf(&text, "// A launch fails unless %s.cl is of the same generation.\nconst %s = %q\n", f.Pair, f.generation, format.Generation(generation))
	return goformat.Source([]byte(text.String()))
}

// use imports a package, and returns its name in this file.
func (f *File) use(importPath, name string) string {
	if f.imports[importPath] == "" {
		f.imports[importPath] = f.scope.Take(name)
		f.renames[importPath] = f.imports[importPath] != name || name != path.Base(importPath)
	}
	return f.imports[importPath]
}

func (f *File) gen1() string    { return f.use(draft.RuntimePath+"/gen1", "gen1") }
func (f *File) runtime() string { return f.use(draft.RuntimePath, "runtime") }
func (f *File) unsafe() string  { return f.use("unsafe", "unsafe") }

// qualified names a package-level object.
func (f *File) qualified(obj types.Object) string {
	if obj.Pkg() == f.Package {
		return obj.Name()
	}
	return f.use(obj.Pkg().Path(), obj.Pkg().Name()) + "." + obj.Name()
}

// spell copies an expression from a draft, with this file's names for packages, and with argument in place of the
// type parameter unless it is "". Copying keeps what printing a type would lose, such as a length that is a constant.
func (f *File) spell(d *draft.Draft, e ast.Expr, argument string) string {
	return d.Copy(e, func(e ast.Expr) (string, bool) {
		id, ok := e.(*ast.Ident)
		if !ok {
			id = e.(*ast.SelectorExpr).Sel
		}
		obj := f.Info.ObjectOf(id)
		if obj == nil || obj.Pkg() == nil {
			return "", false
		}
		if name, ok := obj.(*types.TypeName); ok {
			if _, generic := name.Type().(*types.TypeParam); generic {
				return argument, argument != ""
			}
		}
		if obj.Parent() != obj.Pkg().Scope() {
			return "", false
		}
		return f.qualified(obj), true
	})
}

// A field is a parameter as text.
type field struct {
	name     string
	typ      string // a slice, if variadic
	variadic bool
}

type fields []field

func (f *File) fields(d *draft.Draft, params []directive.Param, argument string) fields {
	var list fields
	for _, p := range params {
		typ, variadic := strings.CutPrefix(f.spell(d, p.Type, argument), "...")
		if variadic {
			typ = "[]" + typ
		}
		list = append(list, field{p.Name, typ, variadic})
	}
	return list
}

// renamed returns the fields under names that hide nothing in a scope, and adds those to it.
func (list fields) renamed(scope draft.Scope) fields {
	list = slices.Clone(list)
	for i := range list {
		list[i].name = scope.Take(list[i].name)
	}
	return list
}

func (list fields) each(text func(field) string) []string {
	var texts []string
	for _, p := range list {
		texts = append(texts, text(p))
	}
	return texts
}

func (p field) nameOf() string   { return p.name }
func (p field) declared() string { return p.name + " " + p.typ }

// parameter is the field's type in the user's own signature.
func (p field) parameter() string {
	if p.variadic {
		return "..." + strings.TrimPrefix(p.typ, "[]")
	}
	return p.typ
}

// argument passes the field on to the user's function.
func (p field) argument() string {
	if p.variadic {
		return p.name + "..."
	}
	return p.name
}

func commas(lists ...[]string) string { return strings.Join(slices.Concat(lists...), ", ") }
