package random

import "fmt"

// An operand has one number for each of the n iterations of a loop.
type operand struct {
	term                          // less its text
	element func(i string) string // can be assigned to, unless the operand is read-only
	field   string                // makes the number of an element, as a format
	width   int                   // if not zero, an element is an array whose numbers are all used
	row     string                // a slice of just those elements, if there is one
}

func (o operand) at(i string) string { return fmt.Sprintf(o.field, o.element(i)) }

// An axis is the places that have an operand each.
type axis struct{ place, count string }

// newOperand chooses a type of element, and the number in it. A written one's can be assigned to.
func (e *everyday) newOperand(written bool) (o operand, elem string) {
	o = operand{term: term{typ: e.numberType(), large: written}, field: "%s"}
	elem = o.typ
	e.choose(
		choice{"elements that are numbers", 24, func() {}},
		choice{"elements that are bools", 1, func() { o.typ, elem = "bool", "bool" }},
		choice{"elements that are structs", 2, func() { elem, o.field = "tagged["+o.typ+"]", "%s.value" }},
		choice{"elements that are arrays", 2, func() {
			elem, o.field = fmt.Sprintf("[%d]%s", 2+e.IntN(3), o.typ), fmt.Sprintf("%%s[%d]", e.IntN(2))
		}},
		choice{"elements whose numbers are all used", 5, func() {
			o.width = pick(e.writer, 2, 2, 3, 3, 4, 4, 5, 6, 8)
			if elem, o.field = fmt.Sprintf("[%d]%s", o.width, o.typ), "%[1]s[0]"; !written {
				for n := 1; n < o.width; n++ {
					o.field = fmt.Sprintf(pick(e.writer, "max(%s, %%[1]s[%d])", "(%s - %%[1]s[%d])"), o.field, n)
				}
				o.large = true
			}
		}},
		choice{"elements that are complex", onlyIf(!written, 1), func() { o.typ, elem, o.field = "float32", "complex64", "imag(%s)" }},
	)
	return o, elem
}

func onlyIf(possible bool, weight int) int {
	if possible {
		return weight
	}
	return 0
}

func indexed(format string, args ...any) func(string) string {
	return func(i string) string { return fill(fmt.Sprintf(format, args...), "$I", i) }
}

// rowAlong returns an operand whose elements are adjacent.
func (e *everyday) rowAlong(a axis, written bool) operand {
	o, elem := e.newOperand(written)
	pitch := "n"
	if e.sometimes(6, "padded rows") {
		pitch = pick(e.writer, "(n+3)", "(n+m)")
	}
	flat := func() string { return e.slice(elem, a.count+"*"+pitch) }
	sliced := func(format string, args ...any) {
		o.row = e.name("r")
		e.line("%s := %s; _ = %[1]s", o.row, fmt.Sprintf(format, args...))
		o.element = indexed("%s[$I]", o.row)
	}
	matrix := func() string { return fmt.Sprintf("(matrix[%s]{%s, %s, n})", elem, flat(), pitch) }
	fixed := e.Everyday.Fixed
	e.choose(
		choice{"row by index", 8, func() { o.element = indexed("%s[%s*%s+$I]", flat(), a.place, pitch) }},
		choice{"row by helper", onlyIf(pitch == "n", 8), func() { sliced("rowOf(%s, %s, n)", flat(), a.place) }},
		choice{"row by slicing", 4, func() { sliced("%s[%s*%s:][:n]", flat(), a.place, pitch) }},
		choice{"row by Row", 4, func() { sliced("%s.Row(%s)", matrix(), a.place) }},
		choice{"row by At", 4, func() { o.element = indexed("(*%s.At(%s, $I))", matrix(), a.place) }},
		choice{"row backwards", 1, func() { o.element = indexed("%s[%s*%s+n-1-$I]", flat(), a.place, pitch) }},
		choice{"row of every other element", 1, func() { o.element = indexed("%s[2*(%s*n+$I)+1]", e.slice(elem, "2*n*"+a.count), a.place) }},
		choice{"row that is an array", onlyIf(fixed > 0, 16), func() {
			sliced("%s[%s][:]", e.slice(fmt.Sprintf("[%d]%s", fixed, elem), a.count), a.place)
		}},
		choice{"row that is a slice of its own", onlyIf(e.oneIn(2), 1), func() {
			sliced("%s[%s]", e.param("[][]"+elem, "trial.Nested[%s](k, %s, n)", elem, a.count), a.place)
		}},
		choice{"row that overlaps the next", onlyIf(!written, 1), func() { o.element = indexed("%s[9*%s+$I]", e.slice(elem, "n+9*"+a.count), a.place) }},
	)
	return o
}

// columnAlong returns an operand whose elements are each beside that of the next place. Each layer has its own.
func (e *everyday) columnAlong(a, layers axis, written bool) operand {
	o, elem := e.newOperand(written)
	all, row := e.slice(elem, layers.count+"*n*"+a.count), "("+layers.place+"*n+$I)"
	e.choose(
		choice{"column by index", 3, func() { o.element = indexed("%s[%s*%s+%s]", all, row, a.count, a.place) }},
		choice{"column by At", 1, func() {
			o.element = indexed("(*matrix[%s]{%s, %s, %[3]s}.At(%s, %s))", elem, all, a.count, row, a.place)
		}},
	)
	return o
}

// alone is the axis of an operand that all items share.
var alone = axis{"0", "1"}

// along returns a row or a column.
func (e *everyday) along(a, layers axis) operand {
	if e.oneIn(2) {
		return e.columnAlong(a, layers, false)
	}
	return e.rowAlong(axis{fmt.Sprintf("(%s*%s+%s)", layers.place, a.count, a.place), layers.count + "*" + a.count}, false)
}

// vector returns an operand that all items share. Its length may be what tells the kernel n.
func (e *everyday) vector() operand {
	o, elem := e.newOperand(false)
	o.row = e.slice(elem, "n")
	if o.element = indexed("%s[$I]", o.row); e.Everyday.Fixed == 0 && e.sometimes(2, "count that is a length") {
		e.line("n = len(%s)", o.row)
	}
	return o
}
