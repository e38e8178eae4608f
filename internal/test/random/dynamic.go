package random

import (
	"fmt"
	"strings"
)

// Dynamic returns a kernel of functions that call each other, and that pass around what they allocate.
//
// Each call takes one from its fuel, so that recursion ends. Sizes are multiples of unit, which is 1, so that no
// analysis finds their bounds. Go leaves open the capacity that append gives, so none is ever used.
//
// Seeds take turns in runs of storingRun: those of one run store what they make in an argument, and those of the next do not.
func Dynamic(seed uint64) Kernel { return write(seed, (*writer).dynamic) }

// dynamicTypes has each type's digest.
var dynamicTypes = []struct{ name, digest string }{
	{"int64", "%s"}, {"[]int64", "int64(total(%s))"}, {"string", "spelling(%s)"}, {"*knot", "weigh(%s, 3)"},
	{"map[int64]int64", "mapWeight(%s)"}, {"map[string]*knot", "census(%s)"}, {"func(int64) int64", "%s(1)"}, {"term", "%s.size()"},
	{"*int64", "*%s"}, {"parcel", "%s.weight()"}, {"slab", "slabWeight(%s)"}, {"error", "gravity(%s)"},
}

// A signature is a function of the kernel's own, after its fuel and unit.
type signature struct {
	name            string
	params, results []string
}

type dynamicWriter struct {
	*writer
	types     []string // that this kernel uses
	functions []signature
	current   *signature
}

func (w *writer) dynamic() {
	d := &dynamicWriter{writer: w, types: []string{"int64"}}
	for range 2 + w.IntN(3) {
		d.types = append(d.types, dynamicTypes[1+w.IntN(len(dynamicTypes)-2)].name)
	}
	if w.Stores = w.Seed/storingRun%2 == 0; w.Stores && w.oneIn(2) {
		d.types = append(d.types, "error")
	}
	for i := range w.IntN(4) {
		d.functions = append(d.functions, signature{fmt.Sprintf("random%df%d", w.Seed, i), d.someTypes(1, 3), d.someTypes(0, 2)})
	}
	for i := range d.functions {
		d.function(&d.functions[i])
	}
	w.Dims, w.Cells, w.budget, d.current = 1, 4, 3+w.IntN(6), nil
	w.line("unit, fuel, sum := len(in.C)/len(in.C), %s, in.C[4*x]; _, _ = unit, fuel", pick(w, "2", "x % 4", "int(in.C[4*x+1]) & 3"))
	w.vars = []variable{{name: "sum", typ: "int64"}}
	if w.oneIn(12) {
		w.Constructs["too many calls to inline"]++
		w.line("if unit == 0 { sum = crowd(sum) }")
	}
	if d.body(); w.Stores {
		d.lastStores()
	}
	w.line("in.Out[4*x] = sum")
}

func (d *dynamicWriter) someTypes(least, most int) (list []string) {
	for range least + d.IntN(most-least+1) {
		list = append(list, pick(d.writer, d.types...))
	}
	return list
}

func (d *dynamicWriter) function(f *signature) {
	d.current, d.budget, d.vars = f, 2+d.IntN(5), []variable{{name: "sum", typ: "int64"}}
	params := "fuel, unit int"
	for _, typ := range f.params {
		v := variable{name: d.name("p"), typ: typ}
		d.vars, params = append(d.vars, v), params+", "+v.name+" "+typ
	}
	d.line("tick(); sum := int64(fuel); _ = sum")
	d.line("if fuel <= 0 { return %s }", d.expressions(f.results))
	d.body()
	if callee := pick(d.writer, d.functions...); strings.Join(callee.results, ",") == strings.Join(f.results, ",") && f.results != nil && d.oneIn(2) {
		d.Constructs["tail call"]++
		d.line("return %s", d.call(callee))
	} else {
		d.line("return %s", d.expressions(f.results))
	}
	d.Declarations += fmt.Sprintf("func %s(%s) (%s) {\n%s\n}\n\n", f.name, params, strings.Join(f.results, ", "), strings.Join(d.lines, "\n"))
	d.lines = nil
}

func (d *dynamicWriter) body() {
	for d.budget > 0 {
		d.step()
	}
	d.fold(1)
}

// fold adds the variables from that one on to the sum.
func (d *dynamicWriter) fold(from int) {
	for _, v := range d.vars[from:] {
		if d.oneIn(4) {
			continue // so that it is not live to the end
		}
		for _, t := range dynamicTypes {
			if t.name == v.typ {
				d.line("{ v := %s; sum = sum*31 + v }", fmt.Sprintf(t.digest, v.name))
			}
		}
	}
}

func (d *dynamicWriter) steps() {
	known := len(d.vars)
	for range 1 + d.IntN(3) {
		d.step()
	}
	d.fold(known)
}

func (d *dynamicWriter) step() {
	d.budget--
	typ := pick(d.writer, d.types...)
	d.choose(
		choice{"allocation", 6, func() { d.declare(typ, "%s", d.expression(typ, 2)) }},
		choice{"assignment", 5, func() { d.line("%s = %s", d.variable(typ), d.expression(typ, 2)) }},
		choice{"change through a pointer", 6, func() { d.change(typ) }},
		choice{"call", 7 * min(len(d.functions), 1), d.callStep},
		choice{"pointer result", d.storing(6), func() { d.store(typ) }},
		choice{"load of the host's pointer", d.storing(2), d.load},
		choice{"branch", d.nested(3), func() {
			d.line("if %s%%3 == 0 {", d.expression("int64", 1))
			d.scope(func() {
				if d.steps(); d.current != nil && d.oneIn(3) {
					d.line("return %s", d.expressions(d.current.results))
				}
			})
			d.line("}")
		}},
		choice{"loop", d.nested(4), func() { d.loop("for range "+d.size(), d.steps) }},
		choice{"defer", 1, func() { d.line("defer func(p *int64, v int64) { *p = *p*3 + v }(%s, sum)", d.expression("*int64", 1)) }},
	)
}

func (d *dynamicWriter) size() string {
	return fmt.Sprintf("int(uint64(%s)%%4)%s", d.expression("int64", 0), pick(d.writer, "*unit", "*unit", ""))
}

// variable returns one of that type, and declares it if there is none.
func (d *dynamicWriter) variable(typ string) string {
	if v, ok := d.find(func(v variable) bool { return v.typ == typ }); ok {
		return v.name
	}
	return d.declare(typ, "%s", d.expression(typ, 1))
}

func (d *dynamicWriter) call(f signature) string {
	return fmt.Sprintf("%s(fuel-1, unit, %s)", f.name, d.expressions(f.params))
}

func (d *dynamicWriter) callStep() {
	f := pick(d.writer, d.functions...)
	var targets []string
	for _, typ := range f.results {
		targets = append(targets, d.variable(typ))
	}
	if targets == nil || d.oneIn(5) {
		d.line("%s", d.call(f))
	} else {
		d.line("%s = %s", strings.Join(targets, ", "), d.call(f))
	}
}

func (d *dynamicWriter) expressions(types []string) string {
	var list []string
	for _, typ := range types {
		list = append(list, d.expression(typ, 1))
	}
	return strings.Join(list, ", ")
}

// makings are the expressions of each type, which change nothing and cannot panic. The first needs no operand but an
// integer. An operand is its type in angle brackets; <n> is a size, and <v> an int64 variable.
var makings = map[string][]string{
	"int64":   {"<v>", "(<int64>*3 + <int64>)", "int64(len(<[]int64>))", "(<int64> ^ 5)", "int64(fuel)"},
	"[]int64": {"series(<n>, <v>)", "make([]int64, <n>)", "[]int64{<int64>, 2}", "extended(<[]int64>, <int64>)", "rest(<[]int64>)", "both(<[]int64>, <[]int64>, unit)"},
	"string":  {"letters(<n>, <v>)", `"knot"`, "shortened(<string> + <string>, unit)", "string(rune(<int64> & 0x7ff))", "string([]byte(<string>))"},
	"*knot":   {"(&knot{v: <v>})", "(&knot{<int64>, <*knot>, <*knot>, <[]int64>})", "<*knot>.child(<int64>)", "new(knot)"},

	"map[int64]int64":   {"map[int64]int64{<v> & 7: 1}", "make(map[int64]int64, <n>)", "counted(<[]int64>)"},
	"map[string]*knot":  {"map[string]*knot{}", "map[string]*knot{<string>: <*knot>}"},
	"func(int64) int64": {"adder(<v>)", "func(by int64) int64 { <v> += by; return <v> }", "<*knot>.bump", "doubled(<func(int64) int64>)"},
	"term":              {"term(atom(<v>))", "term(pair{<term>, <term>})", "term(<*knot>)", "term(terms{<term>, atom(2)})"},
	"*int64":            {"(&<v>)", "(&<*knot>.v)", "new(int64)", "(&extended(<[]int64>, 1)[0])"},
	"parcel":            {"(parcel{three: [3]int64{<v>}})", "(parcel{[3]int64{1, <int64>}, <[]int64>, <*knot>})"},
	"slab":              {"(slab{69: <v>})", "marked(<slab>, <int64>)"},

	"error": {"either(<v>&1 == 0, nil, errMissing)", "errors.New(<string>)", "io.EOF", "error(&flaw{<int64>, <error>})", "error(code(<int64>))",
		"either(<int64>&1 == 0, <error>, <error>)"},
}

// changes are statements that change a variable, #, or what it leads to. Each may panic in at most one way.
var changes = map[string][]string{
	"int64":   {"# += <int64>", "{ v := <func(int64) int64>(2); # += v }"},
	"[]int64": {"if len(#) > 0 { #[uint64(<int64>)%uint64(len(#))] = <int64> }", "copy(#, <[]int64>)", "if sum%61 == 0 { #[1]++ }"},
	"string":  {"# = shortened(# + <string>, unit)", "for i, r := range # { sum += int64(i) * int64(r) }"},
	"*knot":   {"#.left = <*knot>", "#.right = <*knot>", "#.row = <[]int64>", "#.v += <int64>", "*# = *<*knot>", "if sum%61 == 0 { #.left.v++ }"},

	"map[int64]int64": {"#[<int64>&7] += <int64>", "delete(#, <int64>&7)", "for k := range <n> * 5 { #[int64(k)]++ }", "clear(#)",
		"for k, v := range # { if v&1 == 1 { delete(#, k) } }"},
	"map[string]*knot":  {"#[<string>] = <*knot>", "if k, ok := #[<string>]; ok { k.v++ }", "delete(#, <string>)"},
	"func(int64) int64": {"{ v := #(<int64>); sum += v }"},
	"term":              {"if k, ok := #.(*knot); ok { k.v++ }", "if p, ok := #.(pair); ok { # = p.second }"},
	"*int64":            {"*# += <int64>"},
	"parcel":            {"#.three[uint64(<int64>)%3]++", "#.knot = <*knot>", "#.row = #.three[1:]"},
	"slab":              {"#[uint64(<int64>)%70] += <int64>"},
	"error":             {"if f, ok := #.(*flaw); ok { f.at++ }", "if cause := errors.Unwrap(#); cause != nil { # = cause }"},
}

func (d *dynamicWriter) change(typ string) {
	v := d.variable(typ)
	d.line("%s", d.expand(strings.ReplaceAll(pick(d.writer, changes[typ]...), "#", v), 1))
}

func (d *dynamicWriter) expression(typ string, depth int) string {
	if v, ok := d.find(func(v variable) bool { return v.typ == typ }); ok && (depth <= 0 || d.oneIn(2)) {
		return v.name
	}
	if depth <= 0 {
		return d.expand(makings[typ][0], 0)
	}
	return d.expand(pick(d.writer, makings[typ]...), depth-1)
}

// expand fills in the operands of a making or a change.
func (d *dynamicWriter) expand(text string, depth int) string {
	text = strings.ReplaceAll(text, "<v>", d.ofType("int64"))
	for strings.Contains(text, "<n>") {
		text = strings.Replace(text, "<n>", d.size(), 1)
	}
	for _, t := range dynamicTypes {
		for operand := "<" + t.name + ">"; strings.Contains(text, operand); {
			text = strings.Replace(text, operand, d.expression(t.name, depth), 1)
		}
	}
	return text
}
