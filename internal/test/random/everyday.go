package random

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/test/trial"
)

// Scheduled returns an everyday kernel, of the kinds that schedules are made for. It has parameters of its own, after
// those of [trial.Sizes]. Most are plain enough to get a schedule, and the rest come close.
func Scheduled(seed uint64) Kernel {
	return write(seed, func(w *writer) {
		e := &everyday{writer: w}
		e.Everyday, e.FastMath = new(trial.Everyday), w.oneIn(4)
		e.Everyday.Exact, e.Measured = e.FastMath, w.oneIn(2)
		e.main = pick(w, "float32", "float32", pick(w, numbers...), pick(w, numbers...), pick(w, numbers...))
		family := func(f trial.Family, weight int, write func()) choice {
			return choice{string(f), weight, func() { e.Everyday.Family = f; write() }}
		}
		w.choose(
			family(trial.Rows, 30, e.rows), family(trial.Columns, 10, e.columns), family(trial.Products, 16, e.product),
			family(trial.Searches, 8, e.search), family(trial.Atomics, 22, e.atomics),
			family(trial.Structs, 11, e.structs), family(trial.Structs, 7, e.runs), family(trial.Stencils, 16, e.stencil),
		)
	})
}

// A Param is a parameter of an everyday kernel.
type Param struct {
	Name, Type string
	Make       string // an expression of the sizes, and of the trial.Maker k
}

// An everyday writes a kernel of one family.
type everyday struct {
	*writer
	main   string // the type that most of its numbers have
	values []term // in scope
}

// A term is an expression that has no effect and cannot panic.
type term struct {
	text, typ string
	large     bool // it may be, though the data is small
}

func isFloat(typ string) bool { return slices.Contains(floats, typ) }

// sometimes reports whether to write a construct, and counts it if so.
func (e *everyday) sometimes(oneIn int, construct string) bool {
	yes := e.oneIn(oneIn)
	if yes {
		e.Constructs[construct]++
	}
	return yes
}

func (e *everyday) param(typ, format string, args ...any) string {
	p := Param{e.name("p"), typ, fmt.Sprintf(format, args...)}
	e.Params = append(e.Params, p)
	return p.Name
}

func (e *everyday) slice(elem, length string) string {
	return e.param("[]"+elem, "trial.Slice[%s](k, %s)", elem, length)
}

func (e *everyday) numberType() string {
	if e.oneIn(4) {
		return pick(e.writer, numbers...)
	}
	return e.main
}

// begin sets the dimensions, and declares the item's number as cell.
func (e *everyday) begin(dims int) {
	e.Dims = dims
	e.line("cell := %s; _ = cell", []string{"x", "y*w + x", "(z*h+y)*w + x"}[dims-1])
	if e.sometimes(3, "scalar parameter") {
		e.values = append(e.values, term{text: e.param(e.main, "trial.Number[%s](k)", e.main), typ: e.main})
	}
}

// items is how many there are in the range.
const items = "w*h*d"

// let names the value of an expression, which may panic, and brings it into scope.
func (e *everyday) let(t term) term {
	name := e.name("v")
	e.line("%s := %s; _ = %[1]s", name, t.text)
	t.text = name
	e.values = append(e.values, t)
	return t
}

// within forgets the values that body brings into scope.
func (e *everyday) within(body func()) {
	known := len(e.values)
	e.scope(body)
	e.values = e.values[:known]
}

// block writes body between braces.
func (e *everyday) block(header string, body func()) {
	e.line("%s {", header)
	e.within(body)
	e.line("}")
}

// as converts a term. Where floats may be reordered, it makes them small, so that no sum of them rounds.
func (e *everyday) as(typ string, t term) string {
	text, small := t.text, e.Everyday.Exact && isFloat(typ) && t.typ != "bool" && (t.large || !isFloat(t.typ))
	switch {
	case t.typ == typ && !small:
		return text
	case typ == "bool":
		return "(" + text + " > 1)"
	case t.typ == "bool":
		text = "bit(" + text + ")"
	case isFloat(t.typ) && (small || !isFloat(typ)):
		text = "whole(" + text + ")"
	}
	if small {
		text += "&3"
	}
	return typ + "(" + text + ")"
}

// join returns an expression of all the operands, and perhaps of one more value. Only its first operation can make
// a small float much larger.
func (e *everyday) join(typ string, operands ...term) string {
	if typ == "bool" {
		return e.test(operands...)
	}
	if len(e.values) > 0 && (len(operands) == 0 || e.oneIn(4)) {
		operands = append(slices.Clone(operands), pick(e.writer, e.values...))
	}
	if len(operands) == 0 {
		operands = []term{{text: "x", typ: "int"}}
	}
	text := e.as(typ, operands[0])
	if len(operands) == 1 {
		return fill(pick(e.writer, "$A", "$A", "$A", "$T($A*$A)", "($A + 1)", "max($A, 0)", "$T($A*3)"), "$A", text, "$T", typ)
	}
	for i, t := range operands[1:] {
		forms := []string{"($A + $B)", "($A - $B)", "min($A, $B)", "max($A, $B)", "either($A < $B, $A, $B+1)"}
		if !isFloat(typ) {
			forms = append(forms, "($A ^ $B)", "$T(bits.OnesCount64(uint64($A & $B)))", "($A >> (uint8($B) & 7))")
		}
		if i == 0 || !e.Everyday.Exact {
			forms = append(forms, "$T($A*$B)", "$T($A*$B)", "$T($A*$B)", "$T($A*$B)", "squared($A - $B)")
		}
		text = fill(pick(e.writer, forms...), "$A", text, "$B", e.as(typ, t), "$T", typ)
	}
	return text
}

// test returns a condition on the operands.
func (e *everyday) test(operands ...term) string {
	if len(operands) == 1 && operands[0].typ == "bool" {
		return operands[0].text
	}
	typ := e.numberType()
	return fmt.Sprintf("(%s %s %s)", e.join(typ, operands...), e.relation(), pick(e.writer, "1", "2", e.join(typ)))
}

// preface writes code that comes before a kernel's loops or atomics.
func (e *everyday) preface() {
	if e.sometimes(4, "value of the item's own") {
		typ := e.numberType()
		e.let(term{text: e.slice(typ, items) + "[cell]", typ: typ})
	}
	if e.sometimes(8, "early return") {
		e.line("if %s { return }", pick(e.writer, "x >= w", "cell >= w*h*d", "x >= w", "n == 0", "x%3 == 1", "x == w-1", e.test()))
	}
	if e.sometimes(25, "check before the work") {
		e.gather(items, "cell")
	}
	if e.sometimes(25, "short table before the work") {
		e.shortTable("1", "0")
	}
}

// gather loads through an index from memory, whose check stays, and may fail.
func (e *everyday) gather(length, at string) term {
	index := e.let(term{text: e.param("[]int32", "trial.Indexes(k, %s, m)", length) + "[" + at + "]", typ: "int32"})
	if e.oneIn(3) {
		e.line(`if %s < 0 || int(%[1]s) >= m { panic("no such entry") }`, index.text)
		return index
	}
	return e.let(term{text: e.slice(e.main, "m") + "[" + index.text + "]", typ: e.main})
}

// shortTable loads through a byte of the item's row, from a table of m entries.
func (e *everyday) shortTable(width, at string) term {
	codes := e.param("[]uint8", "trial.Codes(k, %s*%s, m)", items, width)
	code := e.let(term{text: fmt.Sprintf("%s[cell*%s+%s]", codes, width, at), typ: "uint8"})
	return e.let(term{text: e.slice(e.main, "m") + "[" + code.text + "]", typ: e.main})
}

// keep stores a result in the item's own element of a new slice.
func (e *everyday) keep(t term) {
	out := e.slice(t.typ, items) + "[cell]"
	switch {
	case t.typ != "bool" && e.sometimes(6, "result that is added"):
		e.line("%s += %s", out, t.text)
	case e.sometimes(8, "result under a condition"):
		e.line("if %s { %s = %s }", e.test(), out, t.text)
	case e.sometimes(12, "loop on a result"):
		e.line("{ digits := %s; for digits > 9 { digits = digits/10 + digits%%10 }; %s[cell] = digits }", e.as("uint32", t), e.slice("uint32", items))
		e.line("%s = %s", out, t.text)
	case e.sometimes(6, "arithmetic after the loop"):
		e.line("%s = %s", out, e.join(t.typ, t, t))
		e.line("%s[cell] = %s", e.slice(t.typ, items), t.text)
	case !isFloat(t.typ) && t.typ != "bool" && e.sometimes(12, "atomic after the loop"):
		e.line("%s = %s", out, t.text)
		e.line("atomic.AddInt64(%s, int64(%s))", e.param("*int64", "trial.Pointer[int64](k)"), t.text)
	default:
		e.line("%s = %s", out, t.text)
	}
}

const sizeParams = "w, h, d, n, m"

// signature returns an everyday kernel's own parameters, and their names, each after a comma.
func (k Kernel) signature() (params, names string) {
	for _, p := range k.Params {
		params, names = params+", "+p.Name+" "+p.Type, names+", "+p.Name
	}
	return params, names
}

// wrap returns the source of pack number i, which is one everyday kernel, and its row in the table for package trial.
func (k Kernel) wrap(i int) (source, row string) {
	params, names := k.signature()
	place, sizes := []string{"it.X()", "0", "0"}, []string{"w", "1", "1"}
	for dim := range k.Dims {
		if sizes[dim] = "whd"[dim:][:1]; k.Everyday.Flat {
			continue
		}
		if place[dim] = "it." + "XYZ"[dim:][:1] + "()"; k.Measured {
			sizes[dim] = "it.Size()." + "XYZ"[dim:][:1]
		}
	}
	option := ""
	if k.FastMath {
		option = " fastmath"
	}
	source = fmt.Sprintf("\n%s\n//gokernel:kernel%s\nfunc pack%d(it kernel.Item, %s int%s) {\n\t%s(%s, n, m%s)\n}\n",
		k.Source, option, i, sizeParams, params, k.Name(), strings.Join(append(place, sizes...), ", "), names)
	var bind strings.Builder
	for _, p := range k.Params {
		fmt.Fprintf(&bind, "\t\t\t%s := %s\n", p.Name, p.Make)
	}
	return source, fmt.Sprintf(`		{Seed: %d, Dims: %d, Symbol: "k_pack%d", Everyday: &trial.Everyday{Family: %q, Fixed: %d, Flat: %t, Exact: %t,
			Bind: func(k *trial.Maker) (func(x, y, z int), func(*runtime.Queue, runtime.Grid)) {
			%s := k.W, k.H, k.D, k.N, k.M
%s			return func(x, y, z int) { %s(x, y, z, %[8]s%[11]s) }, func(q *runtime.Queue, g runtime.Grid) { launchPack%[3]d(q, g, %[8]s%[11]s) }
		}}},
`, k.Seed, k.Dims, i, k.Everyday.Family, k.Everyday.Fixed, k.Everyday.Flat, k.Everyday.Exact, sizeParams, &bind, k.Name(), names)
}
