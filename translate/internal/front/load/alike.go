package load

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/front/source"
)

// A kernel holds one form of its code, and a program may be built from another: for its own system, with assembly, or for
// a processor with features. The two may lay out a table differently, so they cannot share a variable.

// alike implements [source.Program.Alike].
func (w *world) alike(pkg *types.Package, reached source.Reached) bool {
	c := comparison{w, w.byTypes[pkg].closure(), map[types.Object]bool{}, map[*file]bool{}}
	for _, p := range w.order {
		if w.module(p.Types) == w.module(pkg) && !slices.Contains(c.packages, p) {
			c.packages = append(c.packages, p)
		}
	}
	for fn := range reached.Functions {
		if fn.Syntax() == nil || fn.Prog != w.program.SSA {
			continue
		}
		for _, p := range c.packages {
			if f := p.fileAt(fn.Syntax().Pos()); f != nil && !c.code(p, f, fn.Syntax()) {
				return false
			}
		}
	}
	for g := range reached.Constants {
		if !c.object(g.Object(), true) {
			return false
		}
	}
	return true
}

// A comparison looks for code of some packages that differs among the builds that can have an OpenCL device.
type comparison struct {
	*world
	packages []*Package
	seen     map[types.Object]bool
	varies   map[*file]bool
}

// code reports whether all those builds have a part of a file, and the same constants and types for it.
func (c comparison) code(p *Package, f *file, node ast.Node) bool {
	if p.meta.Module == nil || p.Info == nil {
		return true
	}
	if _, known := c.varies[f]; !known {
		c.varies[f] = slices.ContainsFunc(deviceTargets(), func(t target) bool { return !t.builds(f.name, f.content, c.tags) })
	}
	alike := !c.varies[f]
	ast.Inspect(node, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && !c.object(p.Info.Uses[id], false) {
			alike = false
		}
		test, ok := n.(*ast.BinaryExpr)
		return alike && (!ok || !p.testsOtherPlatform(test))
	})
	return alike
}

func isPlatform(obj types.Object) bool {
	return obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == "runtime" && (obj.Name() == "GOOS" || obj.Name() == "GOARCH")
}

// testsOtherPlatform reports whether e compares GOOS or GOARCH with a literal that none of those builds has.
func (p *Package) testsOtherPlatform(e *ast.BinaryExpr) bool {
	x, selects := e.X.(*ast.SelectorExpr)
	y, literal := e.Y.(*ast.BasicLit)
	return selects && literal && isPlatform(p.Info.Uses[x.Sel]) && (e.Op == token.EQL || e.Op == token.NEQ) &&
		!slices.ContainsFunc(deviceTargets(), func(t target) bool {
			return slices.Contains([]string{t.os, t.arch}, constant.StringVal(p.Info.Types[y].Value))
		})
}

// object is code for the declaration of a constant, a type or a variable. A function counts only if it is reached.
func (c comparison) object(obj types.Object, builtIn bool) bool {
	if isPlatform(obj) {
		return false
	}
	if obj == nil || !slices.Contains(c.packages, c.byTypes[obj.Pkg()]) || c.module(obj.Pkg()) == "" {
		return true
	}
	v, variable := obj.(*types.Var)
	if variable && (source.DescribesProcessor(v.Pkg()) || slices.Contains(c.program.Features, v)) {
		return false
	}
	p := c.byTypes[obj.Pkg()]
	f, node, _ := p.find(obj)
	if node == nil || isFunc(obj) || c.seen[obj] && !builtIn {
		return true
	}
	c.seen[obj] = true
	others := p.otherForms()
	if others.receivers[obj.Name()] || builtIn && others.initialises {
		return false
	}
	if spec, ok := node.(*ast.ValueSpec); ok && variable && !builtIn && spec.Type != nil {
		node = spec.Type
	}
	return c.code(p, f, spelling(f.Syntax, node))
}

// A forms is what the files that only some of those builds have can do without being named.
type forms struct {
	receivers   map[string]bool // the types that they give methods
	initialises bool            // one that the kernel lacks runs code at the start
}

func (p *Package) findOtherForms() forms {
	found := forms{receivers: map[string]bool{}}
	entries, err := os.ReadDir(p.meta.Dir)
	found.initialises = err != nil
	for _, e := range entries {
		name := filepath.Join(p.meta.Dir, e.Name())
		if !isSource(name) {
			continue
		}
		content, _ := os.ReadFile(name) // no build has one that cannot be read
		built := slices.DeleteFunc(deviceTargets(), func(t target) bool { return !t.builds(e.Name(), content, p.world.tags) })
		if len(built) == 0 || len(built) == len(deviceTargets()) {
			continue
		}
		syntax, _ := parser.ParseFile(token.NewFileSet(), name, content, parser.SkipObjectResolution) // nor one that does not parse
		for declared, node := range declarations(syntax) {
			found.receivers[declared] = found.receivers[declared] || isMethod(node)
			found.initialises = found.initialises || !slices.Contains(p.meta.GoFiles, name) && runsAtStart(declared, node)
		}
	}
	return found
}

func runsAtStart(name string, node ast.Node) bool {
	spec, ok := node.(*ast.ValueSpec)
	if !ok {
		return name == "init"
	}
	for n := range ast.Preorder(spec) {
		if _, calls := n.(*ast.CallExpr); calls {
			return true
		}
	}
	return false
}
