package random

import "fmt"

// A linked kernel is a grid kernel that also follows the pointers of a trial.Host, reads package-level variables, and
// stores through what calls return. It writes only through pointers that lead to its own cells or variables.
func (w *writer) linked() {
	w.Linked = true
	w.Dims, w.Cells, w.budget = pick(w, 1, 1, 1, 2), 4, 2+w.IntN(5)
	w.line("spare, spares := int64(1), [3]int64{}; _, _ = spare, spares")
	w.gridBody()
}

// hostScalar returns a small int that lies in a variable or behind a pointer.
func (w *writer) hostScalar() string {
	return pick(w, "scale", "(*limit)", "config.count", "current.count", "tables.Width", "in.Host.Left.Key")
}

// hostSource returns a slice of integers that lies in a variable or behind a pointer.
func (w *writer) hostSource() string {
	return pick(w, "weights", "lookup[:]", "config.row", "current.row", "tables.Steps", "in.Host.Left.Row", "in.Host.Right.Row")
}

func (w *writer) below(n int) string { return fmt.Sprintf("uint(%s)%%%d", w.index(1), n) }

// template writes code in which #c is a condition, #k a small constant and #i an index, after replacing the given words.
func (w *writer) template(code string, words ...string) {
	w.line("%s", fill(fill(code, words...), "#c", w.test(), "#k", w.small(), "#i", w.index(1)))
}

func (w *writer) linkedStep() {
	w.choose(
		choice{"package-level variable", 4, w.variable},
		choice{"cyclic structure", 4, w.walk},
		choice{"two paths to one struct", 4, w.twoPaths},
		choice{"store through a host structure", 3, w.hostStore},
		choice{"table of slices, searched", 4, w.searched},
		choice{"store through a call's result", 5, w.throughResult},
	)
}

func (w *writer) variable() {
	w.template(pick(w, "sum = sum*3 + int64(#n)", "sum += int64(#s[#i])", "sum += int64(len(#s))", "sum += int64(tables.Square(#i & 15))",
		"sum = sum*3 + int64(tables.Row(#i))", "sum = sum*3 + int64(tables.Power(#i, #k&1))",
		"sum += int64(bit(limit == &limits[#i&1]) + 2*bit(current == &config))", "sum += int64(bit(&weights[#k] == &lookup[#i&7]))",
		"{ c := *current; c.count += #k; sum += int64(c.count + len(c.row) + len(c.name)) }", "sum += int64(current.name[#i&1])",
		"sum += int64(shelves[#i&1].row[#i&63] + int32(shelves[#k&1].count))", "weight += float32(ratio * in.G)",
		"sum = operators[#i&1](sum)", "for l, n := first, 0; l != nil && n < #k; l, n = l.next, n+1 { sum = sum*3 + l.value }"),
		"#n", w.hostScalar(), "#s", w.hostSource())
}

// node returns a *trial.Node that is not nil.
func (w *writer) node() string {
	if v, ok := w.find(func(v variable) bool { return v.typ == "*trial.Node" }); ok && w.oneIn(2) {
		return v.name + pick(w, "", ".Next")
	}
	return pick(w, "in.Host.Root", "in.Host.Root.Next", "(&in.Host.Nodes["+w.below(5)+"])", "in.Host.Nodes["+w.below(5)+"].Next")
}

func (w *writer) walk() {
	other := w.node()
	n := w.declare("*trial.Node", "%s", w.node())
	w.template(pick(w, "for range #k { #n = #n.Next; sum = sum*3 + #n.Value }", "if #c && #n.Other != nil { #n = #n.Other }",
		"for i := 0; i < 7 && #n != #o; i++ { #n = #n.Next; sum++ }", "sum += #n.Other.Value", "if #c { #n = #o }",
		"for fast, i := #n.Next, 0; fast != #n && i < 9; fast, i = fast.Next.Next, i+1 { #n = #n.Next; sum++ }"), "#n", n, "#o", other)
	w.template(pick(w, "sum = sum*3 + #n.Value", "sum += int64(bit(#n == #o) + 2*bit(#n.Table == in.Host.Left))", "sum += int64(#n.Table.Row[#i])",
		"sum += int64(len(#n.Name)) + int64(bit(#n.Name < #o.Name))", "sum += int64(bit(*#n == *#o) + 2*bit(&#n.Value == &#o.Value))"),
		"#n", n, "#o", other)
}

func (w *writer) twoPaths() {
	table := func() string {
		return pick(w, "in.Host.Left", "in.Host.Right", "(&in.Host.Tables["+w.below(4)+"])", w.node()+".Table")
	}
	w.template(pick(w, "{ p := in.Host.Pairs[#p]; sum = sum*8 + int64(bit(p.A == p.B)+2*bit(p.A.To == p.B.To)+4*bit(*p.A.To == *p.B.To)) }",
		"{ p := &in.Host.Pairs[#p]; sum += int64(either(#c, p.A, p.B).To.ID) + int64(bit(p.B.To == &tables.Origin)) }",
		"sum = sum*2 + int64(bit(#a == #b))", "{ t := #a; if #c { t = #b }; sum += int64(len(t.Row)); sum += int64(t.Row[#i]) }",
		"{ t := #a; if max(min(#i, in.M), in.N) > in.M { t = #b }; sum += int64(len(t.Row) + t.Key) }",
		"if a, b := #a.Row, #b.Row; len(a) > 3 && len(b) > 3 { sum = sum*2 + int64(bit(&a[#i&3] == &b[#k&1])) }",
		"for _, t := range in.Host.Tables { if len(t.Row) > #k { sum = sum*3 + int64(t.Row[#k]) } }"),
		"#p", w.below(5), "#a", table(), "#b", table())
}

// ownCell returns an index of the item's own in Out, Twin and any job's Dst.
func (w *writer) ownCell() string { return fmt.Sprint("cell+", w.IntN(w.Cells-1)) }

func (w *writer) hostStore() {
	w.template(pick(w, "in.Host.Jobs[#j].Dst[#e] += sum + 1", "{ j := in.Host.Jobs[#j]; v := j.Src[#i]; j.Dst[#e] = int64(v) }",
		"{ a := in.Host.Accounts[cell/4]; *a.Own += 3; *a.Also *= 5; sum += *a.Own + int64(bit(a.Own == a.Also)) }",
		"{ a := &in.Host.Accounts[cell/4]; *either(#c, a.Own, a.Also) ^= sum; sum += int64(bit(a.Also == &in.Out[#e])) }"),
		"#j", w.below(3), "#e", w.ownCell())
	if w.oneIn(2) {
		w.line("sum += %s[%s]", pick(w, "in.Out", "in.Twin", "in.Host.Jobs[1].Dst"), w.ownCell())
	}
}

// searched writes a loop that picks a job from a table. Unrolling it changes what each store may reach.
func (w *writer) searched() {
	loops := []string{"for k := range jobs { if j := &jobs[k]; #f { #a#x } }", "for _, j := range jobs { if #f { #a#x } }",
		"at := 0; for k, j := range jobs { _ = j; if #f { at = k#x } }; j := &jobs[at]; #a"}
	names, sources := []string{""}, []string{"in.A", "in.Index", "in.Host.Left.Row", "nil"}
	// The fields behind a pointer that a loop carries are not told apart, so a store there is refused if any is read-only.
	if w.oneIn(4) {
		loops = []string{"j := &jobs[0]; for k := 1; k < len(jobs) && !(#f); k++ { j = &jobs[k] }; #a"}
	} else {
		names, sources = append(names, "odd", "even"), append(sources, "weights")
	}
	table := "[...]route{"
	for key := range 2 + w.IntN(2) {
		table += fmt.Sprintf("{%d, %q, %s, %s}, ", key, pick(w, names...), pick(w, "in.Out", "in.Twin"), pick(w, sources...))
	}
	table += "}"
	action := pick(w, "j.Dst[#e] = sum + 1", "v := j.Src[#i]; j.Dst[#e] += int64(v)", "sum += int64(len(j.Src)); j.Dst[#e] ^= sum", "sum += j.Dst[#e]")
	if w.oneIn(3) {
		table = "in.Host.Jobs"
	} else if w.oneIn(2) {
		action += "; sum += int64(len(j.Name))"
	}
	found := pick(w, "j.Key == #i%3", "j.Key == x&1", "cell+3 < len(j.Dst)", "len(j.Src) > #i", "j.Key >= in.K")
	w.template("{ jobs := "+table+"; "+fill(pick(w, loops...), "#f", found, "#a", action, "#x", pick(w, "", "; break", "; break", "; return"))+" }", "#e", w.ownCell())
}

// throughResult stores a pointer in what a call returns, and then stores through it. The calls are inlined late if
// they are dynamic, or follow the ballast.
func (w *writer) throughResult() {
	if !w.ballasted && w.oneIn(2) {
		w.Constructs["calls past the inlining budget"]++
		w.line("_ = ballast(cell)")
		w.ballasted = true
	}
	// In a loop, a holder that one iteration skips counts as keeping its pointer, so the target is declared outside.
	v, array := "spare", "spares"
	if !w.repeats() {
		v, array = w.declare("int64", "sum"), w.declare("[3]int64", "spares")
	}
	h := w.declare("*holder", "%s", fill(pick(w, "newHolder()", "same(new(holder))", "same(newHolder)()", "either(#c, newHolder, otherHolder)()",
		"either[maker](#c, fresh{}, &reused{}).holder()", "maker(&reused{}).holder()", "same((&reused{}).holder)()", "makers[x&1]()"), "#c", w.test()))
	target := pick(w, "&"+v, "&"+v, "&sum", "&in.Out["+w.ownCell()+"]", "either(#c, &"+v+", &sum)")
	w.template("{ "+pick(w, "#h.p = #t; *#h.p += 5", "*#h.slot() = #t; **#h.slot() ^= 9", "#h.p = #t; *same(#h).p -= 7", "#h.keep(#t); *#h.p += #k",
		"slot := #h.slot; *slot() = #t; *#h.p *= 3", "*slotted(#h).slot() = #t; *#h.p = *#h.p*3 + 1", "*same(#t) += 11",
		"#h.s = either(#c, #a[:], in.Twin[cell:]); same(#h.s)[#k&1] += 13; #v += #a[0] - #a[1]")+" }", "#a", array, "#h", h, "#t", target, "#v", v)
	w.line("sum = sum*3 + %s", v)
}
