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
		if e.sometimes(3, "field that the item picks") {
			include(fmt.Sprintf("[uint(x+n)%%%d]", n), inner)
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

// place returns an index that is the item's own, and the length of a slice that has it.
func (e *everyday) place() (index, length string) {
	e.choose(
		choice{"records in order", 8, func() { index, length = "cell", items }},
		choice{"records after an offset", 2, func() { index, length = "cell+n", items+"+n" }},
		choice{"records in padded rows", 2, func() { index, length = "y*(w+m)+x", "(h-1)*(w+m)+w" }},
		choice{"records out of order", 2, func() { index, length = pick(e.writer, "w*h-1-cell", "x*h+y"), items }},
	)
	return index, length
}

// step computes some fields of a record from those of another. Each template has $F for a field.
func (e *everyday) step(fields []term, to, from string) {
	read := func(field term) term { return term{fill(from, "$F", field.text), field.typ, true} }
	for _, target := range fields {
		if e.oneIn(3) {
			continue
		}
		a, b := read(pick(e.writer, target, pick(e.writer, fields...))), read(pick(e.writer, fields...))
		if strings.HasSuffix(from, "$F]") { // a statement may have only one index that can be out of range
			a, b = e.let(a), e.let(b)
		}
		text := fmt.Sprintf("%s = %s", fill(to, "$F", target.text), e.join(target.typ, a, b))
		if e.sometimes(8, "field under a condition") {
			text = fmt.Sprintf("if %s { %s }", e.test(b), text)
		}
		if e.line("%s", text); e.sometimes(30, "return between fields") {
			e.line("if %s { return }", e.test(a))
		} else if e.sometimes(30, "check between fields") {
			e.gather(items, "cell")
		}
	}
}

// runs writes a step on a few adjacent numbers for each item, as on the channels of a pixel.
func (e *everyday) runs() {
	e.begin(pick(e.writer, 1, 1, 2))
	e.preface()
	count := pick(e.writer, 2, 3, 3, 4, 5, 6, 9, 12)
	var fields []term
	for i := range count - e.IntN(2) {
		fields = append(fields, term{text: fmt.Sprint(i), typ: e.main})
	}
	run := func() string {
		own, length := e.place()
		skip := pick(e.writer, "0", "0", "0", "1", "m")
		// The last run may be cut short, after the last number in use.
		all := e.slice(e.main, fmt.Sprintf("%s+%d*(%s)-%d", skip, count, length, count-len(fields)))
		first := fmt.Sprintf("%s+%d*(%s)", skip, count, own)
		if e.oneIn(2) {
			return all + "[" + first + "+$F]"
		}
		name := e.name("r")
		e.line("%s := %s[%s : %[3]s+%d]; _ = %[1]s", name, all, first, len(fields))
		return name + "[$F]"
	}
	to := run()
	from := to
	if e.sometimes(2, "numbers from another slice") {
		from = run()
	}
	e.step(fields, to, from)
}

// structs writes a step on each element of a slice of structs or arrays.
func (e *everyday) structs() {
	e.begin(pick(e.writer, 1, 1, 1, 2))
	e.preface()
	typ, leaves := e.aggregate(1)
	e.Declarations = fmt.Sprintf("type element%d %s\n\n", e.Seed, typ)
	own, length := e.place()
	elements := func(place string) string { return e.slice(fmt.Sprint("element", e.Seed), length) + "[" + place + "]" }
	step := func(to, from string) { e.step(leaves, to+"$F", from+"$F") }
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
