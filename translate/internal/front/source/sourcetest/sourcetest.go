// Package sourcetest makes a kernel from a few lines of Go, without the go command.
package sourcetest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/front/source"
)

// The translator knows package kernel's functions by their signatures, so these few declarations stand in for it.
const (
	kernelPath = "github.com/gokernel/gokernel/kernel"
	kernelText = `package kernel; import "` + itemPath + `"; type Item item.State; func (it Item) X() int { return 0 }`
	itemPath   = "github.com/gokernel/gokernel/internal/item"
	itemText   = "package item; type State struct{ x, y int }"
)

type importer struct{ only *types.Package }

func (i importer) Import(string) (*types.Package, error) { return i.only, nil }

// Kernel returns the function k of those declarations, which may use kernel.Item and its method X.
func Kernel(t testing.TB, declarations string) (*source.Program, *source.Spec) {
	t.Helper()
	prog := ssa.NewProgram(token.NewFileSet(), ssa.InstantiateGenerics)
	create := func(path, text string, imports importer) *ssa.Package {
		file, err := parser.ParseFile(prog.Fset, "k.go", text, 0)
		if err != nil {
			t.Fatal(err)
		}
		info := &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
			Instances: map[*ast.Ident]types.Instance{}, Scopes: map[ast.Node]*types.Scope{}, FileVersions: map[*ast.File]string{},
		}
		pkg, err := (&types.Config{Importer: imports}).Check(path, prog.Fset, []*ast.File{file}, info)
		if err != nil {
			t.Fatal(err)
		}
		return prog.CreatePackage(pkg, []*ast.File{file}, info, true)
	}
	kernel := create(kernelPath, kernelText, importer{create(itemPath, itemText, importer{}).Pkg})
	pkg := create("example.com/p", `package p; import "`+kernelPath+`"; `+declarations, importer{kernel.Pkg})
	fn := pkg.Func("k")
	return &source.Program{
			SSA: prog, Module: func(p *types.Package) string { return p.Path() }, Opaque: func(*types.Func) string { return "" },
			Version: func(*types.Package) string { return "" }, Users: func(*types.Var) ([]*types.Package, bool) { return nil, false },
			Linkable: func(*types.Var) []string { return nil }, Registrants: func(*types.Func, *types.Package) []*types.Package { return nil },
		},
		&source.Spec{Func: fn, Name: "k", Pos: fn.Pos(), Symbol: "k", Package: pkg.Pkg, Dir: ".", Offer: &source.Offer{Own: pkg, Uses: new(source.Uses)}}
}
