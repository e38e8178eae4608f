package launcher

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/front/directive"
	"github.com/gokernel/gokernel/translate/internal/front/draft"
)

var summaries = map[directive.Kind]string{
	directive.Kernel:  "%s queues %s on q, once for each item of grid.",
	directive.Foreach: "%s queues dst[i] = %s(src[i], ...) on q, for each element of src.",
	directive.Reduce:  "%s queues on q the reduction of src by %s, in order and starting from identity, into *out.",
	directive.Scan:    "%s queues on q the inclusive scan of src by %s into dst, which may be src.",
	directive.Sort:    "%s queues on q the stable sort of s by %s.",
}

// An instance is the kernels of one type argument.
type instance struct {
	argument  string
	launchers []string // hidden ones, one for each pass
	exact     bool     // it serves no other type of the same underlying type
}

// Add writes a directive's launcher, given its compiled passes.
func (f *File) Add(d *draft.Draft, passes []Pass) error {
	if f.Names["string"] {
		return errors.New("its package declares the name string, which generated code needs for Go's own type; rename that")
	}
	for _, name := range d.TypeParams() {
		f.scope[name.Name] = true
	}
	instances := make([]instance, max(1, len(d.Types)))
	for _, pass := range passes {
		in := &instances[pass.Type]
		if d.Types != nil {
			in.argument = f.spell(d, typeArgument(pass.Callee), "")
			in.exact = in.exact || !draft.Loose(d.Func) || f.Names[in.argument] || inspectsTypes(pass.Spec.Func)
		}
		name, err := f.addPass(d, pass)
		if err != nil {
			return err
		}
		in.launchers = append(in.launchers, name)
	}

	params := append(directive.Flatten(d.Signature.Recv), d.Params...)
	l := launch{File: f, d: d, params: params, declared: f.fields(d, params, ""), instances: instances}
	// A first writing, with no names, shows what the names must not hide.
	l.q, l.grid, l.ok = "_", "_", "_"
	named := l.declared
	l.declared = slices.Clone(named)
	for i := range l.declared {
		l.declared[i].name = "_"
	}
	scope := draft.Mentioned(l.body())
	for _, name := range d.TypeParams() {
		scope[name.Name] = true
	}
	l.declared, l.q, l.grid, l.ok = named.renamed(scope), scope.Take("q"), scope.Take("grid"), scope.Take("ok")
	fmt.Fprintf(&f.public, "// "+summaries[d.Kind]+"\n// The results, or the error, come with the queue's next Wait.\n%s%s {\n%s}\n\n",
		d.Launcher(), d.Decl.Name.Name, l.access(passes), l.header(), l.body())
	return nil
}

func typeArgument(callee ast.Expr) ast.Expr {
	for n := range ast.Preorder(callee) {
		if index, ok := n.(*ast.IndexExpr); ok {
			return index.Index
		}
	}
	return nil
}

// A launch writes the launcher that the user calls.
type launch struct {
	*File
	d           *draft.Draft
	params      []directive.Param // the receiver first
	declared    fields            // the same
	q, grid, ok string
	instances   []instance
}

func (l launch) header() string {
	declared := l.declared.each(func(p field) string { return p.name + " " + p.parameter() })
	var recv, typeParams string
	if l.d.Decl.Recv != nil {
		recv, declared = "("+declared[0]+") ", declared[1:]
	} else if list := l.d.Signature.Type.TypeParams; list != nil {
		terms := list.List[0].Type.(*ast.InterfaceType).Methods.List
		constraint := l.spell(l.d, terms[1].Type, "")
		if own := l.spell(l.d, terms[0].Type, ""); own != "any" && own != constraint {
			constraint = "interface{" + own + "\n" + constraint + "}"
		} else if strings.HasPrefix(constraint, "*") { // or it would read as a product
			constraint = "interface{" + constraint + "}"
		}
		typeParams = "[" + list.List[0].Names[0].Name + " " + constraint + "]"
	}
	own := []string{l.q + " *" + l.runtime() + ".Queue"}
	if l.d.Kind == directive.Kernel {
		own = append(own, l.grid+" "+l.runtime()+".Grid")
	}
	return fmt.Sprintf("func %s%s%s(%s)", recv, l.d.Launcher(), typeParams, commas(own, declared))
}

func (l launch) body() string {
	if l.d.Types == nil {
		return l.call(l.instances[0], l.declared.each(field.nameOf))
	}
	typeFor := l.use("reflect", "reflect") + ".TypeFor"
	given := typeFor + "[" + l.d.TypeParams()[0].Name + "]()"
	text, partial := "switch {\n", l.d.Decl.Recv != nil
	for _, in := range l.instances {
		if in.exact {
			partial = true
			text += fmt.Sprintf("case %s == %s[%s]():\n", given, typeFor, in.argument)
		} else {
			text += fmt.Sprintf("case %s.Kind() == %s.%s:\n", given, l.use("reflect", "reflect"), reflectKind(in.argument))
		}
		// Types with one underlying type have one layout, and so has whatever is made of them.
		args := l.declared.each(field.nameOf)
		for i, p := range l.fields(l.d, l.params, in.argument) {
			if p.typ != l.declared[i].typ {
				args[i] = fmt.Sprintf("*(*%s)(%s.Pointer(&%s))", p.typ, l.unsafe(), args[i])
			}
		}
		text += l.call(in, args)
	}
	if partial {
		text += fmt.Sprintf("default:\n%s.Fail(%s, %s.New(%q + %s.String() + %q))\n", l.gen1(), l.q, l.use("errors", "errors"),
			"gokernel: kernel "+l.d.FullName()+" was not generated for ", given, "; add that type to its types= option")
	}
	return text + "}\n"
}

func reflectKind(predeclared string) string {
	name := types.Typ[types.Universe.Lookup(predeclared).Type().(*types.Basic).Kind()].Name() // not byte or rune
	return strings.ToUpper(name[:1]) + name[1:]
}

func (l launch) call(in instance, args []string) string {
	name := strconv.Quote(l.d.FullName())
	switch l.d.Kind {
	case directive.Foreach:
		return fmt.Sprintf("if %[1]s, %[2]s := %[3]s.Foreach(%[4]s); %[2]s {\n%[5]s(%[6]s)\n}\n",
			l.grid, l.ok, l.gen1(), commas([]string{l.q, name}, args[:2]), in.launchers[0], commas([]string{l.q, l.grid}, args))
	case directive.Reduce:
		return fmt.Sprintf("%s.Reduce(%s)\n", l.gen1(), commas([]string{l.q, name}, args, in.launchers))
	case directive.Scan:
		return fmt.Sprintf("%s.Scan(%s)\n", l.gen1(), commas([]string{l.q, name}, args, in.launchers))
	case directive.Sort:
		launcher := "Sort"
		if len(in.launchers) > 1 {
			launcher = "SortByIndex"
		}
		return fmt.Sprintf("%s.%s(%s)\n", l.gen1(), launcher, commas([]string{l.q}, args, in.launchers))
	default:
		return fmt.Sprintf("%s(%s)\n", in.launchers[0], commas([]string{l.q, l.grid}, args))
	}
}
