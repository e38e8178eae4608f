package random

import (
	"fmt"
	"slices"
	"strings"
)

// An accumulation is a step of a loop. $A and $B are numbers that it carries, $P a place and $F a flag. $V and $U are
// terms, $C is a condition, and $I the iteration.
type accumulation struct {
	name   string
	weight int
	step   string
	only   string // "integers", or "rounding" if a float would not stay a small whole number
}

var accumulations = []accumulation{
	{"sum", 20, "$A += $V", ""},
	{"difference", 2, "$A -= $V", ""},
	{"sum of two terms", 2, "$A = $U + $A + $V", ""},
	{"sum under a condition", 4, "if $C { $A += $V }", ""},
	{"sum with two arms", 2, "if $C { $A += $V } else { $A -= $U }", ""},
	{"count", 3, "if $C { $P++ }", ""},
	{"product of odd numbers", 2, "$A *= $V | 1", "integers"},
	{"product of signs", 1, "$A *= either[$T]($C, 1, 0) * 2 - 1", ""},
	{"xor", 2, "$A ^= $V", "integers"},
	{"or", 1, "$A |= $V & ($V >> 3) & $T($I)", "integers"},
	{"and", 1, "$A &= $V | ($V >> 3) | ^$T($I)", "integers"},
	{"min", 4, "$A = min($A, $V)", ""},
	{"max", 4, "$A = max($V, $A)", ""},
	{"extreme by comparison", 4, "if t := $V; t $< $A { $A = t }", ""},
	{"place of an extreme", 8, "if t := $V; t $< $A { $A, $P = t, $I }", ""},
	{"extreme with a payload", 2, "if t := $V; $A $< t { $A, $B, $P = t, $U, $I }", ""},
	{"extreme by a negated test", 1, "if t := $V; !(t $< $A) { $A, $P = t, $I }", ""},
	{"extreme under a condition", 1, "if t := $V; $C && t $< $A { $A, $P = t, $I }", ""},
	{"extreme beside its max", 1, "if $V $< $A { $P = $I }; $A = max($A, $V)", ""},
	{"count of records", 1, "if t := $V; t $< $A { $A = t; $P++ }", ""},
	{"two least", 1, "if t := $V; t < $A { $A, $B = t, $A } else if t < $B { $B = t }", ""},
	{"any", 1, "$F = $F || $C", ""},
	{"all", 1, "if !$C { $F = false }", ""},
	{"parity", 1, "$F = $F != $C", ""},
	{"first match", 1, "if $P < 0 && $C { $P = $I }", ""},
	{"last match", 1, "if $C { $P = $I }", ""},
	{"last term", 1, "$A = $V", ""},
	{"hash", 4, "$A = ($A ^ $V) * 101", "integers"},
	{"Horner's rule", 2, "$A = $T($A*(1-$T(m&2))) + $V", ""},
	{"sum of sums", 1, "$A += $V; $B += $A", "rounding"},
	{"compensated sum", 1, "{ t := $V - $B; s := $A + t; $A, $B = s, (s-$A)-t }", ""},
	{"sum of changes", 2, "$A += max($V, $B); $B = $V", ""},
	{"best run", 1, "$A = max($A+$V, 0); $B = max($B, $A)", ""},
	{"sum that restarts", 1, "if $C { $A = 0 }; $A += $V", ""},
	{"alternating sum", 1, "$A = $V - $A", ""},
	{"sums that swap", 1, "$A, $B = $B, $A+$V", ""},
	{"second counter", 1, "$P += m; $A += $V", ""},
}

// A pass is one loop.
type pass struct {
	count         string
	read, written []operand
	optional      []operand             // read only where the others' values say
	steps         int                   // of accumulation
	inner         func(i string) []term // writes the start of an iteration, and returns more operands
}

// accumulator declares what a step carries, and returns that, with the step.
func (e *everyday) accumulator(p pass) (step, typ string, carried []term) {
	typ = e.numberType()
	var choices []choice
	for _, a := range accumulations {
		possible := !isFloat(typ) || a.only == "" || a.only == "rounding" && !e.Everyday.Exact
		choices = append(choices, choice{a.name, onlyIf(possible, a.weight), func() { step = a.step }})
	}
	e.choose(choices...)
	inMemory := e.sometimes(10, "accumulator in memory")
	for _, v := range [][2]string{{"$A", typ}, {"$B", typ}, {"$P", "int"}, {"$F", "bool"}} {
		if !strings.Contains(step, v[0]) {
			continue
		}
		start := pick(e.writer, "0", "0", "1", "100", e.join(typ))
		switch {
		case v[0] == "$P":
			start = pick(e.writer, "-1", "-1", "0")
		case v[0] == "$F":
			start = fmt.Sprint(strings.Contains(step, "false"))
		case len(p.read) > 0 && e.sometimes(6, "start from the first element"):
			first := p.read[0].term
			first.text = p.read[0].at("0")
			start = e.as(typ, first)
		}
		name := e.name("a")
		if !inMemory {
			e.line("var %s %s = %s; _ = %[1]s", name, v[1], start)
		} else if name = e.cellOf(v[1]); e.oneIn(2) || e.Everyday.Exact {
			e.line("%s = %s", name, start)
		}
		step, carried = fill(step, v[0], name), append(carried, term{name, v[1], true})
	}
	return fill(step, "$T", typ, "$<", pick(e.writer, "<", ">", "<", ">", "<=", ">=")), typ, carried
}

// cellOf returns a number of the item's own in a new slice, which may be a part of an element.
func (e *everyday) cellOf(typ string) string {
	form := pick(e.writer, [2]string{"%s", "[cell]"}, [2]string{"%s", "[cell]"}, [2]string{"tagged[%s]", "[cell].value"}, [2]string{"[2]%s", "[cell][m&1]"})
	cell := e.slice(fmt.Sprintf(form[0], typ), items) + form[1]
	e.line("_ = &%s", cell) // Go leaves open whether this check or another of the same statement comes first
	return cell
}

// pass writes a loop, and returns what it carries, which is then in scope.
func (e *everyday) pass(p pass) (results []term) {
	var steps [][2]string
	for range p.steps {
		step, typ, carried := e.accumulator(p)
		steps, results = append(steps, [2]string{step, typ}), append(results, carried...)
	}
	e.iterate(p, func(i string, operands []term, leaves bool) {
		if p.inner != nil {
			operands = append(operands, p.inner(i)...)
		}
		operands = e.complicate(p, i, operands, leaves)
		for _, o := range p.optional {
			v := e.let(term{e.as(o.typ, term{text: "m", typ: "int"}), o.typ, o.large})
			e.line("if %s { %s = %s }", e.test(operands...), v.text, o.at(i))
			operands = append(slices.Clip(operands), v)
		}
		for n, s := range steps {
			operands := operands
			if n > 0 && len(operands) > 1 && e.sometimes(2, "step on one operand") {
				operands = []term{pick(e.writer, operands...)}
			}
			condition := pick(e.writer, e.test(operands...), e.test(operands...), e.test(operands...), "("+i+"%3 != 1)", "("+i+" != x)")
			e.line("%s", fill(s[0], "$V", e.join(s[1], operands...), "$U", e.join(s[1], operands...), "$C", condition, "$I", i))
		}
		if len(results) > 0 && len(p.written) > 0 && e.sometimes(4, "running result that is stored") {
			operands = results[:1]
		}
		for _, o := range p.written {
			e.assign(o, i, operands)
		}
	})
	e.values = append(e.values, results...)
	return results
}

// complicate adds what may keep a loop from some schedule, and returns its operands.
func (e *everyday) complicate(p pass, i string, operands []term, leaves bool) []term {
	e.choose(
		choice{"plain iteration", 60, func() {}},
		choice{"iteration as a term", 3, func() { operands = append(operands, term{text: i, typ: "int"}) }},
		choice{"table in a loop", 3, func() {
			operands = []term{e.let(term{text: fmt.Sprintf("%s[%s]", e.slice(e.main, "256"), e.join("uint8", operands...)), typ: e.main})}
		}},
		choice{"short table in a loop", 4, func() {
			operands = append(operands, e.shortTable(p.count, i))
		}},
		choice{"load under a condition", 3, func() {
			v := e.let(term{text: e.main + "(1)", typ: e.main})
			e.line("if %s > 1 { %s = %s[%[1]s-2] }", i, v.text, e.slice(e.main, "max(0, "+p.count+"-2)"))
			operands = append(operands, v)
		}},
		choice{"continue", onlyIf(leaves, 3), func() { e.line("if %s { continue }", e.test(operands...)) }},
		choice{"early exit", onlyIf(leaves, 8), func() {
			e.line("if %s { %s }", pick(e.writer, e.test(operands...), i+" > 20 && "+e.test(operands...), i+" == x+m", i+" >= 19*m"), pick(e.writer, "break", "break", "return"))
		}},
		choice{"flag that all items set", 2, func() {
			e.line("if %s { *%s = 7 }", e.test(operands...), e.param("*int32", "trial.Pointer[int32](k)"))
		}},
		choice{"check in a loop", 1, func() { operands = append(operands, e.gather(p.count, i)) }},
		choice{"check along a row", 4, func() { operands = append(operands, e.gather(items+"*"+p.count, "cell*"+p.count+"+"+i)) }},
	)
	return operands
}

// assign writes a store to an element of an operand.
func (e *everyday) assign(o operand, i string, operands []term) {
	to, v := o.at(i), e.join(o.typ, operands...)
	number := o.typ != "bool"
	e.choose(
		choice{"store in a loop", 12, func() { e.line("%s = %s", to, v) }},
		choice{"store of a whole element", onlyIf(o.width > 0, 60), func() {
			var from term
			if e.oneIn(2) {
				from = e.let(term{text: o.element(i)})
				e.values = e.values[:len(e.values)-1]
			}
			for n := range o.width {
				terms := slices.Clip(operands)
				if from.text != "" {
					terms = append(terms, term{fmt.Sprintf("%s[%d]", from.text, o.width-1-n), o.typ, true})
				}
				e.line("%s[%d] = %s", o.element(i), n, e.join(o.typ, terms...))
			}
		}},
		choice{"update in a loop", onlyIf(number, 4), func() { e.line("%s += %s", to, v) }},
		choice{"store under a condition", 2, func() { e.line("if %s { %s = %s }", e.test(operands...), to, v) }},
		choice{"store that is read back", onlyIf(number, 2), func() { e.line("%s = %s; if %[1]s > 2 { %[1]s-- }", to, v) }},
		choice{"store that follows from the last", onlyIf(number, 1), func() {
			e.line("if %s > 0 { %s = %s - %s }", i, to, o.at("("+i+"-1)"), v)
		}},
		choice{"store to both ends", 1, func() { e.line("%s = %s; %s = %[2]s", to, v, o.at("(n-1-"+i+")")) }},
		choice{"store to one place", 1, func() { e.line("%s = %s", o.at("0"), v) }},
	)
}

// iterate writes a loop in one of many spellings. Each visits some of the iterations, once.
func (e *everyday) iterate(p pass, body func(i string, operands []term, leaves bool)) {
	i, element, footer, leaves := e.name("i"), "", "}", true
	row := ""
	if len(p.read) > 0 {
		row = p.read[0].row
	}
	spell := func(name string, weight int, header string) choice {
		return choice{name, weight, func() {
			if strings.Contains(header, "$E") {
				element = e.name("e")
			}
			if strings.Contains(header, "func(") {
				footer, leaves = "})", false
			} else if strings.Count(header, "for ") == 2 {
				footer = "}}"
			}
			e.line("%s", fill(header, "$I", i, "$N", p.count, "$R", row, "$E", element))
		}}
	}
	e.choose(
		spell("range over a count", 12, "for $I := range $N {"),
		spell("three clauses", 8, "for $I := 0; $I < $N; $I++ {"),
		spell("range over a row", onlyIf(row != "", 16), "for $I, $E := range $R {"),
		spell("range over an iterator", onlyIf(row != "", 2), "for $I, $E := range slices.All($R) {"),
		spell("foreach", 3, "foreach($N, func($I int) {"),
		spell("loop up to the last", 2, "for $I := 0; $I <= $N-1; $I++ {"),
		spell("loop from one", 2, "for $I := 1; $N > $I; $I++ {"),
		spell("loop downwards", 2, "for $I := $N - 1; $I >= 0; $I-- {"),
		spell("loop in steps", 2, "for $I := m & 1; $I < $N; $I += 3 {"),
		spell("loop in steps of a launch's own", 1, "for $I := 0; $I < $N; $I += max(m, 1) {"),
		spell("loop over offsets", 2, "for at := cell * $N; at < (cell+1)*$N; at++ { $I := at - cell*$N"),
		spell("loop with a narrow counter", 1, "for c := int32(0); c < int32($N); c++ { $I := int(c)"),
		spell("loop over rows and columns", 4, "for r := range min(m, 3) { for c := range $N/3 { $I := r*($N/3) + c"),
		spell("loop over padded rows and columns", 1, "for r := 0; r < min(m, 3); r++ { for c := m & 1; c < $N/3; c++ { $I := r*($N/3) + c"),
		spell("loop that looks ahead", 1, "for $I := 0; $I+1 < $N; $I += 2 {"),
		spell("loop until equal", 1, "for $I := 0; $I != $N; $I++ {"),
		spell("loop that tests last", 1, "for c, more := 0, $N > 0; more; c, more = c+1, c+1 < $N { $I := c"),
		spell("loop whose count is the item's own", 2, "for $I := range min($N, 1+x*x*m) {"),
		spell("loop whose start is the item's own", 1, "for $I := x; $I < $N; $I++ {"),
	)
	e.within(func() {
		e.line("_ = %s", i)
		var operands []term
		for n, o := range p.read {
			if o.text = o.at(i); n == 0 && element != "" {
				o.text = fmt.Sprintf(o.field, element)
			}
			operands = append(operands, e.let(o.term))
		}
		body(i, slices.Clip(operands), leaves)
	})
	e.line("%s", footer)
}
