package random

import (
	"fmt"
	"slices"
)

// A driver's compiler matches small expressions to single instructions, such as a rotation, and may match one that is
// only alike. So an idiom is shallow, uses its operands again, and takes its constants from one place in the word.

const idiomsInKernel = 24

// An idiom writes an expression of the variables a, b and c, which have its type.
type idiom struct {
	*writer
	typ string
	cut int // a number of bits
}

func (w *writer) idioms() {
	w.Dims, w.Cells = 1, 4
	w.line("own := in.Out[4*x : 4*x+4 : 4*x+4]")
	w.line("seeds, records := (*[%d]int64)(in.C[x:]), (*[%[1]d]record)(in.Records[x:])", 3*idiomsInKernel)
	w.line("_, _ = seeds, records")
	for n := range idiomsInKernel {
		i := idiom{writer: w, typ: pick(w, pick(w, signed...), pick(w, signed...), pick(w, unsigned...), pick(w, integers...), pick(w, floats...))}
		var result string
		from := "seeds[%d]"
		if slices.Contains(floats, i.typ) {
			from, result = "records[%d].Weight", "word("+i.float(1+w.IntN(2))+")"
		} else {
			width := widthOf(i.typ)
			i.cut = pick(w, 1, width/4, width/2, width-1, 1+w.IntN(width-1))
			result = pick(w, i.pair(1), i.pair(1), i.pair(2), i.term(3))
			result = pick(w, result, result, result, "bit("+result+pick(w, " != 0", " > 0", " < a")+")")
		}
		operand := func(k int) string { return i.typ + "(" + fmt.Sprintf(from, 3*n+k) + ")" }
		w.line("{ a, b, c := %s, %s, %s; _, _, _ = a, b, c; own[%d] = own[%[4]d]*31 ^ int64(%s) }", operand(0), operand(1), operand(2), n%4, result)
	}
}

func (i idiom) variable() string { return pick(i.writer, "a", "a", "a", "a", "b", "b", "c") }

func (i idiom) count() int { return pick(i.writer, i.cut, widthOf(i.typ)-i.cut) }

// mask returns a constant that is not zero, and whose bits change at the cut.
func (i idiom) mask() string {
	bit := uint64(1) << i.count()
	return literal(i.typ, pick(i.writer, bit, bit, bit-1, bit-1, -bit, bit+1, 1, ^uint64(0)))
}

func (i idiom) pair(depth int) (e string) {
	x, y := i.term(depth), i.term(depth)
	i.choose(
		choice{"idiom: operator", 8, func() {
			e = "(" + x + pick(i.writer, " + ", " + ", " - ", " | ", " ^ ", " & ", " &^ ", " * ") + y + ")"
		}},
		choice{"idiom: extreme", 1, func() { e = pick(i.writer, "min(", "max(") + x + ", " + y + ")" }},
		choice{"idiom: choice", 2, func() {
			e = fmt.Sprintf("either(%s, %s, %s)", i.comparison(x, y), x, pick(i.writer, y, y, "-("+x+")", "0", i.mask()))
		}},
		choice{"idiom: carry", 1, func() {
			e = fmt.Sprintf("(%s%s%s(bit(%s)))", x, pick(i.writer, " + ", " - "), i.typ, i.comparison(x, y))
		}},
		choice{"idiom: wide product", 1, func() {
			e = fmt.Sprintf("%s(%s(%s) * %[2]s(%[4]s) >> %d)", i.typ, pick(i.writer, "int64", "uint64"), x, y, min(pick(i.writer, i.cut, widthOf(i.typ)), 63))
		}},
	)
	return e
}

func (i idiom) comparison(x, y string) string {
	return x + pick(i.writer, " < ", " <= ", " > ", " >= ", " == ", " != ") + pick(i.writer, y, y, "0", i.variable())
}

func (i idiom) term(depth int) (e string) {
	if depth == 0 {
		return i.variable()
	}
	x, width := i.term(depth-1), widthOf(i.typ)
	set := func(format string, args ...any) func() {
		return func() { e = "(" + fmt.Sprintf(format, args...) + ")" }
	}
	shift, other := pick(i.writer, "<<", ">>"), pick(i.writer, integers...)
	i.choose(
		choice{"idiom: operand", 3, set("%s", x)},
		choice{"idiom: shift", 8, set("%s %s %d", x, shift, i.count())},
		choice{"idiom: shift by an operand", 2, set("%s %s (%suint8(c)&%d)", x, shift, pick(i.writer, "", "-", fmt.Sprint(width, " - ")), width-1)},
		choice{"idiom: constant", 5, set("%s %s %s", x, pick(i.writer, "&", "&", "|", "^", "+", "-", "*", "*", "/", "%"), i.mask())},
		choice{"idiom: negation", 2, set("%s%s", pick(i.writer, "-", "^"), x)},
		choice{"idiom: conversion", 3, set("%s(%s(%s))", i.typ, other, x)},
		choice{"idiom: shift in another type", 2, set("%s(%s(%s) %s %d)", i.typ, other, x, shift, i.count()%widthOf(other))},
		choice{"idiom: limit", 1, set("%s(%s, %s)", pick(i.writer, "min", "max"), x, pick(i.writer, "0", i.mask()))},
		choice{"idiom: math/bits", 1, set("%s(bits.%s%d(uint%[3]d(%s)))", i.typ, pick(i.writer, "Len", "TrailingZeros", "OnesCount", "Reverse"), width, x)},
		choice{"idiom: pair", 2 * min(depth-1, 1), func() { e = i.pair(depth - 1) }},
	)
	return e
}

// float returns an expression in which a zero's sign or a NaN shows a wrong match.
func (i idiom) float(depth int) (e string) {
	if depth == 0 {
		return i.variable()
	}
	x := i.float(depth - 1)
	y := pick(i.writer, i.float(depth-1), i.float(depth-1), "0", "1", "(-1)", "2")
	set := func(format string, args ...any) func() {
		return func() { e = i.typ + "(" + fmt.Sprintf(format, args...) + ")" }
	}
	i.choose(
		choice{"idiom: float arithmetic", 3, set("%s %s %s", y, pick(i.writer, "+", "-", "*", "/"), x)},
		choice{"idiom: float negation", 1, set("-%s", x)},
		choice{"idiom: float extreme", 1, set("%s(%s, %s)", pick(i.writer, "min", "max"), x, y)},
		choice{"idiom: float choice", 4, set("either(%s(%s), %s, %s)", pick(i.writer, "", "!"), i.comparison(x, y), x, pick(i.writer, y, y, "-"+x))},
		choice{"idiom: float function", 1, set("math.%s(float64(%s))", pick(i.writer, "Abs", "Floor", "Trunc", "Sqrt"), x)},
		choice{"idiom: float conversion", 1, set("%s(whole(%s))", pick(i.writer, integers...), x)},
	)
	return e
}
