package load

import (
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// escape takes the address of each variable that may be set out of the compiler's sight: by hidden code, or by
// the linker. The compiler would otherwise take it for a constant.
func (p *Package) escape(checker *types.Checker, hidden []ast.Node) {
	names := map[string]bool{}
	for _, node := range slices.Concat(hidden, p.linked()) {
		for n := range ast.Preorder(node) {
			if id, ok := n.(*ast.Ident); ok {
				if v, ok := p.Info.ObjectOf(id).(*types.Var); ok && v.Parent() == p.Types.Scope() && v.Name() != "_" {
					names["&"+v.Name()] = true
				}
			}
		}
	}
	if len(names) > 0 {
		text := "package " + p.Types.Name() + "\nfunc _gkEscape(...interface{})\n" +
			"func _gkHidden() { _gkEscape(" + strings.Join(slices.Sorted(maps.Keys(names)), ", ") + ") }\n"
		syntax, _ := parser.ParseFile(p.world.fset, "", text, parser.SkipObjectResolution) // it holds only identifiers
		_ = checker.Files([]*ast.File{syntax})
		f := new(file)
		f.Syntax = syntax
		p.files = append(p.files, f)
	}
	p.Info.InitOrder = slices.DeleteFunc(p.Info.InitOrder, func(i *types.Initializer) bool { return within(i.Rhs.Pos(), hidden...) })
}

// linked returns the variables that the linker may fill in. A linkname need not touch its variable, so every one counts
// that has no value and is in the same file.
func (p *Package) linked() (specs []ast.Node) {
	links := func(group *ast.CommentGroup) bool {
		return slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//go:linkname") })
	}
	for _, f := range p.files {
		embeds, all := f.embeds(), !p.standard() && slices.ContainsFunc(f.Syntax.Comments, links)
		for _, node := range declarations(f.Syntax) {
			if spec, ok := node.(*ast.ValueSpec); ok && spec.Values == nil && (all || embeds[spec] != "") {
				specs = append(specs, spec)
			}
		}
	}
	return specs
}
