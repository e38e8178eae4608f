package random

import (
	"fmt"
	"slices"
)

func (w *writer) language() {
	w.Dims, w.Cells, w.budget = 1, 4, 6+w.IntN(12)
	w.line("own := in.Out[4*x : 4*x+4 : 4*x+4]")
	w.line("sum := uint64(0)")
	w.vars = append(w.vars, variable{name: "own", typ: "[]int64", fixed: true})
	w.line("seeds := [4]int64(in.C[4*x:])")
	for i, from := range [][]string{integers, integers, numbers, numbers} {
		typ := pick(w, from...)
		w.declare(typ, "%s(seeds[%d])", typ, i)
	}
	w.declare("bool", "seeds[0] < seeds[1]")
	w.declare("string", "%q", pick(w, "naïve \xff 世界", "naive", "\x00*/\\", ""))
	w.declare("record", "in.Records[x]")
	array := w.declare("[4]int64", "seeds")
	w.declare("*int64", "&%s[seeds[2]&3]", array)
	w.declare("shape", "square{int32(seeds[3])}")
	w.line("finish := func() { own[0] ^= int64(sum) }")
	w.vars = append(w.vars, variable{name: "sum", typ: "uint64", fixed: true})
	for w.budget > 0 {
		w.statement()
	}
	w.digest(0)
	w.line("finish()")
}

// digest folds the variables from that one on into the kernel's result.
func (w *writer) digest(from int) {
	for _, v := range w.vars[from:] {
		switch {
		case v.name == "sum" || v.name == "own":
		case slices.Contains(integers, v.typ):
			w.line("sum = sum*31 + uint64(%s)", v.name)
		default:
			w.line("sum = sum*31 + %s", fmt.Sprintf(digests[v.typ], v.name))
		}
	}
}

var digests = map[string]string{
	"bool": "bit(%s)", "float32": "word(%s)", "float64": "word(%s)", "string": "uint64(len(%s))",
	"[4]int64": "total(%s[:])", "[]int64": "total(%s)", "*int64": "uint64(*%s)",
	"record": "hash(&%s)", "*record": "hash(%s)", "shape": "uint64(%s.area())",
}

// statements writes a few, whose variables count towards the result.
func (w *writer) statements() {
	known := len(w.vars)
	for range 1 + w.IntN(3) {
		w.statement()
	}
	w.digest(known)
}

func (w *writer) block() { w.scope(w.statements) }

func (w *writer) statement() {
	w.budget--
	w.choose(
		choice{"declaration", 8, func() {
			typ := pick(w, pick(w, numbers...), pick(w, numbers...), pick(w, integers...), "bool")
			w.declare(typ, "%s", w.value(typ, 3))
		}},
		choice{"assignment", 10, func() {
			place, typ := w.place(true)
			w.line("%s %s %s", place, pick(w, "=", "=", "+=", "-="), w.value(typ, 2))
		}},
		choice{"swap", 2, func() {
			a, typ := w.place(true)
			if b, ok := w.find(func(v variable) bool { return v.typ == typ && !v.fixed }); ok {
				w.line("%s, %s = %s, %s", a, b.name, b.name, w.value(typ, 1))
			}
		}},
		choice{"aggregate", 10, w.aggregate},
		choice{"operation that may panic", 3, w.risk},
		choice{"branch", w.nested(7), w.branch},
		choice{"loop", w.nested(6), w.repeat},
		choice{"break, continue", 4 * min(len(w.loops), 1), func() { w.leave(w.condition(1)) }},
		choice{"closure", w.nested(2), w.closure},
		choice{"early return", 1, func() {
			if !w.inClosure {
				w.line("if %s && %s { finish(); return }", w.condition(0), w.condition(0))
			}
		}},
		choice{"defer", 1, func() {
			if len(w.loops)+w.inGoto == 0 {
				w.line("defer func(v int64) { own[1] = own[1]*3 + v + int64(sum) }(%s)", w.value("int64", 1))
			}
		}},
	)
}

// aggregate declares or assigns a value that is not a number.
//
// A pointer that outlives the iteration of a loop that made its target needs memory without bound, which is refused.
// So an assignment takes only what was declared outside all loops.
func (w *writer) aggregate() {
	assign := w.oneIn(2)
	of := func(typ string) string {
		v, _ := w.find(func(v variable) bool { return v.typ == typ && (!assign || !v.inner) })
		return v.name
	}
	set := func(typ, format string, args ...any) {
		v, ok := w.find(func(v variable) bool { return v.typ == typ && !v.fixed })
		e := fmt.Sprintf(format, args...)
		if allocates := e == "new(int64)" || typ == "shape" && e[0] != '('; ok && assign && (!allocates || !w.repeats()) {
			w.line("%s = %s", v.name, e)
		} else {
			w.declare(typ, "%s", e)
		}
	}
	array, slice, record := of("[4]int64"), of("[]int64"), of("record")
	number := func() string { return w.value("int64", 1) }
	within := func(s string) string { return fmt.Sprintf("%s%%uint(len(%s)+1)", w.value("uint", 1), s) }
	w.choose(
		choice{"array value", 2, func() {
			set("[4]int64", "%s", pick(w, array, fmt.Sprintf("[4]int64{1: %s, 3: %s[0]}", number(), array), "rotated("+array+")"))
		}},
		choice{"struct value", 2, func() {
			set("record", "%s", pick(w, record, fmt.Sprintf("record{Big: %s, Tag: %s.Tag}", number(), record)))
		}},
		choice{"pointer", 3, func() {
			set("*int64", "%s", pick(w, "&"+array+"["+number()+"&3]", "&"+record+".Big", "&own["+number()+"&3]", "new(int64)", of("*int64")))
		}},
		choice{"pointer to struct", 1, func() { w.declare("*record", "&%s", record) }},
		choice{"slice", 3, func() {
			set("[]int64", "%s", pick(w, array+"[:]", array+"[1:3]", slice+"["+within(slice)+":]", slice+"[:"+within(slice)+"]", "own[1:]"))
		}},
		choice{"aliased argument", 2, func() { set("[]int64", "in.Twin[4*x : 4*x+3 : 4*x+3]") }},
		choice{"store through slice", 3, func() {
			w.line("if i := %s & 3; i < len(%s) { %[2]s[i] += %s }", w.value("int", 1), slice, number())
		}},
		choice{"copy", 2, func() {
			w.line("{ n := copy(%s, %s); sum += uint64(n) }", slice, pick(w, w.ofType("[]int64"), array+"[1:]", "in.C"))
		}},
		choice{"clear", 1, func() { w.line("clear(%s)", slice) }},
		choice{"append", 1, func() { w.declare("[]int64", "append(%s[:1], %s, %s)", array, number(), number()) }},
		choice{"make", 1, func() { w.declare("[]int64", "make([]int64, %s&3)", w.value("int", 1)) }},
		choice{"string", 2, func() {
			s := w.ofType("string")
			set("string", "%s", pick(w, s+"["+within(s)+":]", s+"[:"+within(s)+"]", `"naïf"`))
		}},
		choice{"interface", 2, func() {
			set("shape", "%s", pick(w, "square{"+w.value("int32", 1)+"}", "(*pile)(&"+array+")", "level("+w.value("uint8", 1)+")"))
		}},
		choice{"copies kept past their iteration", 1, func() {
			if !w.repeats() {
				w.keptCopies()
			}
		}},
		choice{"several results", 1, func() {
			w.line("{ hi, lo := halves(%s); sum += uint64(hi) - uint64(lo) }", number())
		}},
		choice{"complex", 1, func() {
			w.declare("float32", "imag(complex(%s, %s) - complex(%[2]s, 1))", w.value("float32", 1), w.value("float32", 1))
		}},
	)
}

// keptCopies writes a loop of copies that the translator would like to leave out, and may only if nothing can tell.
func (w *writer) keptCopies() {
	w.line("{ var text [2]byte; var all [3]string; var table, last [40]int64; least, place := \"~\", &last")
	w.line("for turn := range 3 { s, c := string(text[:]), table; _, _, _ = s, c, turn")
	for range 2 + w.IntN(4) {
		step := pick(w, "text[turn&1] += 1 + "+w.value("uint8", 0), "table[turn] += 1 + "+w.value("int64", 0), "all[turn] = s",
			"least = min(least, s)", "sum += bit(c == last)", "last = c", "place = &c", "sum += total(place[:3])")
		w.line("if %s { %s }", pick(w, "true", "true", w.condition(0)), step)
	}
	w.line("}; for _, s := range [...]string{least, all[0], all[1]} { for _, r := range s { sum = sum*3 + uint64(r) } }; sum += total(place[:3]) }")
}

// risk writes an operation that panics for some inputs.
func (w *writer) risk() {
	typ := pick(w, integers...)
	small := func() string { return fmt.Sprintf("%s%%%d", w.value(pick(w, integers...), 1), pick(w, 2, 3, 5)) }
	slice := w.ofType("[]int64")
	w.choose(
		choice{"checked division", 3, func() { w.declare(typ, "%s %s %s", w.value(typ, 1), pick(w, "/", "%"), w.leaf(typ)) }},
		choice{"checked shift", 2, func() {
			w.declare(typ, "%s %s (%s %% 70)", w.value(typ, 1), pick(w, "<<", ">>"), w.leaf(pick(w, signed...)))
		}},
		choice{"checked index", 4, func() { w.declare("int64", "%s[%s]", pick(w, slice, w.ofType("[4]int64")), small()) }},
		choice{"checked string index", 1, func() { w.declare("uint8", "%s[%s]", w.ofType("string"), small()) }},
		choice{"checked slice", 3, func() {
			w.declare("[]int64", "%s[%s]", slice, pick(w, small()+":", ":"+small(), small()+":"+small(), "1:"+small()+":"+small()))
		}},
		choice{"slice to array", 1, func() { w.declare("[4]int64", "[4]int64(%s)", slice) }},
		choice{"nil pointer", 1, func() {
			w.declare("int64", "*either(%s && %s, nil, %s)", w.condition(0), w.condition(0), w.ofType("*int64"))
		}},
		choice{"type assertion", 1, func() { w.declare("int32", "%s.(square).side", w.ofType("shape")) }},
		choice{"panic", 1, func() {
			w.line("if %s&15 == 3 { panic(%s) }", w.leaf("uint8"), pick(w, `"three"`, w.leaf(typ), w.ofType("bool")))
		}},
	)
}

func (w *writer) branch() {
	w.choose(
		choice{"if", 4, func() {
			w.line("if %s {", w.condition(2))
			w.block()
			if w.oneIn(2) {
				w.line("} else {")
				w.block()
			}
		}},
		choice{"switch", 2, func() {
			w.line("switch %s & 3 {", w.value(pick(w, integers...), 1))
			for i, label := range []string{"case 0:", pick(w, "case 1, 3:", "default:"), "case 2:"} {
				w.line("%s", label)
				w.block()
				if i < 2 && w.oneIn(3) {
					w.line("\tfallthrough")
				}
			}
		}},
		choice{"type switch", 1, func() {
			w.line("switch s := %s.(type) {", w.ofType("shape"))
			w.line("case *pile:")
			w.line("\ts[2]++")
			w.line("case square, level:")
			w.line("\tsum += uint64(s.area())")
			w.block()
		}},
		choice{"goto, into a loop", 1, func() {
			first, second, turns := w.name("L"), w.name("L"), w.name("n")
			w.line("if %s := 0; true {", turns)
			w.line("if %s { goto %s }", w.condition(1), second)
			w.inGoto++
			w.line("%s: {", first)
			w.block()
			w.line("}; %s: {", second)
			w.block()
			w.line("}; if %s++; %[1]s < 3 && %s { goto %s }", turns, w.condition(1), first)
			w.inGoto--
		}},
	)
	w.line("}")
}

func (w *writer) repeat() {
	i, e := variable{name: w.name("i"), typ: pick(w, integers...)}, variable{name: w.name("e"), typ: "int64"}
	index := variable{name: i.name, typ: "int"}
	over := func(what string) string { return fmt.Sprintf("for %s, %s := range %s", i.name, e.name, what) }
	w.choose(
		choice{"range over integer", 3, func() {
			w.loop(fmt.Sprintf("for %s := range %s %% 5", i.name, w.value(i.typ, 1)), w.statements, i)
		}},
		choice{"loop that may wrap", 3, func() {
			start := w.leaf(i.typ)
			w.loop(fmt.Sprintf("for %s, n := %s, 0; %[1]s %[3]s %s && n < 4; %[1]s, n = %[1]s %[5]s %s, n+1", i.name, start,
				w.relation(), pick(w, start, w.operand(i.typ, 0)), pick(w, "+", "-"), pick(w, "1", w.constant(i.typ))), w.statements, i)
		}},
		choice{"range over array", 2, func() { w.loop(over(w.ofType("[4]int64")), w.statements, index, e) }},
		choice{"range over slice", 2, func() { w.loop(over(w.ofType("[]int64")), w.statements, index, e) }},
		choice{"range over string", 1, func() {
			w.loop(over(w.ofType("string")), w.statements, index, variable{name: e.name, typ: "int32"})
		}},
		choice{"range over function", 1, func() { w.loop(over("digits("+w.value("uint8", 1)+")"), w.statements, index, e) }},
	)
}

// closure writes a function literal that may change what it captures, and calls it or another.
func (w *writer) closure() {
	f, typ, parameter := w.name("f"), pick(w, numbers...), w.name("p")
	loops, inGoto, inClosure := w.loops, w.inGoto, w.inClosure
	w.loops, w.inGoto, w.inClosure = nil, 0, true
	w.line("%s := func(%s %s) %[3]s {", f, parameter, typ)
	w.scope(func() {
		w.vars = append(w.vars, variable{name: parameter, typ: typ})
		w.statements()
		w.line("return %s", w.value(typ, 2))
	})
	w.line("}")
	w.loops, w.inGoto, w.inClosure = loops, inGoto, inClosure
	if w.oneIn(2) {
		w.line("if %s { %s = twice[%s] }", w.condition(1), f, typ)
	}
	for range 1 + w.IntN(2) {
		w.declare(typ, "%s(%s)", f, w.value(typ, 1))
	}
}
