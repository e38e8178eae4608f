package random

import "fmt"

// In a grid kernel, variables of type "int" are for indexes, and sum gathers whatever the kernel reads.
func (w *writer) grid() {
	w.Dims, w.Cells, w.budget = pick(w, 1, 1, 2, 2, 3), pick(w, 1, 1, 2, 4), 2+w.IntN(4)
	w.gridBody()
}

func (w *writer) gridBody() {
	for _, name := range []string{"x", "y", "z"}[:w.Dims] {
		w.vars = append(w.vars, variable{name: name, typ: "int", fixed: true})
	}
	place := [][]string{{"x", "x", "(w-1-x)"}, {"(y*w + x)", "(x*h + y)"}, {"((z*h+y)*w + x)"}}[w.Dims-1]
	w.line("cell := %s * %d", pick(w, place...), w.Cells)
	w.line("sum, weight := int64(0), float32(0)")
	if w.oneIn(4) {
		w.Constructs["early return"]++
		w.line("if %s { return }", pick(w, "x >= in.N", "cell >= len(in.Out)", "x == 0 || x == w-1", w.test()))
	}
	for w.budget > 0 {
		w.step()
	}
	w.line("in.Out[cell] %s sum + int64(word(weight))", pick(w, "=", "=", "+="))
}

func (w *writer) small() string { return pick(w, "1", "1", "2", "3", "4", "7") }

func (w *writer) scalar() string {
	if w.Linked && w.oneIn(3) {
		return w.hostScalar()
	}
	return pick(w, "in.N", "in.N", "in.M", "in.K", "w")
}

func (w *writer) source() string {
	if w.Linked && w.oneIn(3) {
		return w.hostSource()
	}
	return "in." + pick(w, "A", "A", "B", "C")
}

// index returns an int that is mostly small and not negative, and computing which cannot panic.
func (w *writer) index(depth int) (e string) {
	if depth == 0 {
		return w.ofType("int")
	}
	a := func() string { return w.index(w.IntN(depth)) }
	set := func(format string, args ...any) { e = "(" + fmt.Sprintf(format, args...) + ")" }
	w.choose(
		choice{"plain index", 8, func() { e = a() }},
		choice{"affine index", 12, func() { set("%s*%s + %s", a(), pick(w, w.scalar(), w.scalar(), w.small()), a()) }},
		choice{"offset index", 6, func() { set("%s + %s", a(), pick(w, w.small(), w.scalar(), a())) }},
		choice{"index that may be negative", 2, func() { set("%s - %s", a(), pick(w, "1", w.scalar(), a())) }},
		choice{"mirrored index", 2, func() { set("%s - 1 - %s", pick(w, "w", "in.N", "len("+w.source()+")"), a()) }},
		choice{"clamped index", 4, func() {
			set("min(max(%s-%s, 0), %s)", a(), w.small(), pick(w, "w-1", "in.N", "len("+w.source()+")-1"))
		}},
		choice{"divided index", 3, func() { set("%s %s %s", a(), pick(w, "/", "%"), pick(w, w.small(), "w", "max(in.M, 1)")) }},
		choice{"masked or shifted index", 3, func() { set("%s %s %s", a(), pick(w, "&", "|", "^", "&^", ">>", "<<"), w.small()) }},
		choice{"index through a huge value", 3, func() {
			set(pick(w, "%s + in.P - in.Q", "(%s+in.P)>>1 - in.Q>>1", "(%s*in.P) & 15", "(%s+in.P) %% 5", "(%s<<30) >> 29",
				"(%s*in.Q) / (in.Q|1)", "max(%s+in.P, in.Q) - in.Q"), a())
		}},
		choice{"index through a narrow type", 3, func() {
			set(pick(w, "int(uint8(%s*37))", "int(int8(%s))", "int(int32(%s)+in.S) - int(in.S)", "int(uint32(%s)+in.U) - int(in.U)",
				"int(uint32(%s-1) >> 28)", "int(uint(%s-2) %% 11)", "int(int32(%s+in.P)) - in.Q", "int(uint16(%s)*uint16(in.U)>>12)"), a())
		}},
	)
	return e
}

// test returns a condition on indexes.
func (w *writer) test() string {
	compare := func() string {
		return fmt.Sprintf("%s %s %s", w.index(1), w.relation(), pick(w, w.scalar(), w.small(), w.index(1), "len("+w.source()+")"))
	}
	return pick(w, compare(), compare(), compare()+pick(w, " && ", " || ")+compare(), "in.K "+w.relation()+" in.M",
		"sum&1 == 0", "weight > in.G", w.index(1)+"+in.P "+w.relation()+" in.Q")
}

func (w *writer) steps() {
	for range 1 + w.IntN(2) {
		w.step()
	}
}

func (w *writer) read(slice, index string) { w.line("sum = sum*3 + int64(%s[%s])", slice, index) }

func (w *writer) step() {
	w.budget--
	if w.Linked && !w.oneIn(3) {
		w.linkedStep()
		return
	}
	cell := func(cells int) string { return fmt.Sprintf("cell+%d", w.IntN(max(cells, 1))) }
	w.choose(
		choice{"load", 10, func() { w.read(w.source(), w.index(2)) }},
		choice{"float product", 3, func() {
			f := w.declare("float32", "in.F[%s]", w.index(1))
			w.line("weight += float32(%s * in.F[%s])", f, w.index(1))
		}},
		choice{"field load", 1, func() { w.line("sum += int64(in.Records[%s].%s)", w.index(1), pick(w, "Tag", "Big", "Parts[1]")) }},
		choice{"table load", 1, func() { w.read("primes", w.index(1)+pick(w, "", "&7", "%9")) }},
		choice{"index as a value", 3, func() { w.line("sum = sum*3 + int64(%s * %s)", w.index(2), pick(w, "1", "in.P", "65536", "-in.Q")) }},
		choice{"index variable", 3, func() { w.declare("int", "%s", w.index(2)) }},
		choice{"index assignment", 2, func() {
			if v, ok := w.find(func(v variable) bool { return v.typ == "int" && !v.fixed }); ok {
				w.line("if %s { %s %s %s }", pick(w, "true", w.test()), v.name, pick(w, "=", "+=", "+=", "*="), pick(w, w.small(), w.index(1)))
			}
		}},
		choice{"index that a loop leaves", 4, w.accumulated},
		choice{"loop whose variables outlive it", 12, w.outlived},
		choice{"loaded index", 2, func() { w.read(w.source(), w.declare("int", "int(%s[%s])", pick(w, "in.Index", "in.B"), w.index(1))) }},
		choice{"division by a scalar", 2, func() { w.declare("int", "%s %s %s", w.index(1), pick(w, "/", "%"), pick(w, w.scalar(), "in.P")) }},
		choice{"shift by a scalar", 1, func() { w.line("sum += int64(%s %s in.K)", w.index(1), pick(w, "<<", ">>")) }},
		choice{"guarded load", 5, w.guarded},
		choice{"reslice", 3, w.reslice},
		choice{"store", 3, func() { w.line("in.Out[%s] %s sum + 1", cell(w.Cells), pick(w, "=", "+=")) }},
		choice{"aliased argument", 3, func() {
			w.line("in.Out[%s] += 5", cell(w.Cells))
			w.line(pick(w, "sum += in.Twin[%s]", "in.Twin[%s] -= sum + 9"), cell(w.Cells-1))
		}},
		choice{"atomic", 1, func() { w.line("atomic.AddUint32(&in.Bins[%s], uint32(sum)+1)", w.index(1)) }},
		choice{"break, continue", 3 * min(len(w.loops), 1), func() { w.leave(w.test()) }},
		choice{"if", w.nested(4), func() {
			w.line("if %s {", w.test())
			w.scope(w.steps)
			if w.oneIn(2) {
				w.line("} else {")
				w.scope(w.steps)
			}
			w.line("}")
		}},
		choice{"loop", w.nested(14), w.counted},
	)
}

// guarded writes a load under a test of its index, which is not always strict enough.
func (w *writer) guarded() {
	s, i := w.source(), w.declare("int", "%s - %s", w.index(1), w.small())
	tests := []string{
		"#i >= 0 && #i < len(#s)", "uint(#i) < uint(len(#s))", "!(#i < 0 || #i >= len(#s))", "#i >= 0 && #i <= len(#s)",
		"#i > -2 && #i < len(#s)", "0 <= #i && #i < in.N", "#i >= 0 && #i != len(#s)", "#i > 0", "uint32(#i) < uint32(len(#s))",
	}
	w.line("if %s {", fill(pick(w, tests...), "#i", i, "#s", s))
	w.scope(func() { w.read(s, i) })
	w.line("}")
}

// accumulated writes a load at what a loop has added up. The loop may make no iteration, or only begin one.
func (w *writer) accumulated() {
	at := w.declare("int", "%s", w.index(1))
	header := pick(w, "for #i := range #n", "for #i := 0; #i < #n; #i++", "for #i := #n; #i > 0; #i /= 2", "for #i := #n; #i < #k; #i++",
		"for #i := 0; #i < #k-#k; #i++", "for #i := 0; #i < #k; #i += 4 / in.K")
	body := pick(w, "#a += #i", "#a += #i & 1", "#a -= #i / 2", "#a += int(in.B[#i+#a] & 1)", "if #i >= #k-1 { break }; #a += #i",
		"for j := 0; j < #i; j++ { #a += j }", "for j := 0; j < in.K-1; j++ { #a += j + #i }")
	w.line("%s", fill(header+" { tick(); "+body+" }", "#i", w.name("c"), "#n", w.scalar()+pick(w, "", " - 2"), "#k", w.small(), "#a", at))
	w.read(w.source(), at)
}

func (w *writer) reslice() {
	s, from := w.name("s"), w.index(1)
	w.line("%s := %s", s, fill(pick(w, "in.A[#a:]", "in.A[:#a]", "in.A[#a : #a+#n]", "in.A[#a:][:4:4]", "in.A[#a:#n]",
		"either(#t, in.A, in.Index)", "in.A[#a : #a+1 : #a+#n]"), "#a", from, "#n", w.scalar(), "#t", w.test()))
	if i := w.name("i"); w.oneIn(2) {
		w.loop(fmt.Sprintf("for %s := range %s", i, s), func() { w.read(pick(w, s, s, "in.C"), i) }, variable{name: i, typ: "int"})
		return
	}
	w.read(s, pick(w, "0", w.small(), w.index(1), "len("+s+")-1"))
}

// counted writes a loop whose counter is the index of a load.
func (w *writer) counted() {
	counter := w.name("c")
	loop := func(header, index string) {
		words := []string{"#i", counter, "#n", w.scalar(), "#a", w.index(1), "#k", w.small(), "#s", w.source()}
		w.loop(fill(header, words...), func() {
			i := w.declare("int", "%s", fill(index, words...))
			w.vars[len(w.vars)-1].fixed = true
			if !w.oneIn(4) {
				w.read(pick(w, w.source(), words[9]), pick(w, i, i, i+"*"+w.scalar()+"+x", w.ofType("int")+"*"+words[3]+"+"+i))
			}
			if w.oneIn(2) {
				w.steps()
			}
		}, variable{name: counter, typ: "counter"})
	}
	w.choose(
		choice{"counted loop", 10, func() { loop(pick(w, "for #i := range #n", "for #i := 0; #i < #n; #i++", "for #i := range #k"), "#i") }},
		choice{"inclusive loop", 2, func() { loop("for #i := -#k; #i <= #k; #i++", pick(w, "#i + #k", "max(#i+x, 0)")) }},
		choice{"strided loop", 3, func() { loop("for #i := #k; #i < #n; #i += "+pick(w, "2", "3", "in.K", "w", "#i"), "#i") }},
		choice{"loop to an exact end", 1, func() { loop("for #i := 0; #i != #n; #i += "+pick(w, "1", "2"), "#i") }},
		choice{"downward loop", 3, func() {
			loop(pick(w, "for #i := #n - 1; #i >= 0; #i--", "for #i := #n; #i > 0; #i -= #k", "for #i := #n; #i > 0; #i /= 2"), "#i")
		}},
		choice{"triangular loop", 4, func() {
			loop(pick(w, "for #i := range #a", "for #i := 0; #i <= #a; #i++", "for #i := #a; #i < #n; #i++", "for #i := #a; #i >= 0; #i--"), "#i")
		}},
		choice{"loop over a length", 2, func() { loop(pick(w, "for #i := range #s", "for #i := #a; #i < len(#s); #i += w"), "#i") }},
		choice{"loop with loaded bounds", 3, func() {
			at := w.index(1)
			from, to := w.declare("int32", "in.Index[%s]", at), w.declare("int32", "in.Index[%s+1]", at)
			loop(pick(w, "for #i := "+from+"; #i < "+to+"; #i++", "for #i := int("+from+"); #i < int("+to+"); #i++"), "int(#i)")
		}},
		choice{"loop at a huge offset", 3, func() {
			loop(pick(w, "for #i := in.P; #i < in.P+#n; #i++", "for #i := in.P; #i <= in.Q; #i++", "for #i := in.P; #i < in.Q; #i += #k"), "#i - in.P")
		}},
		choice{"loop in a narrow type", 2, func() {
			c := pick(w, [2]string{"for #i := in.S; #i < in.S+int32(#n); #i += #k", "int(#i - in.S)"},
				[2]string{"for #i := uint8(250); #i != 3; #i++", "int(#i)"}, [2]string{"for #i := uint32(#n); #i < 99; #i--", "int(#i)"},
				[2]string{"for #i := int8(120); #i > 0; #i += #k", "int(#i) - 120"})
			loop(c[0], c[1])
		}},
		choice{"loop whose test reads what it writes", 3, func() {
			written := pick(w, "in.Out[cell]", "in.Twin[cell]")
			loop("for #i := 0; #i+int(in.Out[cell]&7) < #n; #i, "+written+" = #i+1, "+written+"+3", "#i")
		}},
		choice{"loop that swaps", 3, func() {
			loop("for #i, at, other := 0, #a, #k; #i < #n; #i, at, other = #i+1, other, at", "at")
		}},
		choice{"second induction variable", 2, func() { loop("for #i, at := 0, #a; #i < #n; #i, at = #i+1, at+in.M", "at") }},
	)
}
