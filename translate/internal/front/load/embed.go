package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
)

// maxEmbedded is the size of the largest table that a kernel can hold.
const maxEmbedded = 16 << 20

// embeds returns a file's variables that have //go:embed lines, with the text of their patterns.
func (f *file) embeds() map[*ast.ValueSpec]string {
	patterns := map[*ast.ValueSpec]string{}
	for _, group := range f.Syntax.Comments {
		for _, c := range group.List {
			text, embeds := strings.CutPrefix(c.Text, "//go:embed")
			if !embeds {
				continue
			}
			for _, node := range declarations(f.Syntax) {
				if spec, ok := node.(*ast.ValueSpec); ok && spec.Pos() > c.Pos() {
					patterns[spec] += text
					break
				}
			}
		}
	}
	return patterns
}

// fillEmbedded gives each embedded string or slice of a published package its file as a value, and returns those values.
//
//	//go:embed table.bin    =>    var table = []byte("…")
//	var table []byte
func (p *Package) fillEmbedded() (values []ast.Expr) {
	if !p.reached || p.version() == "" {
		return nil
	}
	for _, f := range p.files {
		for spec, pattern := range f.embeds() {
			if spec.Values != nil || len(spec.Names) != 1 || !p.holdsOneFile(spec.Type) {
				continue
			}
			if content, ok := embedded(os.DirFS(p.meta.Dir), strings.TrimSpace(pattern)); ok {
				text := &ast.BasicLit{ValuePos: spec.Type.Pos(), Kind: token.STRING, Value: strconv.Quote(string(content))}
				value := &ast.CallExpr{Fun: spec.Type, Lparen: spec.Type.Pos(), Args: []ast.Expr{text}, Rparen: spec.Type.End() - 1}
				spec.Type, spec.Values, values = nil, []ast.Expr{value}, append(values, value)
			}
		}
	}
	return values
}

// holdsOneFile reports whether the type of an embedded variable is sure not to be embed.FS, under any name.
func (p *Package) holdsOneFile(t ast.Expr) bool {
	name, named := t.(*ast.Ident)
	if _, slice := t.(*ast.ArrayType); !named {
		return slice
	}
	return name.Name == "string" || slices.ContainsFunc(p.declarationsOf(name.Name), func(d declaration) bool {
		spec, ok := d.node.(*ast.TypeSpec)
		return ok && !spec.Assign.IsValid()
	})
}

// embedded returns the one file that a pattern names, unless it is too large for a kernel.
func embedded(folder fs.FS, pattern string) (content []byte, ok bool) {
	if unquoted, err := strconv.Unquote(pattern); err == nil {
		pattern = unquoted
	}
	names, err := fs.Glob(folder, pattern)
	if err != nil || len(names) != 1 {
		return nil, false
	}
	if info, err := fs.Stat(folder, names[0]); err != nil || info.Size() > maxEmbedded {
		return nil, false
	}
	content, err = fs.ReadFile(folder, names[0])
	return content, err == nil
}

// initFirst moves those values to the start of the package's initialiser, since the linker has them in place before it.
func (p *Package) initFirst(values []ast.Expr) {
	others := func(i *types.Initializer) bool { return !slices.Contains(values, i.Rhs) }
	first := slices.DeleteFunc(slices.Clone(p.Info.InitOrder), others)
	p.Info.InitOrder = append(first, slices.DeleteFunc(p.Info.InitOrder, func(i *types.Initializer) bool { return !others(i) })...)
}
