package random

import (
	"errors"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

func TestKernelsAreValidGo(t *testing.T) {
	var pack []Kernel
	for seed := range uint64(300) {
		pack = append(pack, Language(4*seed), Grid(4*seed+1), Group(4*seed+2), Linked(4*seed+3), Dynamic(3000+seed), Forks(4000+seed), Idioms(5000+seed))
	}
	packs := [][]Kernel{pack}
	for seed := range uint64(300) {
		packs = append(packs, []Kernel{Scheduled(2000 + seed)})
	}
	source, _, _ := strings.Cut(Program(packs), "func main()") // main names the launcher
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "main.go", source+"func tick() {}", 0)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(source, "\n")
	config := types.Config{Importer: importer.ForCompiler(fset, "source", nil)}
	_, err = config.Check("main", fset, []*ast.File{file}, nil)
	if e, ok := errors.AsType[types.Error](err); ok {
		t.Log(lines[fset.Position(e.Pos).Line-1])
	}
	if err != nil {
		t.Fatal(err)
	}
}
