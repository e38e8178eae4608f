package draft

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"strings"
)

// A Source is a parsed file and its text.
type Source struct {
	Syntax *ast.File
	Text   []byte
}

// Copy returns a node's text. Where replace gives other text for a name, qualified or not, that stands instead.
// The names that a type declares, such as its fields', are left alone.
func (s Source) Copy(node ast.Node, replace func(ast.Expr) (string, bool)) string {
	var out strings.Builder
	from := node.Pos()
	copyTo := func(to token.Pos) { out.Write(s.Text[from-s.Syntax.FileStart : to-s.Syntax.FileStart]) }
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Field:
			ast.Inspect(n.Type, visit)
			return false
		case *ast.Ident, *ast.SelectorExpr:
			if text, ok := replace(n.(ast.Expr)); ok {
				copyTo(n.Pos())
				out.WriteString(text)
				from = n.End()
			} else if selector, ok := n.(*ast.SelectorExpr); ok {
				ast.Inspect(selector.X, visit)
			}
			return false
		}
		return true
	}
	ast.Inspect(node, visit)
	copyTo(node.End())
	return out.String()
}

// A Scope is the names that are taken.
type Scope map[string]bool

// Mentioned returns the identifiers in some Go text, except those after a dot.
func Mentioned(text string) Scope {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	names, last := Scope{}, token.ILLEGAL
	for last != token.EOF {
		_, tok, literal := s.Scan()
		if tok == token.IDENT && last != token.PERIOD {
			names[literal] = true
		}
		last = tok
	}
	return names
}

// Take claims a name, with as many underscores after it as it needs to be free.
func (s Scope) Take(name string) string {
	for s[name] {
		name += "_"
	}
	s[name] = true
	return name
}
