package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/front/directive"
	"github.com/gokernel/gokernel/translate/internal/front/draft"
	"github.com/gokernel/gokernel/translate/internal/front/source"
)

// A trace finds the declarations that a compiled kernel depends on. The compiler says which functions and variables
// it holds; the constants and types, which SSA has folded away, are found from their syntax.
type trace struct {
	unit      *Unit
	reached   source.Reached
	constants map[types.Object]bool
	packages  map[*Package]*tracedPackage
	seen      map[types.Type]bool

	// A method that is added to one of these types, under one of these names, could take a dynamic call.
	dynamicTypes []types.Type
	dynamicNames map[string]bool
}

type tracedPackage struct {
	decls  map[types.Object]*traced
	absent map[string]bool
}

type traced struct {
	name    string
	file    *file
	nth     int               // among the file's declarations of that name, which may be init or _
	head    bool              // only its type matters
	early   bool              // it runs as part of an initial value
	imports map[string]string // names by path
}

func newTrace(u *Unit, reached source.Reached) *trace {
	t := &trace{
		unit: u, reached: reached, constants: map[types.Object]bool{}, packages: map[*Package]*tracedPackage{},
		seen: map[types.Type]bool{}, dynamicNames: map[string]bool{},
	}
	for g := range reached.Constants {
		t.constants[g.Object()] = true
	}
	return t
}

// tracks leaves out the standard library and the code of ours that kernels call: a pair goes on working when they change.
func (t *trace) tracks(p *Package) bool {
	if p == nil || p.meta.Module == nil {
		return false
	}
	return p == t.unit.Package || !ours(p.meta.PkgPath)
}

func ours(path string) bool {
	return path == draft.KernelPath || path == directive.Module+"/internal/item" || strings.HasPrefix(path, draft.RuntimePath)
}

func (t *trace) in(p *Package) *tracedPackage {
	if t.packages[p] == nil {
		t.packages[p] = &tracedPackage{map[types.Object]*traced{}, map[string]bool{}}
	}
	return t.packages[p]
}

func (t *trace) kernel(k *Kernel, pass int) {
	p := t.unit.Package
	t.declaration(p.object(k.Decl), false, false)
	t.syntax(p, &traced{file: p.fileAt(k.Passes[pass].Decl.Pos()), imports: map[string]string{}}, k.Passes[pass].Callee) // for types=
	for fn := range t.reached.Functions {
		t.dispatch(fn)
		for fn.Parent() != nil {
			fn = fn.Parent()
		}
		if obj, ok := fn.Object().(*types.Func); ok {
			t.declaration(obj, false, false)
		}
	}
	for _, typ := range t.reached.Types {
		t.types(typ)
		t.dynamic(typ)
	}
	for v := range t.constants {
		t.declaration(v, false, true)
	}
	for pos := range t.reached.Statements {
		t.statement(pos)
	}
	for typ := range t.reached.Printed {
		t.types(typ)
		for _, name := range []string{"Error", "Format", "GoString", "String"} {
			t.method(typ, name, nil)
		}
	}
	for typ := range t.reached.Reflected {
		t.types(typ)
		t.dynamic(typ)
		t.asks(typ)
	}
	for i := 0; i < len(t.dynamicTypes); i++ {
		for name := range t.dynamicNames {
			t.method(t.dynamicTypes[i], name, nil)
		}
	}
}

// statement adds the declaration of the blank identifier that stands at pos, if one does.
func (t *trace) statement(pos token.Pos) {
	for _, p := range t.unit.Package.world.order {
		f := p.fileAt(pos)
		if f == nil || f.content == nil || !t.tracks(p) {
			continue
		}
		for name, node := range declarations(f.Syntax) {
			if spec, ok := node.(*ast.ValueSpec); ok && name == "_" && len(spec.Names) == 1 && within(pos, spec) {
				d := &traced{name: name, file: f, nth: f.nth(name, node), early: true, imports: map[string]string{}}
				t.in(p).decls[p.Info.Defs[spec.Names[0]]] = d
				t.syntax(p, d, spec)
			}
		}
	}
}

// nth counts the declarations of that name before node.
func (f *file) nth(name string, node ast.Node) (n int) {
	for other, before := range declarations(f.Syntax) {
		if before.Pos() < node.Pos() && other == name && (name == "init" || name == "_") {
			n++
		}
	}
	return n
}

// declaration adds an object, if it is declared at top level in a package that is tracked.
func (t *trace) declaration(obj types.Object, head, early bool) {
	if fn, ok := obj.(*types.Func); ok {
		obj = fn.Origin()
	} else if obj == nil || obj.Pkg() == nil || obj.Parent() != obj.Pkg().Scope() {
		return
	}
	p := t.unit.Package.world.byTypes[obj.Pkg()]
	if !t.tracks(p) {
		return
	}
	if d := t.in(p).decls[obj]; d != nil && (head || !d.head && (d.early || !early)) {
		return
	}
	f, node, name := p.find(obj)
	if node == nil {
		return
	}
	d := &traced{name: name, file: f, nth: f.nth(name, node), head: head, early: early, imports: map[string]string{}}
	t.in(p).decls[obj] = d
	t.types(obj.Type())
	if p.Info == nil {
		return
	}
	switch node := node.(type) {
	case *ast.FuncDecl:
		if t.syntax(p, d, node.Type); !head && node.Body != nil {
			t.syntax(p, d, node.Body)
		}
	case *ast.TypeSpec:
		t.syntax(p, d, node)
	case *ast.ValueSpec:
		t.value(p, d, obj, node)
	}
}

func (t *trace) value(p *Package, d *traced, obj types.Object, spec *ast.ValueSpec) {
	index := slices.IndexFunc(spec.Names, func(id *ast.Ident) bool { return id.Name == d.name })
	if _, constant := obj.(*types.Const); constant {
		spec = repeated(d.file.Syntax, spec)
	}
	values := spec.Values
	if len(values) == len(spec.Names) && index < len(values) {
		values = values[index : index+1]
	}
	if spec.Type != nil {
		t.syntax(p, d, spec.Type)
	}
	for _, value := range values {
		if !d.head {
			t.syntax(p, d, value)
		} else if spec.Type == nil {
			t.typeOfValue(p, d, value)
		}
	}
}

// repeated returns the spec that gives a constant its value: the last one up to its own that has any.
func repeated(file *ast.File, spec *ast.ValueSpec) *ast.ValueSpec {
	last := spec
	for _, decl := range file.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.CONST && within(spec.Pos(), group) {
			for _, s := range group.Specs {
				if s := s.(*ast.ValueSpec); s.Pos() <= spec.Pos() && s.Values != nil {
					last = s
				}
			}
		}
	}
	return last
}

// typeOfValue follows only the parts of an initial value that decide its type.
func (t *trace) typeOfValue(p *Package, d *traced, value ast.Expr) {
	switch value := ast.Unparen(value).(type) {
	case *ast.UnaryExpr:
		t.typeOfValue(p, d, value.X)
	case *ast.CompositeLit:
		t.syntax(p, d, value.Type)
	case *ast.CallExpr:
		if p.Info.Types[value.Fun].IsBuiltin() && p.Info.Types[value.Args[0]].IsType() {
			t.syntax(p, d, value.Args[0])
		} else if _, literal := value.Fun.(*ast.FuncLit); !literal {
			t.syntax(p, d, value.Fun)
		}
	}
}

// syntax adds what a part of the declaration d mentions.
func (t *trace) syntax(p *Package, d *traced, root ast.Node) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.StructType:
			for _, field := range n.Fields.List {
				if field.Names != nil && refers(field.Type) {
					t.shallow(p, d, field.Type)
				} else {
					t.syntax(p, d, field.Type)
				}
			}
			return false
		case *ast.RangeStmt:
			if operand := p.operands[n]; operand != nil {
				t.syntax(p, d, operand)
			}
		case *ast.SelectorExpr:
			if s := p.Info.Selections[n]; s != nil && len(s.Index()) > 1 {
				t.method(s.Recv(), n.Sel.Name, nil)
			}
		case *ast.Ident:
			t.identifier(p, d, n)
		}
		if e, ok := n.(ast.Expr); ok && p.Info.TypeOf(e) != nil {
			if t.types(p.Info.TypeOf(e)); d.early {
				t.dynamic(p.Info.TypeOf(e))
			}
		}
		return true
	})
}

// refers reports whether a field of that type has the same layout whatever it refers to.
func refers(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.ArrayType:
		return e.Len == nil
	case *ast.StarExpr, *ast.MapType, *ast.ChanType, *ast.FuncType:
		return true
	}
	return false
}

// shallow leaves out the types that such a field names. Those that the kernel uses are the types of its expressions.
func (t *trace) shallow(p *Package, d *traced, e ast.Expr) {
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok {
			if obj, named := p.Info.Uses[id].(*types.TypeName); !named || obj.Pkg() == nil {
				t.identifier(p, d, id)
			}
		}
	}
}

func (t *trace) identifier(p *Package, d *traced, id *ast.Ident) {
	obj := p.Info.Uses[id]
	switch obj := obj.(type) {
	case nil:
		return
	case *types.PkgName:
		if !ours(obj.Imported().Path()) {
			d.imports[obj.Imported().Path()] = id.Name
		}
	case *types.Func:
		t.declaration(obj, !d.early, d.early)
	case *types.Var:
		t.declaration(obj, !t.constants[obj], t.constants[obj])
	default:
		t.declaration(obj, false, false)
	}
	if obj.Parent() == types.Universe {
		t.in(p).absent[id.Name] = true
	} else if obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() && !ours(obj.Pkg().Path()) &&
		slices.ContainsFunc(d.file.imports["."], func(dotted *Package) bool { return dotted.Types == obj.Pkg() }) {
		d.imports[obj.Pkg().Path()] = "."
	}
	if instance, ok := p.Info.Instances[id]; ok {
		t.instance(obj, instance)
	}
}

// types adds the named types that typ is made of.
func (t *trace) types(typ types.Type) {
	if t.seen[typ] {
		return
	}
	t.seen[typ] = true
	switch typ := typ.(type) {
	case *types.Alias:
		t.declaration(typ.Obj(), false, false)
		t.types(typ.Rhs())
	case *types.Named:
		t.declaration(typ.Obj(), false, false)
		for argument := range typ.TypeArgs().Types() {
			t.types(argument)
		}
	case *types.Tuple:
		for v := range typ.Variables() {
			t.types(v.Type())
		}
	case *types.Map:
		t.types(typ.Key())
		t.types(typ.Elem())
	case interface{ Elem() types.Type }:
		t.types(typ.Elem())
	}
}
