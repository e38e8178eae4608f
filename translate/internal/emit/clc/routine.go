package clc

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A routine is a C function that returns false after a fault, and gives its results through pointers. OpenCL C has no
// variables at program scope, so it finds the kernel's in a context: it copies those that are constant, and uses the
// others in place.

// A declaration is a name at the kernel's own level.
type declaration struct{ ctype, name string }

// A function is a routine as C sees it. It has only the parameters and results that are used.
type function struct {
	name            string
	params, results map[int64]ir.Type
	head, body      string
}

// constant adds a line to the prologue.
func (p *printer) constant(ctype, name, value string) {
	p.prologue, p.constants = append(p.prologue, fmt.Sprintf("const %s %s = %s;", ctype, name, value)), append(p.constants, declaration{ctype, name})
}

// state returns a variable that lasts as long as the thread.
func (p *printer) state(ctype, name, initial string) string {
	d, reference := declaration{ctype, name}, p.stateName(name)
	if !slices.Contains(p.variables, d) {
		line := ctype + " " + name
		if p.functions != nil {
			line = reference
		}
		p.variables, p.starts = append(p.variables, d), append(p.starts, line+" = "+initial+";")
	}
	return reference
}

func (p *printer) stateName(name string) string {
	if p.functions != nil {
		return "context->" + name
	}
	return name
}

// routines prints each routine, callees first, and returns the kernel's own blocks.
func (p *printer) routines() []*ir.Block {
	f := p.v.Func
	if !f.HasRoutines() {
		return f.Blocks
	}
	g := f.CallGraph()
	codes, main := slices.Clone(g.Codes[:len(g.Codes)-1]), g.Codes[len(g.Codes)-1]
	slices.SortStableFunc(codes, func(a, b *ir.Code) int { return len(a.Reaches) - len(b.Reaches) })
	p.functions, p.Calls, p.faults = map[*ir.Routine]*function{}, true, true
	for _, c := range codes {
		p.functions[c.Routine] = &function{name: p.v.Entry + "_" + p.identifier(c.Name), params: map[int64]ir.Type{}, results: map[int64]ir.Type{}}
	}
	for v := range f.Values() {
		switch v.Op {
		case ir.Param:
			p.functions[v.Args[0].Routine()].params[v.Int] = v.Type
		case ir.Result:
			p.functions[v.Args[0].Routine()].results[v.Int] = v.Type
		default:
		}
	}
	for _, c := range codes {
		p.routine(c)
	}
	return main.Blocks
}

func (p *printer) routine(c *ir.Code) {
	fn := p.functions[c.Routine]
	params := []string{p.v.Entry + "_context* context"}
	for _, i := range slices.Sorted(maps.Keys(fn.params)) {
		params = append(params, fmt.Sprintf("%s param%d", p.ctype(fn.params[i]), i))
	}
	for _, i := range slices.Sorted(maps.Keys(fn.results)) {
		params = append(params, fmt.Sprintf("%s* result%d", p.ctype(fn.results[i]), i))
	}
	if fn.head = fmt.Sprintf("bool %s(%s)", fn.name, strings.Join(params, ", ")); len(c.Callers) > 1 {
		fn.head = "__attribute__((noinline)) " + fn.head
	}
	p.blocks(c.Blocks)
	fn.body, p.printed = p.body.String()+"done:\n\treturn false;\n", append(p.printed, fn)
	p.body.Reset()
	p.line = ""
}

func (p *printer) call(v *ir.Value) {
	fn, args := p.functions[v.Routine()], []string{"context"}
	for _, i := range slices.Sorted(maps.Keys(fn.params)) {
		args = append(args, p.expression(v.Args[i]))
	}
	for _, i := range slices.Sorted(maps.Keys(fn.results)) {
		p.printf("$0 $1;", p.ctype(fn.results[i]), resultName(v, i))
		args = append(args, "&"+resultName(v, i))
	}
	blame := ""
	if v.Pos != nil && v.Pos.User.IsValid() {
		blame = expand("if ($0 == 0) $0 = $1; ", p.state("uint", "fault_caller", "0"), p.siteAt(v.Pos, new(ir.Site)))
	}
	p.printf("if (!$0($1)) { $2goto done; }", fn.name, strings.Join(args, ", "), blame)
}

func resultName(call *ir.Value, i int64) string { return fmt.Sprintf("call%dresult%d", call.ID, i) }

func (p *printer) exit(v *ir.Value) {
	for _, i := range slices.Sorted(maps.Keys(p.functions[v.Routine()].results)) {
		p.printf("*result$0 = $1;", fmt.Sprint(i), p.expression(v.Args[i]))
	}
	p.printf("return true;")
}

var word = regexp.MustCompile(`\w+`)

// context returns the type of the context and the routines, and the statements with which the kernel sets it up.
func (p *printer) context() (text string, statements []string) {
	if p.functions == nil {
		return "", p.starts
	}
	var functions strings.Builder
	needed := map[declaration]bool{}
	for _, fn := range p.printed {
		words := map[string]bool{}
		for _, w := range word.FindAllString(fn.body, -1) {
			words[w], words[p.reads[w]] = true, true
		}
		fmt.Fprintf(&functions, "%s\n{\n", fn.head)
		for _, d := range p.constants {
			if words[d.name] {
				needed[d] = true
				fmt.Fprintf(&functions, "\t%s %s = context->%[2]s;\n", d.ctype, d.name)
			}
		}
		fmt.Fprintf(&functions, "%s}\n\n", fn.body)
	}
	copied, fields := slices.DeleteFunc(slices.Clone(p.constants), func(d declaration) bool { return !needed[d] }), ""
	statements = []string{p.v.Entry + "_context own_context, *context = &own_context;"}
	for _, d := range copied {
		statements = append(statements, expand("context->$0 = $0;", d.name))
	}
	for _, d := range slices.Concat(copied, p.variables) {
		fields += fmt.Sprintf("\t%s %s;\n", d.ctype, d.name)
	}
	return fmt.Sprintf("typedef struct {\n%s} %s_context;\n\n%s", fields, p.v.Entry, &functions), append(statements, p.starts...)
}
