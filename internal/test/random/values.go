package random

import (
	"fmt"
	"slices"
	"strings"
)

var (
	signed   = []string{"int8", "int16", "int32", "int64", "int"}
	unsigned = []string{"uint8", "uint16", "uint32", "uint64", "uint", "uintptr"}
	integers = slices.Concat(signed, unsigned)
	floats   = []string{"float32", "float64"}
	numbers  = slices.Concat(integers, floats)
)

func widthOf(typ string) int {
	for _, bits := range []int{8, 16, 32} {
		if strings.HasSuffix(typ, fmt.Sprint(bits)) {
			return bits
		}
	}
	return 64
}

// constant returns a constant that fits the type and is not zero.
func (w *writer) constant(typ string) string {
	if slices.Contains(floats, typ) {
		return pick(w, "1", "-1", "0.5", "3", "0.1", "-2.75", "1e10", "1e-30", "3.4e38", "1e-45")
	}
	bits := widthOf(typ)
	top := ^uint64(0) >> (64 - bits)
	return literal(typ, pick(w, 1, 2, 3, 7, 10, 64, 1<<w.IntN(bits), top, top>>1, top>>1+1, top-1, w.Uint64()&top|1))
}

// literal returns the low bits of n, as a constant that fits an integer type.
func literal(typ string, n uint64) string {
	spare := 64 - widthOf(typ)
	if slices.Contains(signed, typ) {
		return fmt.Sprintf("(%d)", int64(n<<spare)>>spare)
	}
	return fmt.Sprint(n << spare >> spare)
}

// operand returns a constant or a value.
func (w *writer) operand(typ string, depth int) string {
	if w.oneIn(3) {
		return w.constant(typ)
	}
	return w.value(typ, depth)
}

// value returns an expression that is not constant, has no effect and cannot panic.
func (w *writer) value(typ string, depth int) (e string) {
	if typ == "bool" {
		return w.condition(depth)
	}
	if depth <= 0 {
		return w.leaf(typ)
	}
	a, b := func() string { return w.value(typ, depth-1) }, func() string { return w.operand(typ, depth-1) }
	set := func(format string, args ...any) { e = typ + "(" + fmt.Sprintf(format, args...) + ")" }
	common := []choice{
		{"variable", 3, func() { e = w.leaf(typ) }},
		{"add, subtract, multiply", 6, func() { set("%s %s %s", a(), pick(w, "+", "-", "*"), b()) }},
		{"constant on the left", 1, func() { set("%s %s %s", w.constant(typ), pick(w, "-", "*"), a()) }},
		{"negate", 1, func() { set("-%s", a()) }},
		{"min, max", 2, func() { set("%s(%s, %s)", pick(w, "min", "max"), a(), b()) }},
		{"conversion", 4, func() { set("%s", w.value(pick(w, integers...), depth-1)) }},
		{"generic call", 1, func() { set("either(%s, %s, %s)", w.condition(depth-1), a(), b()) }},
	}
	if slices.Contains(floats, typ) {
		w.choose(append(common,
			choice{"float division", 2, func() { set("%s / %s", a(), b()) }},
			choice{"float conversion", 2, func() { set("%s", w.value(pick(w, floats...), depth-1)) }},
			choice{"exact math", 3, func() {
				set("math.%s(float64(%s))", pick(w, "Sqrt", "Abs", "Floor", "Ceil", "Trunc", "Round", "RoundToEven"),
					pick(w, a(), a(), a(), fmt.Sprintf("either(%s, %s, 2.5)", w.condition(0), pick(w, "math.NaN()", "math.Inf(-1)", "3e38"))))
			}},
			choice{"float from bits", 1, func() { set("math.Float32frombits(%s)", w.value("uint32", depth-1)) }},
		)...)
		return e
	}
	w.choose(append(common,
		choice{"bitwise", 4, func() { set("%s %s %s", a(), pick(w, "&", "|", "^", "&^"), b()) }},
		choice{"complement", 1, func() { set("^%s", a()) }},
		choice{"shift", 4, func() { set("%s %s %s", a(), pick(w, "<<", ">>"), w.count(depth-1)) }},
		choice{"division", 3, func() { set("%s %s %s", a(), pick(w, "/", "%"), pick(w, w.constant(typ), "("+a()+"|1)")) }},
		choice{"float to integer", 1, func() { set("whole(%s)", w.value(pick(w, floats...), depth-1)) }},
		choice{"bool to integer", 1, func() { set("bit(%s)", w.condition(depth-1)) }},
		choice{"math/bits", 1, func() {
			bits := pick(w, 8, 16, 32, 64)
			set("bits.%s%d(%s)", pick(w, "Len", "OnesCount", "LeadingZeros", "TrailingZeros", "Reverse"), bits,
				w.value(fmt.Sprint("uint", bits), depth-1))
		}},
	)...)
	return e
}

// count returns a shift count, which may pass any width but is not negative.
func (w *writer) count(depth int) string {
	switch w.IntN(4) {
	case 0:
		return pick(w, "1", "3", "7", "8", "15", "16", "31", "32", "33", "63", "64", "65")
	case 1:
		return w.value(pick(w, unsigned...), depth)
	default:
		return fmt.Sprintf("(%s & %s)", w.value(pick(w, integers...), depth), pick(w, "7", "31", "63", "127"))
	}
}

// leaf reads a variable, or a part of one.
func (w *writer) leaf(typ string) string {
	if v, ok := w.find(func(v variable) bool { return v.typ == typ }); ok && !w.oneIn(4) {
		return v.name
	}
	place, from := w.place(false)
	if slices.Contains(floats, from) && !slices.Contains(floats, typ) {
		place = "whole(" + place + ")"
	}
	return typ + "(" + place + ")"
}

// place returns a number's variable, element or field, and its type.
func (w *writer) place(assigned bool) (expression, typ string) {
	v, _ := w.find(func(v variable) bool {
		return (!assigned || !v.fixed) &&
			(slices.Contains(numbers, v.typ) || slices.Contains([]string{"[4]int64", "record", "*int64", "*record"}, v.typ))
	})
	some := func() string {
		v, _ := w.find(func(v variable) bool { return slices.Contains(integers, v.typ) })
		return v.name
	}
	switch v.typ {
	case "[4]int64":
		return fmt.Sprintf("%s[%s]", v.name, pick(w, "0", "1", "3", some()+"&3")), "int64"
	case "*int64":
		return "(*" + v.name + ")", "int64"
	case "record", "*record":
		field := pick(w, [2]string{"Tag", "int8"}, [2]string{"Big", "int64"}, [2]string{"Weight", "float32"},
			[2]string{"Parts[" + some() + "&1]", "uint16"}, [2]string{"Parts[2]", "uint16"})
		return v.name + "." + field[0], field[1]
	}
	return v.name, v.typ
}

func (w *writer) relation() string { return pick(w, "<", "<=", ">", ">=", "==", "!=") }

// condition returns a bool, under the rules of value.
func (w *writer) condition(depth int) (e string) {
	set := func(format string, args ...any) { e = "(" + fmt.Sprintf(format, args...) + ")" }
	deeper := min(max(depth, 0), 1)
	w.choose(
		choice{"comparison", 8, func() {
			typ := pick(w, numbers...)
			set("%s %s %s", w.value(typ, depth-1), w.relation(), w.operand(typ, depth-1))
		}},
		choice{"bit test", 3, func() { set("%s&%d == 0", w.leaf("uint8"), 1<<w.IntN(4)) }},
		choice{"bool variable", 1, func() { e = w.ofType("bool") }},
		choice{"aggregate equality", 1, func() {
			typ := pick(w, "[4]int64", "record", "*int64", "shape")
			set("%s %s %s", w.ofType(typ), pick(w, "==", "!="), w.ofType(typ))
		}},
		choice{"string comparison", 1, func() { set("%s %s %s", w.ofType("string"), w.relation(), w.ofType("string")) }},
		choice{"and, or", 3 * deeper, func() { set("%s %s %s", w.condition(depth-1), pick(w, "&&", "||"), w.condition(depth-1)) }},
		choice{"not", deeper, func() { set("!%s", w.condition(depth-1)) }},
	)
	return e
}
