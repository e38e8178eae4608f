package directive

import (
	"fmt"
	"go/ast"
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Func is a function under one directive.
type Func struct {
	Directive
	Pos  token.Pos // of the directive
	Decl *ast.FuncDecl
}

// A Problem is a directive that cannot be followed.
type Problem struct {
	Pos     token.Pos
	Message string
}

// Find returns the functions of a file whose directives are right as far as syntax can tell, and a problem for
// each other directive.
func Find(file *ast.File) (funcs []*Func, problems []Problem) {
	owner := map[*ast.CommentGroup]*ast.FuncDecl{}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc != nil {
			owner[fn.Doc] = fn
		}
	}
	for _, group := range file.Comments {
		for _, c := range group.List {
			d, err := Parse(c.Text)
			switch {
			case err != nil:
				for line := range strings.SplitSeq(err.Error(), "\n") {
					problems = append(problems, Problem{c.Pos(), line})
				}
			case d == nil:
			case owner[group] == nil:
				problems = append(problems, Problem{c.Pos(), prefix + string(d.Kind) +
					" marks nothing here; put it directly above a top-level func, with no blank line between"})
			default:
				f := &Func{*d, c.Pos(), owner[group]}
				if why := f.checkShape(); why != "" {
					problems = append(problems, f.Problem(why))
				} else {
					funcs = append(funcs, f)
				}
			}
		}
	}
	return funcs, problems
}

// Problem returns a problem at the function's name.
func (f *Func) Problem(why string) Problem {
	return Problem{f.Decl.Name.Pos(), fmt.Sprintf("%s %s: %s", f.Kind, f.FullName(), why)}
}

// FullName is the function's name, after its receiver's type if it has one.
func (f *Func) FullName() string {
	if name := Receiver(f.Decl); name != "" {
		return name + "." + f.Decl.Name.Name
	}
	return f.Decl.Name.Name
}

// Launcher is the name of the function or method that launches f.
func (f *Func) Launcher() string {
	if f.Name != "" {
		return f.Name
	}
	name := f.Decl.Name.Name
	if token.IsExported(name) {
		return "Launch" + name
	}
	first, size := utf8.DecodeRuneInString(name)
	return "launch" + string(unicode.ToUpper(first)) + name[size:]
}

// Receiver returns the name of a method's receiver type, or "" for a function.
func Receiver(decl *ast.FuncDecl) string {
	name, _ := receiver(decl)
	return name
}

func receiver(decl *ast.FuncDecl) (name string, typeParams []*ast.Ident) {
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		return "", nil
	}
	for n := range ast.Preorder(decl.Recv.List[0].Type) {
		if id, ok := n.(*ast.Ident); ok && name == "" {
			name = id.Name
		} else if ok {
			typeParams = append(typeParams, id)
		}
	}
	return name, typeParams
}

// TypeParams returns the function's type parameters, or its receiver's.
func (f *Func) TypeParams() []*ast.Ident {
	_, names := receiver(f.Decl)
	if list := f.Decl.Type.TypeParams; list != nil {
		for _, field := range list.List {
			names = append(names, field.Names...)
		}
	}
	return names
}

// A Param is one parameter or result. Name is "" if it has none.
type Param struct {
	Name string
	Type ast.Expr
}

// Flatten gives each name in a list, which may be nil, its own entry.
func Flatten(list *ast.FieldList) []Param {
	if list == nil {
		return nil
	}
	var params []Param
	for _, field := range list.List {
		if len(field.Names) == 0 {
			params = append(params, Param{"", field.Type})
		}
		for _, name := range field.Names {
			params = append(params, Param{name.Name, field.Type})
		}
	}
	return params
}
