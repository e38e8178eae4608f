package launcher

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/compile"
	"github.com/gokernel/gokernel/translate/internal/front/directive"
	"github.com/gokernel/gokernel/translate/internal/front/draft"
	"github.com/gokernel/gokernel/translate/internal/front/source"
)

// A Pass is one compiled kernel of a directive.
type Pass struct {
	draft.Pass
	Spec   *source.Spec
	Result *compile.Result
}

// A hidden writes one kernel's own launcher, which takes a queue, a grid and the kernel's parameters.
type hidden struct {
	*File
	Pass
	name     string
	callee   string
	method   bool
	params   fields // the receiver first, and no Item
	types    []types.Type
	pointers []string // to the variables
	assumed  []string
}

// addPass writes a hidden launcher and its assertions, and returns its name.
func (f *File) addPass(d *draft.Draft, pass Pass) (string, error) {
	h := hidden{
		File: f, Pass: pass, name: "_" + d.Launcher(), callee: f.spell(d, pass.Callee, ""), method: d.Decl.Recv != nil,
		params: f.fields(d, directive.Flatten(pass.Decl.Type.Params)[1:], ""),
	}
	if h.method {
		h.name = "_" + directive.Receiver(d.Decl) + h.name
	}
	if len(d.Passes) > 1 {
		h.name += fmt.Sprint("_", slices.Index(d.Passes, pass.Pass))
	}
	h.name = f.scope.Take(h.name)
	for v := range f.Info.Defs[pass.Decl.Name].(*types.Func).Signature().Params().Variables() {
		h.types = append(h.types, v.Type())
	}
	h.types = h.types[1:]
	for _, v := range slices.Concat(pass.Result.Variables, pass.Result.Assumed) {
		if !f.canName(v) && !slices.Contains(pass.Result.Linked, v) {
			return "", fmt.Errorf("it reads %s.%s, which this package cannot name; pass the value as a parameter", v.Pkg().Path(), v.Name())
		}
	}
	for _, v := range pass.Result.Variables {
		pointer, err := h.pointerTo(v)
		if err != nil {
			return "", err
		}
		h.pointers = append(h.pointers, pointer)
	}
	for _, v := range pass.Result.Assumed {
		h.assumed = append(h.assumed, fmt.Sprintf("%s.Assume(%q, &%s)", f.gen1(), v.Pkg().Name()+"."+v.Name(), f.qualified(v)))
	}
	for _, e := range pass.Result.Expected {
		call, err := h.expect(e)
		if err != nil {
			return "", err
		}
		h.assumed = append(h.assumed, call)
	}
	f.private.WriteString(h.declarations())
	f.private.WriteString(h.assertions())
	return h.name, nil
}

// canName applies the go command's rule for internal packages.
func (f *File) canName(v types.Object) bool {
	if v.Pkg() == f.Package {
		return true
	}
	path, from := "/"+v.Pkg().Path()+"/", "/"+strings.TrimSuffix(f.Package.Path(), "_test")+"/"
	i := strings.LastIndex(path, "/internal/")
	return v.Exported() && (i < 0 || i > 0 && strings.HasPrefix(from, path[:i+1]))
}

func (h hidden) declarations() string {
	argsType, kernel := h.scope.Take(h.name+"_args"), h.scope.Take(h.name+"_kernel")
	tags := h.tags()
	scope := draft.Mentioned(commas([]string{h.callee, tags, h.gen1(), h.runtime(), h.handle, h.generation, argsType, kernel},
		h.assumed, h.params.each(field.parameter)))
	params := h.params.renamed(scope)
	var typeParams []string
	var variables fields
	for _, v := range h.Result.Variables {
		typeParam := scope.Take(fmt.Sprint("V", len(variables)))
		typeParams = append(typeParams, typeParam)
		variables = append(variables, field{name: scope.Take(v.Name()), typ: "*" + typeParam})
	}
	all := slices.Concat(params, variables)
	q, grid, args, span := scope.Take("q"), scope.Take("grid"), scope.Take("args"), scope.Take("s")

	definitions := fmt.Sprintf("type %s struct {\n%s\n}\n\nvar %s = %s.NewKernel(%s, %s, func(%s *%[1]s, %[8]s *%[4]s.Span) {\n%[9]s}%[10]s)%[11]s\n\n",
		argsType, strings.Join(all.each(field.declared), "\n"), kernel, h.gen1(), h.handle, strconv.Quote(h.Spec.Symbol)+"+"+h.generation,
		args, span, h.loop(scope, params, args, span), commas([]string{""}, h.assumed), tags)
	signature := fmt.Sprintf("(%s *%s.Queue, %s %[2]s.Grid%[4]s)", q, h.runtime(), grid, commas([]string{""}, params.each(field.declared)))
	body := fmt.Sprintf("{\n%s.Launch(%s, %s, %s{%s})\n}", kernel, q, grid, argsType, commas(all.each(field.nameOf)))
	if variables == nil {
		return definitions + "func " + h.name + signature + body + "\n\n"
	}
	// A variable's type may have no name here, as binary.BigEndian's has not, so it is inferred.
	return fmt.Sprintf("var %s = %s(%s)\n\nfunc %[2]s[%[4]s interface{}](%[5]s) func%[6]s {\n%[7]sreturn func%[6]s%[8]s\n}\n\n",
		h.name, h.scope.Take(h.name+"_with"), commas(h.pointers), commas(typeParams), commas(variables.each(field.declared)),
		signature, definitions, body)
}

// loop returns the Go device's side: a loop that calls the user's function directly, so that Go can inline it.
func (h hidden) loop(scope draft.Scope, params fields, args, span string) string {
	const worthHoisting = 128 // bytes
	var text strings.Builder
	params = slices.Clone(params)
	for i, p := range params {
		if size := sizes.Sizeof(h.types[i]); size > worthHoisting && h.Kind != directive.Reduce {
			params[i].name = args + "." + p.name
		} else if h.Kind != directive.Reduce || i < len(params)-1 {
			fmt.Fprintf(&text, "%s := %s.%[1]s\n", p.name, args)
		}
	}
	it, names := scope.Take("it"), params.each(field.argument)
	fmt.Fprintf(&text, "for %s := range %s.Items {\n", it, span)
	local := strings.NewReplacer("$f", h.callee, "$gen1", h.gen1(), "$it", it, "$args", args, "$i", scope.Take("i"),
		"$group", scope.Take("group"), "$x", scope.Take("x"), "$part", scope.Take("part"), "$dst", scope.Take("out"), "$total", scope.Take("total"))
	write := func(template string, names ...string) {
		for i, name := range names {
			template = strings.ReplaceAll(template, fmt.Sprint("$", i), name)
		}
		text.WriteString(local.Replace(template))
	}
	switch {
	case h.Kind == directive.Foreach:
		write("$i := $it.X()\n$0[$i] = $f($1[$i]$2)\n", names[0], names[1], commas([]string{""}, names[2:]))
	case h.Kind == directive.Reduce:
		write(firstOfGroup+reduceLoop, names...)
	case h.Kind == directive.Scan:
		write(firstOfGroup+scanLoop, names...)
	case h.Kind == directive.Sort:
		write("$gen1.SortStep($it, $0, $f)\n", commas(names))
	case h.Kind == draft.Order:
		write("$gen1.OrderStep($it, $0, $f)\n", commas(names))
	case h.Kind == draft.Gather:
		write("$gen1.Gather($it, $0)\n", commas(names))
	case h.method:
		write("$0\n", names[0]+h.callee[strings.LastIndex(h.callee, "."):]+"("+commas([]string{it}, names[1:])+")")
	default:
		write("$f($0)\n", commas([]string{it}, names))
	}
	return text.String() + "}\n"
}

// On the Go device a group's first item folds the group's whole span. The numbers stand for a pass's parameters.
const (
	firstOfGroup = `if $it.Local().X != 0 {
			continue
		}
		$group := $it.Group().X
		`
	reduceLoop = `$total, $part := $args.$4, $gen1.Part($1, $group, $2)
		if !$3 {
			$total, $part = $part[0], $part[1:]
		}
		for _, $x := range $part {
			$total = $f($total, $x)
		}
		$0[$group] = $total
		`
	scanLoop = `$dst, $part := $gen1.Part($0, $group, $3), $gen1.Part($1, $group, $3)
		$total := $part[0]
		if $group > 0 {
			$total = $f($2[$group-1], $total)
		}
		$dst[0] = $total
		$dst = $dst[1:]
		for $i, $x := range $part[1:] {
			$total = $f($total, $x)
			$dst[$i] = $total
		}
		`
)

// signature returns the type that the user's function had.
func (h hidden) signature() string {
	params := h.params.each(field.parameter)
	element := func(i int) string { return strings.TrimPrefix(params[i], "[]") }
	switch h.Kind {
	case directive.Kernel:
		at := 0
		if h.method {
			at = 1
		}
		return "func(" + commas(slices.Insert(params, at, h.use(draft.KernelPath, "kernel")+".Item")) + ")"
	case directive.Foreach:
		return "func(" + commas([]string{element(1)}, params[2:]) + ") " + element(0)
	case directive.Sort, draft.Order, draft.Gather:
		return fmt.Sprintf("func(%s, %[1]s) int", element(0))
	default:
		return fmt.Sprintf("func(%s, %[1]s) %[1]s", element(0))
	}
}
