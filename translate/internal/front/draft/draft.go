// Package draft declares a directive's launcher from syntax alone, so that a package type-checks before its
// generated files exist, or after they have gone stale.
//
// A draft is a file of the user's package that exists only in memory. Beside the launcher it holds one function for
// each kernel to compile, in which the type checker does the work of instantiation.
package draft

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/front/directive"
)

// The packages that drafts import.
const (
	RuntimePath = directive.Module + "/runtime"
	KernelPath  = directive.Module + "/kernel"
	AlgoPath    = directive.Module + "/internal/collective/algo"
)

// A Draft is the declarations for one directive.
type Draft struct {
	*directive.Func
	Source

	Signature *ast.FuncDecl // of the launcher; its own first parameters are not among Params
	Params    []directive.Param
	Passes    []Pass // for each of Types in turn
}

// A Pass is one kernel to compile. A scan takes two, a sort one or two, and every other directive one.
type Pass struct {
	Kind directive.Kind
	Type int // index in Types

	// Decl takes the Item, then the receiver if there is one, then the parameters. Its body calls the user's function.
	Decl   *ast.FuncDecl
	Callee ast.Expr // that function, with its type argument
}

// The passes of a sort whose elements are large or hold pointers: it sorts their indexes, and then moves them once.
const (
	Order  directive.Kind = "order"
	Gather directive.Kind = "gather"
)

// Needed reports whether a pass serves the type of its first slice. A sort drafts more than it needs.
func (p Pass) Needed(sig *types.Signature) bool {
	if p.Kind != directive.Sort && p.Kind != Order && p.Kind != Gather {
		return true
	}
	const largest = 64 // bytes, of which local memory holds a useful tile
	element := sig.Params().At(1).Type().(*types.Slice).Elem()
	direct := !directive.HoldsPointers(element) && types.SizesFor("gc", "amd64").Sizeof(element) <= largest
	return direct == (p.Kind == directive.Sort)
}

// passes lists what each directive compiles.
var passes = map[directive.Kind][]directive.Kind{
	directive.Kernel:  {directive.Kernel},
	directive.Foreach: {directive.Foreach},
	directive.Reduce:  {directive.Reduce},
	directive.Scan:    {directive.Reduce, directive.Scan},
	directive.Sort:    {directive.Sort, Order, Gather},
}

// New drafts the launcher of a function in a file. All of the draft's lines report the function's as their own.
func New(fset *token.FileSet, f *directive.Func, in Source) (*Draft, error) {
	var text strings.Builder
	fmt.Fprintf(&text, "package %s\n", in.Syntax.Name.Name)
	fmt.Fprintf(&text, "import (_gkRuntime %q; _gkKernel %q; _gkAlgo %q)\n", RuntimePath, KernelPath, AlgoPath)
	for _, spec := range in.Syntax.Imports {
		fmt.Fprintf(&text, "import %s\n", in.Text[spec.Pos()-in.Syntax.FileStart:spec.End()-in.Syntax.FileStart])
	}
	text.WriteString(writer{f, in, ""}.launcher())
	d := &Draft{Func: f}
	for i := range max(1, len(f.Types)) {
		w := writer{f, in, ""}
		if f.Types != nil {
			w.argument = f.Types[i]
		}
		for _, kind := range passes[f.Kind] {
			name := fmt.Sprintf("_gkDraft%d%s_%s", len(d.Passes), directive.Receiver(f.Decl), f.Launcher())
			fmt.Fprintf(&text, "func %s%s\nfunc _() { _ = %s }\n", name, w.pass(kind), w.callee())
			d.Passes = append(d.Passes, Pass{Kind: kind, Type: i})
		}
	}

	at := fset.Position(f.Decl.Name.Pos())
	d.Text = []byte(text.String())
	var err error
	if d.Syntax, err = parser.ParseFile(fset, at.Filename, d.Text, parser.SkipObjectResolution); err != nil {
		return nil, err
	}
	file := fset.File(d.Syntax.FileStart)
	for _, offset := range file.Lines() {
		file.AddLineColumnInfo(offset, at.Filename, at.Line, 0)
	}
	decls := d.Syntax.Decls[1+len(in.Syntax.Imports):]
	d.Signature = decls[0].(*ast.FuncDecl)
	d.Params = directive.Flatten(d.Signature.Type.Params)[1:]
	if f.Kind == directive.Kernel {
		d.Params = d.Params[1:]
	}
	for i := range d.Passes {
		d.Passes[i].Decl = decls[1+2*i].(*ast.FuncDecl)
		d.Passes[i].Callee = decls[2+2*i].(*ast.FuncDecl).Body.List[0].(*ast.AssignStmt).Rhs[0]
	}
	return d, nil
}

// Loose reports whether the launcher also takes types that are defined as those listed.
func Loose(f *directive.Func) bool {
	return !slices.ContainsFunc(f.Types, func(name string) bool {
		predeclared, ok := types.Universe.Lookup(name).(*types.TypeName)
		return !ok || types.IsInterface(predeclared.Type())
	})
}

// Union returns the terms that a generic launcher adds to the function's own constraint.
func Union(list []string, loose bool) string {
	if loose {
		return "~" + strings.Join(list, " | ~")
	}
	return strings.Join(list, " | ")
}

// A writer writes declarations, with argument in place of the type parameter unless it is "".
type writer struct {
	f        *directive.Func
	in       Source
	argument string
}

func (w writer) text(e ast.Expr) string {
	return w.in.Copy(e, func(e ast.Expr) (string, bool) {
		id, ok := e.(*ast.Ident)
		return w.argument, ok && w.argument != "" && id.Name == w.f.TypeParams()[0].Name
	})
}

// callee returns the user's function as a value. A method takes its receiver first.
func (w writer) callee() string {
	name := w.f.Decl.Name.Name
	switch {
	case w.f.Decl.Recv != nil:
		return "(" + w.text(w.f.Decl.Recv.List[0].Type) + ")." + name
	case w.argument != "":
		return name + "[" + w.argument + "]"
	}
	return name
}

// declare returns parameters, each after a comma, and then the same as arguments.
func (w writer) declare(scope Scope, params []directive.Param) (declared, passed string) {
	for _, p := range params {
		name := scope.Take(cmp.Or(strings.TrimLeft(p.Name, "_0123456789"), "arg"))
		if token.IsKeyword(name) {
			name = scope.Take(name)
		}
		declared += ", " + name + " " + w.text(p.Type)
		passed += ", " + name
		if _, variadic := p.Type.(*ast.Ellipsis); variadic {
			passed += "..."
		}
	}
	return declared, passed
}

func (w writer) launcher() string {
	decl := w.f.Decl
	scope := Scope{}
	var recv, typeParams string
	for _, name := range w.f.TypeParams() {
		scope.Take(name.Name)
		if decl.Recv == nil {
			typeParams = fmt.Sprintf("[%s interface{ %s; %s }]",
				name.Name, w.text(decl.Type.TypeParams.List[0].Type), Union(w.f.Types, Loose(w.f)))
		}
	}
	if decl.Recv != nil {
		declared, _ := w.declare(scope, directive.Flatten(decl.Recv))
		recv = "(" + declared[1:] + ") "
	}
	params := directive.Flatten(decl.Type.Params)
	element := w.text(params[0].Type)
	var own string
	switch w.f.Kind {
	case directive.Kernel:
		own = "_ _gkRuntime.Grid"
	case directive.Foreach:
		own = fmt.Sprintf("%s []%s, %s []%s", scope.Take("dst"), w.text(decl.Type.Results.List[0].Type), scope.Take("src"), element)
	case directive.Reduce:
		own = fmt.Sprintf("%s *%[4]s, %[2]s []%[4]s, %[3]s %[4]s", scope.Take("out"), scope.Take("src"), scope.Take("identity"), element)
		params = params[:1]
	case directive.Sort:
		own, params = fmt.Sprintf("%s []%s", scope.Take("s"), element), params[:1]
	default:
		own = fmt.Sprintf("%s, %s []%s", scope.Take("dst"), scope.Take("src"), element)
		params = params[:1]
	}
	rest, _ := w.declare(scope, params[1:])
	return fmt.Sprintf("func %s%s%s(_ *_gkRuntime.Queue, %s%s) {}\n", recv, w.f.Launcher(), typeParams, own, rest)
}

// pass returns a pass's parameters and body.
func (w writer) pass(kind directive.Kind) string {
	decl, callee := w.f.Decl, w.callee()
	params := directive.Flatten(decl.Type.Params)
	first := w.text(params[0].Type)
	scope := Mentioned(callee)
	it := scope.Take("it")
	if kind == directive.Kernel {
		recv, recvPassed := w.declare(scope, directive.Flatten(decl.Recv))
		rest, passed := w.declare(scope, params[1:])
		return fmt.Sprintf("(%s %s%s%s) { %s(%s) }", it, first, recv, rest, callee, (recvPassed + ", " + it + passed)[2:])
	}
	if w.f.Kind == directive.Sort {
		return sortPass(kind, scope, it, first, callee)
	}
	dst, src := scope.Take("dst"), scope.Take("src")
	if w.f.Kind == directive.Reduce {
		dst = scope.Take("out") // explain shows this name, and it is the launcher's
	}
	if kind == directive.Foreach {
		rest, passed := w.declare(scope, params[1:])
		return fmt.Sprintf("(%[1]s _gkKernel.Item, %[2]s []%[3]s, %[4]s []%[5]s%[6]s) { %[2]s[%[1]s.X()] = %[7]s(%[4]s[%[1]s.X()]%[8]s) }",
			it, dst, w.text(decl.Type.Results.List[0].Type), src, first, rest, callee, passed)
	}
	span := scope.Take("span")
	if kind == directive.Reduce {
		return fmt.Sprintf("(%[1]s _gkKernel.Item, %[2]s, %[3]s []%[4]s, %[5]s int, %[6]s bool, %[7]s %[4]s) "+
			"{ _gkAlgo.Reduce(%[1]s, %[2]s, %[3]s, %[5]s, %[6]s, %[7]s, %[8]s) }",
			it, dst, src, first, span, scope.Take("seeded"), scope.Take("seed"), callee)
	}
	return fmt.Sprintf("(%[1]s _gkKernel.Item, %[2]s, %[3]s, %[4]s []%[5]s, %[6]s int) "+
		"{ _gkAlgo.Scan(%[1]s, %[2]s, %[3]s, %[4]s, %[6]s, %[7]s) }", it, dst, src, scope.Take("carries"), first, span, callee)
}

// sortPass returns the parameters and body of one of a sort's passes.
func sortPass(kind directive.Kind, scope Scope, it, element, callee string) string {
	declared, passed := it+" _gkKernel.Item", it
	add := func(typ string, names ...string) {
		for _, name := range names {
			name = scope.Take(name)
			declared, passed = declared+", "+name+" "+typ, passed+", "+name
		}
	}
	function := "Sort"
	switch kind {
	case Gather:
		add("[]"+element, "dst", "src")
		add("[]int", "order")
		return fmt.Sprintf("(%s) { _gkAlgo.Gather(%s) }", declared, passed)
	case Order:
		function = "Order"
		add("[]"+element, "s")
		add("[]int", "dst", "src")
	default:
		add("[]"+element, "dst", "src")
	}
	add("[]int", "cuts")
	add("*uint32", "crossed")
	add("int", "span")
	add("uint", "level")
	add("int", "step")
	return fmt.Sprintf("(%s) { _gkAlgo.%s(%s, %s) }", declared, function, passed, callee)
}
