package random

import (
	"fmt"
	"strings"
)

// atomics writes operations whose results are unused. Those that can meet at one address commute.
func (e *everyday) atomics() {
	e.begin(pick(e.writer, 1, 1, 1, 2, 2, 3))
	e.preface()
	updates := func(operands ...term) {
		for range pick(e.writer, 1, 1, 2, 3) {
			e.update(operands)
		}
	}
	switch {
	case e.sometimes(5, "atomics in a loop"):
		e.iterate(pass{count: "n", read: []operand{e.rowAlong(axis{"cell", items}, false)}}, func(_ string, operands []term, _ bool) {
			updates(operands...)
		})
	case e.sometimes(12, "atomics after a loop"):
		updates(e.pass(pass{count: "n", read: []operand{e.rowAlong(axis{"cell", items}, false)}, steps: 1})...)
	case e.sometimes(4, "atomics on the fields of a record"):
		first, second := pick(e.writer, "bool", "uint8", "int16", e.numberType()), pick(e.writer, "int8", "uint16", e.numberType())
		record := e.slice(fmt.Sprintf("struct{ a, d %s; b, c %s }", first, second), items) + "[cell]"
		updates(e.let(term{text: record + ".a", typ: first}), e.let(term{text: record + pick(e.writer, ".b", ".c"), typ: second}))
	default:
		typ := e.numberType()
		v := e.let(term{text: e.slice(typ, items) + "[cell]", typ: typ})
		if updates(v); e.sometimes(4, "store beside atomics") {
			e.keep(v)
		}
	}
}

// An atomicOp is a call with $P for an address and $V for an operand. $N is the name of the type in sync/atomic.
type atomicOp struct {
	name   string
	weight int
	call   string
}

// And and Or touch few bits, since many items would otherwise hide each other.
var atomicOps = []atomicOp{
	{"atomic add", 8, "atomic.Add$N($P, $V)"},
	{"atomic count", 4, "atomic.Add$N($P, 1)"},
	{"atomic and", 2, "atomic.And$N($P, ^($T(1) << (uint8($V) & 127)))"},
	{"atomic or", 2, "atomic.Or$N($P, $T(1) << (uint8($V) & 127))"},
	{"atomic xor", 2, "kernel.AtomicXor($P, $V)"},
	{"atomic min", 3, "kernel.AtomicMin($P, $V)"},
	{"atomic max", 3, "kernel.AtomicMax($P, $V)"},
	{"atomic store", 1, "atomic.Store$N($P, 7)"},
}

func (e *everyday) atomicCall(typ string) (call string) {
	if isFloat(typ) {
		e.Constructs["atomic add of floats"]++
		return "kernel.AtomicAdd($P, $V)"
	}
	var choices []choice
	for _, op := range atomicOps {
		choices = append(choices, choice{op.name, op.weight, func() { call = op.call }})
	}
	e.choose(choices...)
	return fill(call, "$N", strings.ToUpper(typ[:1])+typ[1:], "$T", typ)
}

// update writes one or two operations on a new parameter.
func (e *everyday) update(operands []term) {
	typ := pick(e.writer, "int32", "uint32", "int64", "uint64", "int32", "uint32", "int64", "uintptr")
	if e.oneIn(12) || e.FastMath && e.oneIn(2) {
		typ, e.Everyday.Exact = pick(e.writer, floats...), true
	}
	apply := func(call, address string) {
		text := fill(call, "$P", address, "$V", e.join(typ, operands...))
		if e.sometimes(3, "atomic under a condition") {
			text = fmt.Sprintf("if %s { %s }", pick(e.writer, e.test(operands...), e.test(operands...), "cell%97 == 1", "x == w-1", "m > 999"), text)
		}
		e.line("%s", text)
	}
	pointer := func(to string) string { return e.param("*"+to, "trial.Pointer[%s](k)", to) }
	key := func() string { return e.join("uint8", operands...) }
	call, address := e.atomicCall(typ), func() string { return "" }
	at := func(format, base string) { address = func() string { return fill(format, "$B", base, "$K", key()) } }
	e.choose(
		choice{"atomic on a scalar", 8, func() { at("$B", pointer(typ)) }},
		choice{"atomic on an element", 3, func() { at(pick(e.writer, "&$B[0]", "&$B[m-1]", "&$B[m/2]"), e.slice(typ, "m")) }},
		choice{"atomic on an array", 6, func() { at("&$B[$K]", pointer("[256]"+typ)) }},
		choice{"atomic on a table", 6, func() {
			at(pick(e.writer, "&$B[(int($K)*17+x)%m]", "&$B[min(int($K), len($B)-1)]", "&$B[uint($K)*9%uint(len($B))]"), e.slice(typ, "m"))
		}},
		choice{"atomic through an index that is checked", 4, func() {
			index := e.let(term{text: e.param("[]int32", "trial.Indexes(k, %s, m)", items) + "[cell]", typ: "int32"})
			at("&$B["+index.text+"]", e.slice(typ, "m"))
		}},
		choice{"atomic for a row or a column", 2, func() { at(pick(e.writer, "&$B[y]", "&$B[x]", "&$B[x/8]"), e.slice(typ, "w+h")) }},
		choice{"atomic on a table of arrays", 2, func() { at("&$B[cell%m][$K%3]", e.slice("[3]"+typ, "m")) }},
		choice{"atomics on the fields of a struct", 4, func() {
			base := pointer("tally[" + typ + "]")
			if e.oneIn(2) {
				base = e.slice("tally["+typ+"]", "16") + "[" + key() + "&15]"
			}
			e.line("atomic.AddUint32(&%s.count, 1)", base)
			apply(e.atomicCall(typ), "&"+base+".low")
			at("&$B.high", base)
		}},
		choice{"method of an atomic type", onlyIf(!isFloat(typ), 2), func() {
			call = "$P." + pick(e.writer, "Add", "Add", "Or", "And") + "($V)"
			at("$B[$K&3]", pointer("[4]atomic."+strings.ToUpper(typ[:1])+typ[1:]))
		}},
		choice{"atomics on the item's own cells", 2, func() {
			own, copied := e.slice("[4]"+typ, items)+"[cell]", e.slice("[4]"+typ, items)+"[cell]"
			apply(e.atomicCall(typ), "&"+own+"["+key()+"&3]")
			e.line("%s", fill(pick(e.writer, "$C = $O", "copy($C[:], $O[:min(m, 4)])", "clear($O[:min(m, 4)])", "$O[1] = 5", "$C[0] = $O[2]", ""), "$C", copied, "$O", own))
			at("&$B[$K&3]", own)
		}},
	)
	for range pick(e.writer, 1, 1, 2) {
		apply(call, address())
	}
}
