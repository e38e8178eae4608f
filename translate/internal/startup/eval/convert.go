package eval

import (
	"go/types"
	"math"
	"unicode/utf8"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/layout"
)

func (c *code) convert(v ssa.Value, t types.Type, out operand) op {
	m, x, from, to := c.m, c.operand(v), numberOf(v.Type()), numberOf(t)
	scalar := func(f func(Word) Word) op { return func(fr *frame) { fr.words[out.from] = f(fr.word(x)) } }
	whole := func(f func(Value) Value) op { return func(fr *frame) { copy(fr.get(out), f(fr.get(x))) } }
	switch {
	case from == to && from.bits > 0, isString(t) && isString(v.Type()):
		return whole(func(x Value) Value { return x })
	case from.integer() && to.integer():
		return scalar(func(x Word) Word { return to.wrap(uint64(from.extend(m.plain(x)))) })
	case from.integer() && to.float:
		return scalar(func(x Word) Word { return to.fromInteger(from.extend(m.plain(x)), from.signed) })
	case from.float && to.float:
		return scalar(func(x Word) Word { return to.fromFloat(from.toFloat(x)) })
	case from.float:
		return scalar(func(x Word) Word { return m.truncate(to, from.toFloat(x)) })
	case from.complex:
		return whole(func(x Value) Value { return to.join(from.split(x)) })
	case isString(t):
		return whole(func(x Value) Value { return m.newString(m.toString(v.Type(), x)) })
	case isString(v.Type()):
		return whole(func(x Value) Value { return m.fromString(layout.Element(t), m.text(x)) })
	}
	return scalar(func(x Word) Word { // among pointers, unsafe.Pointer and uintptr
		if x.To == nil && x.N != 0 {
			m.fail("takes a number for an address")
		}
		return x
	})
}

func (n number) fromInteger(x int64, signed bool) Word {
	switch {
	case n.bits == 32 && signed:
		return n.fromFloat(float64(float32(x)))
	case n.bits == 32:
		return n.fromFloat(float64(float32(uint64(x))))
	case signed:
		return n.fromFloat(float64(x))
	}
	return n.fromFloat(float64(uint64(x)))
}

// truncate converts a float to an integer, where amd64 and arm64 agree. Both go through int32 for the narrow types.
func (m *Machine) truncate(to number, f float64) Word {
	wide := to
	if to.bits < 32 {
		wide = number{bits: 32, signed: true}
	}
	switch f = math.Trunc(f); {
	case wide.signed && -math.Ldexp(1, wide.bits-1) <= f && f < math.Ldexp(1, wide.bits-1):
		return to.wrap(uint64(int64(f)))
	case !wide.signed && 0 <= f && f < math.Ldexp(1, wide.bits):
		return to.wrap(uint64(f))
	}
	m.fail("converts %v to an integer, which processors do in different ways", f)
	return Word{}
}

func (m *Machine) toString(from types.Type, x Value) string {
	if n := numberOf(from); n.integer() {
		if r := n.extend(m.plain(x[0])); r == int64(rune(r)) {
			return string(rune(r))
		}
		return string(utf8.RuneError)
	}
	if m.size(layout.Element(from)) == 1 {
		return m.text(x)
	}
	words, runes := m.load(x[0], 4*int64(x[1].N)), make([]rune, x[1].N)
	for i := range runes {
		runes[i] = rune(words[i/2].N >> (i % 2 * 32))
	}
	return string(runes)
}

func (m *Machine) fromString(element types.Type, s string) Value {
	if m.size(element) == 1 {
		p := m.newBytes(Memory, s, int64(len(s)))
		p.To.Type = element
		return Value{p, {N: uint64(len(s))}, {N: uint64(len(s))}}
	}
	runes := []rune(s)
	p := m.allocate(element, int64(len(runes)))
	for i, r := range runes {
		p.To.Words[i/2].N |= uint64(r) << (i % 2 * 32)
	}
	return Value{p, {N: uint64(len(runes))}, {N: uint64(len(runes))}}
}
