package random

import "fmt"

// These loops are for the range analysis: their counters are of any integer type and outlive them, and what they
// leave behind is used as an index, compared, and returned.

func (w *writer) counterType() string {
	return pick(w, "int", "int", "int", "uint", "uint", "int64", "uint64", "uintptr", "int32", "uint32", "int16", "uint16", "int8", "uint8")
}

// amount returns a value of an integer type, mostly small. Computing it cannot panic.
func (w *writer) amount(typ string) string {
	return typ + "(" + pick(w, "0", w.small(), w.small(), w.scalar(), w.scalar(), w.scalar()+" - 2", w.index(1), w.index(1), "len("+w.source()+")&63") + ")"
}

// extreme is like amount, but often near the end of some type.
func (w *writer) extreme(typ string) string {
	return pick(w, w.amount(typ), w.amount(typ), typ+"("+pick(w, "in.P", "in.Q", "in.S", "in.U", "-in.N", "in.P + x", "125 + in.K")+")")
}

// afterwards uses the variables that a loop has left.
func (w *writer) afterwards(names ...string) {
	for _, v := range names {
		other := pick(w, names...)
		w.choose(
			choice{"loop's value as an index", 4, func() {
				w.read(w.source(), fill(pick(w, "#v", "#v", "int(#v) + x", "#v - 1", "int(#v) - int(#o)", "#v & 63"), "#v", v, "#o", other))
			}},
			choice{"loop's value compared", 4, func() {
				limit := pick(w, "0", w.small(), "64", "80", "int("+other+")", w.scalar(), "in.P")
				w.line("if int(%s) %s %s { sum = sum*3 + 1 }", v, w.relation(), limit)
			}},
			choice{"loop's value as a result", 3, func() {
				w.line("sum = sum*3 + int64(%s)", fill(pick(w, "#v", "#v / 3", "#v % 7", "#v >> 1", "int(#v) * 65536", "float32(#v) / 4"), "#v", v))
			}},
			choice{"loop's value as a variable", 2, func() { w.declare("int", "int(%s)", v) }},
		)
	}
}

// outlived writes a loop whose variables are used after it.
func (w *writer) outlived() {
	w.choose(
		choice{"counter that outlives its loop", 12, w.freeLoop},
		choice{"binary search", 2, w.search},
		choice{"two pointers", 3, w.twoPointers},
		choice{"size that follows a loop", 2, w.grown},
	)
}

func (w *writer) freeLoop() {
	t, u := w.counterType(), w.counterType()
	from := pick(w, w.amount(t), w.amount(t), w.extreme(t))
	i, total := w.declare(t, "%s", from), w.declare(u, "%s", w.amount(u))
	end := w.declare(t, "%s", pick(w, w.amount(t), w.amount(t), w.extreme(t), i+" + "+w.amount(t), i+" - "+w.amount(t)))
	w.vars = w.vars[:len(w.vars)-3]
	kind := pick(w, 0, 0, 1, 2)
	test := pick(w, [][]string{
		{"#i < #e", "#i < #e", "#i <= #e", "#i != #e", "#i+1 < #e", "uint(#i) < uint(#e)", "int(#i) < int(#e)", "#e-#i > 0"},
		{"#i > #e", "#i >= #e", "#i != 0", "#i > 0", "#i-1 < #e", "uint(#i) < uint(#e)", "int(#i) >= 0"},
		{"#i > 0", "#i != 0", "#i >= 2", "uint(#i) > 0", "uint32(#i) > 1", "int(#i) > 0"},
	}[kind]...)
	if w.oneIn(3) {
		test += " && " + pick(w, "int(#a) != in.N+90", "int(#a) < in.M", "sum&7 != 0", "#t(in.K) != 0")
	}
	move := pick(w, [][]string{
		{"#i++", "#i++", "#i += #k", "#i += #s", "#i += #t(in.N) / #t(in.K)", "#i += #t(in.N) % #t(in.K)", "#i += 1 + #t(#a&1)", "#i += #i + 1"},
		{"#i--", "#i--", "#i -= #k", "#i -= #s", "#i += #t(-in.K)", "#i &= #i - 1"},
		{"#i /= 2", "#i >>= 1", "#i /= 10", "#i >>= #k"},
	}[kind]...)
	words := []string{"#i", i, "#e", end, "#a", total, "#t", t, "#u", u, "#k", w.small(), "#s", w.amount(t), "#n", w.scalar(),
		"#r", w.source(), "#c", w.test(), "#j", w.name("j")}
	body := pick(w, "#a++", "#a++", "#a += #u(#i)", "#a -= #k", "#a += #u(#n)", "if #c { #a += #k } else { #a-- }", "#a = #u(#i)", "#a = max(#a, #u(#i))",
		"#a = #a*2 + 1", "#a = (#a + 1) % #k", "if #a++; #a == #k { #a = 0 }", "#a += #u(#r[#i] & 3)", "sum += int64(#r[#a]); #a++",
		"sum += int64(#r[in.Index[#i]])", "if #r[#i]&3 == 0 { break }; #a++", "if #a++; #a&3 == 1 { #i++; continue }",
		"for #j := #t(0); #j < #i&7; #j++ { #a++ }", "for #j := #n; #j > 0; #j -= #k { if #a++; #a&7 == 0 { break } }",
		"for ; #i < #e && #i&3 != 0; #i++ { #a++ }")
	if w.oneIn(8) { // these need all their parts at once, so chance would seldom put them together
		rare := pick(w, [3]string{"#i < #e && #t(in.K) != 0", "#a++", "#i += #t(in.N) % #t(in.K)"},
			[3]string{"#i < #e && #t(in.K) != 0", "#a++", "#i += #t(in.N) / #t(in.K)"},
			[3]string{"uint(#i) > 0 && int(#a) != in.N+90", "#a++", "#i >>= 1"},
			[3]string{"#i < #e", "#a++", "#i += #t(in.C[in.Index[#i]]&7 - 2)"})
		test, body, move = rare[0], rare[1], rare[2]
	}
	form := pick(w, "for ; %[1]s; %[3]s { tick(); %[2]s }", "for %[1]s { tick(); %[2]s\n%[3]s }", "for %[1]s { tick(); %[3]s\n%[2]s }",
		"for { tick(); %[2]s\n%[3]s; if !(%[1]s) { break } }", "for { tick(); %[2]s; if !(%[1]s) { break }\n%[3]s }")
	w.line("%s", fill(fmt.Sprintf(form, test, "\n"+body, move), words...))
	w.afterwards(i, total)
}

func (w *writer) search() {
	t, s := pick(w, "int", "int", "uint", "int32", "uint32", "uint8"), w.source()
	low, high := w.declare(t, "%s", w.amount(t)), w.declare(t, "%s", pick(w, w.amount(t), t+"(len("+s+"))", t+"(len("+s+")-1)"))
	w.vars = w.vars[:len(w.vars)-2]
	middle := pick(w, "(#l + #h) / 2", "#l + (#h-#l)/2", "#t(uint(#l+#h) >> 1)", "(#l + #h + 1) >> 1")
	loop := pick(w, "for #l < #h { tick(); m := "+middle+"; if #s[m]&3 < #k { #l = m + 1 } else { #h = m } }",
		"for #l <= #h { tick(); m := "+middle+"; if #s[m]&3 < #k { #l = m + 1 } else { #h = m - 1 } }",
		"for #h-#l > 1 { tick(); m := "+middle+"; if #s[m]&3 < #k { #l = m } else { #h = m } }",
		"for #h > 0 { tick(); half := #h / 2; if #s[#l+half]&3 < #k { #l += #h - half }; #h = half }")
	w.line("%s", fill(loop, "#l", low, "#h", high, "#s", s, "#t", t, "#k", pick(w, "1", "2", "3")))
	w.afterwards(low, high)
}

func (w *writer) twoPointers() {
	t := w.counterType()
	i, j := w.declare(t, "%s", w.amount(t)), w.declare(t, "%s", w.amount(t))
	w.vars = w.vars[:len(w.vars)-2]
	loop := pick(w, "for ; #i < #j; #i, #j = #i+1, #j-1 { tick(); sum += int64(#s[#j]) }",
		"for #i <= #j { tick(); if #s[#i]&1 == 0 { #i++ } else { #j-- } }",
		"for #i < #n && #j < #m { tick(); if #s[#i]&1 == 0 { #i++ } else { #j += #k } }",
		"for #i < #n || #j < #m { tick(); if #j >= #m || #i < #n && #s[#i]&1 == 0 { #i++ } else { #j++ } }",
		"for ; #j < #n; #j++ { tick(); for #i < #j && #s[#i]&3 != 0 { #i++ }; sum += int64(#j - #i) }",
		"for ; #j < #n; #j++ { tick(); if #s[#j]&1 == 0 { #i++ } }",
		"for #i < #n { tick(); #i, #j = #j+1, #i+#k }")
	w.line("%s", fill(loop, "#i", i, "#j", j, "#s", w.source(), "#n", w.amount(t), "#m", w.amount(t), "#k", w.small()))
	w.afterwards(i, j)
}

// grown writes an allocation whose size only a loop's count bounds.
func (w *writer) grown() {
	s, n := w.name("s"), w.name("n")
	header := pick(w, "for i := range min(#n, 9)", "for i := #n & 7; i >= 0; i--", "for i := uint8(#n); i != 0; i >>= 1",
		"for i := uint32(in.P); i > 0; i /= 10", "for i := 0; i < min(#n, 20); i += #k")
	code := pick(w, "var #s []int32; "+header+" { if #c { #s = append(#s, int32(i)) } }",
		"#s := []int32{1}; "+header+" { #s = append(#s, int32(i), 2) }",
		"#z := #k; "+header+" { #z += 1 + int(i&1) }; #s := make([]int32, #z); for i := range #s { #s[i] = int32(i) }")
	w.line("%s", fill(code, "#s", s, "#z", n, "#n", w.scalar(), "#k", w.small(), "#c", w.test()))
	w.line("for _, v := range %s { sum = sum*3 + int64(v) }", s)
	w.read(pick(w, s, w.source()), pick(w, "len("+s+")-1", w.small()))
}
