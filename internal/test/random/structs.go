package random

import (
	"fmt"
	"strings"
)

// aggregate returns a struct or an array type, and its numbers as paths from an element.
func (e *everyday) aggregate(depth int) (typ string, leaves []term) {
	part := func() (string, []term) {
		if depth > 0 && e.oneIn(4) {
			return e.aggregate(depth - 1)
		}
		typ := pick(e.writer, e.numberType(), e.numberType(), e.main, e.main, e.main, e.main, e.main, "bool")
		return typ, []term{{typ: typ}}
	}
	include := func(step string, inner []term) {
		for _, t := range inner {
			t.text = step + t.text
			leaves = append(leaves, t)
		}
	}
	if e.sometimes(4, "array of fields") {
		elem, inner := part()
		n := 2 + e.IntN(4)
		for i := range n {
			include(fmt.Sprintf("[%d]", i), inner)
		}
		return fmt.Sprintf("[%d]%s", n, elem), leaves
	}
	var fields []string
	for i := range 2 + e.IntN(2+4*depth) {
		field, inner := part()
		fields = append(fields, fmt.Sprintf("f%d %s", i, field))
		include(fmt.Sprint(".f", i), inner)
	}
	return "struct{ " + strings.Join(fields, "; ") + " }", leaves
}

// structs writes a step on each element of a slice of structs or arrays.
func (e *everyday) structs() {
	e.begin(pick(e.writer, 1, 1, 1, 2))
	e.preface()
	typ, leaves := e.aggregate(1)
	e.Declarations = fmt.Sprintf("type element%d %s\n\n", e.Seed, typ)
	elements := func(place string) string { return e.slice(fmt.Sprint("element", e.Seed), items) + "[" + place + "]" }
	own := pick(e.writer, "cell", "cell", "cell", "cell", "w*h-1-cell", "x*h+y")
	step := func(to, from string) {
		for _, target := range leaves {
			if e.oneIn(3) {
				continue
			}
			a, b := pick(e.writer, target, pick(e.writer, leaves...)), pick(e.writer, leaves...)
			a, b = term{from + a.text, a.typ, true}, term{from + b.text, b.typ, true}
			text := fmt.Sprintf("%s%s = %s", to, target.text, e.join(target.typ, a, b))
			if e.sometimes(8, "field under a condition") {
				text = fmt.Sprintf("if %s { %s }", e.test(b), text)
			}
			if e.line("%s", text); e.sometimes(30, "return between fields") {
				e.line("if %s { return }", e.test(a))
			}
		}
	}
	e.choose(
		choice{"element through a pointer", 4, func() { e.line("p := &%s; _ = p", elements(own)); step("p", "p") }},
		choice{"element by index", 1, func() { p := elements(own); step(p, p) }},
		choice{"element that is copied and put back", 3, func() {
			p := elements(own)
			e.line("p := %s", p)
			step("p", "p")
			e.line("%s = p", p)
		}},
		choice{"element from another slice", 3, func() {
			e.line("from := %s", elements(pick(e.writer, own, "cell", "min(cell+1, w*h-1)")))
			e.line("to := from")
			step("to", "from")
			e.line("%s = to", elements(own))
		}},
		choice{"fields from another slice", 2, func() {
			e.line("from := &%s; _ = from", elements("cell"))
			e.line("to := &%s; _ = to", elements(own))
			step("to", "from")
		}},
		choice{"number from an element", 2, func() {
			e.line("p := &%s", elements(own))
			for _, t := range leaves[:min(len(leaves), 6)] {
				e.let(term{"p" + t.text, t.typ, false})
			}
			last := len(e.values) - 1
			e.keep(e.let(term{e.join(e.main, e.values[last], e.values[last-1], pick(e.writer, e.values...)), e.main, true}))
		}},
	)
}
