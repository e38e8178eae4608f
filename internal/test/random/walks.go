package random

import "fmt"

// One product in bytesEvery is for tensor cores.
const bytesEvery = 4

// fix makes n a constant in some kernels.
func (e *everyday) fix(counts ...int) {
	if e.sometimes(8, "constant count") {
		e.Everyday.Fixed = pick(e.writer, counts...)
		e.line("n = %d", e.Everyday.Fixed)
	}
}

func (e *everyday) keepAll(results []term) {
	for _, t := range results {
		e.keep(t)
	}
}

func (e *everyday) rows() {
	e.walk(func(written bool) operand { return e.rowAlong(axis{"cell", items}, written) })
}

func (e *everyday) columns() {
	e.walk(func(written bool) operand { return e.columnAlong(axis{"x", "w"}, axis{"y", "h"}, written) })
}

// walk writes passes over operands of the item's own.
func (e *everyday) walk(own func(written bool) operand) {
	e.begin(pick(e.writer, 1, 1, 1, 1, 2))
	e.fix(37, 70, 261, 300)
	var shared, written []operand
	if e.sometimes(3, "shared vector") {
		shared = append(shared, e.vector())
	}
	e.preface()
	if e.sometimes(8, "loop over a slice as it is") {
		e.strided()
		return
	}
	sources := []operand{own(false)}
	if e.sometimes(2, "written operand") {
		if written = append(written, own(true)); e.sometimes(4, "work in place") {
			sources = written
		}
	}
	if e.sometimes(5, "second operand") {
		sources = append(sources, own(false))
	}
	var optional []operand
	if e.sometimes(8, "operand under a condition") {
		optional = append(optional, own(false))
	}
	passes := func() {
		for n := range pick(e.writer, 1, 1, 1, 2, 2, 3) {
			p := pass{count: "n", read: append(sources, shared...), optional: optional, steps: pick(e.writer, 1, 1, 1, 2, 3)}
			if n > 0 && written != nil && e.sometimes(2, "pass over what was written") {
				p.read = written
			}
			if written != nil && !e.oneIn(4) {
				p.written, p.steps = written, e.IntN(2)
			}
			e.between(sources[0], written)
			e.keepAll(e.pass(p))
		}
		e.between(sources[0], written)
	}
	switch {
	case e.sometimes(12, "passes within a loop"):
		e.block("for range m", passes)
	case e.sometimes(20, "passes under a condition"):
		e.block("if "+pick(e.writer, "m > 1", "x&1 == 0", e.test()), passes)
	default:
		passes()
	}
}

// between writes code outside the loops that touches their operands.
func (e *everyday) between(source operand, written []operand) {
	place := pick(e.writer, "0", "(n-1)", "(n/2)")
	e.choose(
		choice{"nothing between passes", 20, func() {}},
		choice{"load of a written element", onlyIf(written != nil, 3), func() {
			e.keep(e.let(term{written[0].at(place), written[0].typ, true}))
		}},
		choice{"store of one element", onlyIf(written != nil, 3), func() {
			e.line("if n > 0 { %s = %s }", written[0].at(place), e.join(written[0].typ))
		}},
		choice{"slices.Max or Min", onlyIf(source.row != "" && source.field == "%s" && source.typ != "bool", 3), func() {
			e.keep(e.let(term{fmt.Sprintf("slices.%s(%s)", pick(e.writer, "Max", "Min"), source.row), source.typ, source.large}))
		}},
		choice{"counts in a private array", 1, func() {
			counts := e.name("c")
			e.line("var %s [8]int32", counts)
			e.line("for i := range n { %s[%s&7]++ }", counts, e.as("uint8", term{source.at("i"), source.typ, true}))
			e.keep(e.let(term{counts + "[x&7]", "int32", true}))
		}},
	)
}

// strided writes a loop whose counter is the index itself.
func (e *everyday) strided() {
	all, header := e.slice(e.main, items+"*n"), "for i := cell; i < len($S); i += w*h*d"
	if e.sometimes(3, "rows between offsets") {
		header = fill("for i := int($O[cell]); i < int($O[cell+1]); i++", "$O", e.param("[]int32", "trial.Offsets(k, %s, n)", items))
	} else if e.sometimes(2, "ragged rows") {
		all = e.param("[][]"+e.main, "trial.Ragged[%s](k, %s, n)", e.main, items) + "[cell]"
		header = pick(e.writer, "for i := range $S", "for i := range len($S)", "for i := len($S) - 1; i >= 0; i--", "for i := 1; i < len($S); i += 2",
			"for i := range n", "for i := range min(n/2, len($S))")
	}
	step, typ, carried := e.accumulator(pass{})
	e.block(fill(header, "$S", all), func() {
		v := e.let(term{text: all + "[i]", typ: e.main})
		e.line("%s", fill(step, "$V", e.join(typ, v), "$U", e.join(typ, v), "$C", e.test(v), "$I", "i"))
	})
	e.keepAll(carried)
}

// product pairs an operand that goes with X and one that goes with Y, either of which may be transposed.
func (e *everyday) product() {
	bytes := (e.Seed+1)%bytesEvery == 0
	if bytes {
		e.main = pick(e.writer, "int8", "int8", "uint8")
		e.Constructs["product of bytes"]++
	}
	dims := pick(e.writer, 2, 2, 3)
	if e.Everyday.Flat = dims == 2 && e.sometimes(3, "product over a flat range"); e.Everyday.Flat {
		e.line("x, y = %s", pick(e.writer, "x%w, x/w", "x%w, x/w", "x/h, x%h", "x-x/w*w, x/w"))
	}
	e.begin(dims)
	e.fix(17, 35, 70)
	p := pass{count: "n", steps: pick(e.writer, 1, 1, 1, 2)}
	if e.sometimes(6, "shared vector") {
		p.read = append(p.read, e.vector())
	}
	e.preface()
	batch := axis{"z", "d"}
	p.read = append([]operand{e.along(axis{"y", "h"}, batch), e.along(axis{"x", "w"}, pick(e.writer, batch, batch, alone))}, p.read...)
	if bytes {
		typ := pick(e.writer, "int32", "int32", "int32", "uint32", "int", "int16")
		sum := e.let(term{typ + "(" + e.join(typ) + ")", typ, true})
		e.iterate(p, func(_ string, operands []term, _ bool) {
			e.line("%s %s %s * %s", sum.text, pick(e.writer, "+=", "+=", "-="), e.as(typ, operands[0]), e.as(typ, operands[1]))
		})
		e.keep(sum)
		return
	}
	if e.sometimes(8, "sum in memory") {
		out := e.cellOf(e.main)
		if e.oneIn(2) {
			e.line("%s = 0", out)
		}
		e.iterate(p, func(_ string, operands []term, _ bool) { e.line("%s += %s", out, e.join(e.main, operands...)) })
		return
	}
	if e.sometimes(8, "sum of a term for each operand") {
		sum := e.let(term{e.main + "(" + e.join(e.main) + ")", e.main, true})
		e.iterate(p, func(_ string, operands []term, _ bool) {
			e.line("%s += %s + %s", sum.text, e.as(e.main, operands[0]), e.as(e.main, operands[1]))
		})
		e.keep(sum)
		return
	}
	if e.sometimes(10, "pass before a product") {
		e.keepAll(e.pass(pass{count: "n", read: p.read[:1], steps: 1}))
	}
	e.keepAll(e.pass(p))
	if e.sometimes(10, "second product") {
		e.keepAll(e.pass(p))
	}
}

// search compares the item's own operand with each of m that all items share.
func (e *everyday) search() {
	e.begin(pick(e.writer, 1, 1, 1, 2))
	e.fix(3, 17, 70)
	e.preface()
	own := e.along(axis{"x", "w"}, axis{"y", "h"})
	outer := pass{count: "m", steps: pick(e.writer, 1, 1, 2)}
	outer.inner = func(c string) []term {
		results := e.pass(pass{count: "n", read: []operand{e.along(axis{c, "m"}, alone), own}, steps: 1})
		if e.sometimes(4, "result for each pair") {
			e.line("%s[cell*m+%s] = %s", e.slice(results[0].typ, items+"*m"), c, results[0].text)
		}
		return results
	}
	e.keepAll(e.pass(outer))
}
