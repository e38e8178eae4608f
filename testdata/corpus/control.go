package corpus

import (
	"errors"
	"iter"

	"corpus/other"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func control(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = controlCase(name, a[it.X()], b[it.X()])
}

func controlCase(name string, a, b uint64) uint64 {
	switch name {
	case "fibonacci":
		return fibonacci(a, b)
	case "labelled":
		return labelled(a, b)
	case "automaton":
		return automaton(a, b)
	case "deferred":
		return deferred(a, b)
	case "counters":
		return counters(a, b)
	case "chosen":
		return chosen(a, b)
	case "iterators":
		return iterators(a, b)
	case "methods":
		return methods(a, b)
	case "interfaces":
		return interfaces(a, b)
	case "failures":
		return failures(a, b)
	case "generics":
		return generics(a, b)
	case "variadic":
		return mix(variadic(a), variadic(a, b), variadic(b, []uint64{a, 2, 3}[:a%4]...))
	case "folded":
		return folded(a, b)
	case "otherPackage":
		return other.Scramble(a) + other.Weights[b%3]
	case "shortCircuit":
		return shortCircuit(a, b)
	case "reservedWords":
		return reserved(a, b)
	case "perIteration":
		return perTurn(a, b)
	case "boxedInLoop":
		return boxedInLoop(a, b)
	}
	panic(noSuchCase)
}

// The variables swap, and the old value of one is used after the loop.
func fibonacci(a, b uint64) uint64 {
	before := a
	for n := b % 11; n > 0; n-- {
		before = a
		a, b = b, a+b
	}
	return mix(a, b, before)
}

func labelled(a, b uint64) (r uint64) {
outer:
	for i := range uint8(5) {
		for j := int(i); ; j += 2 {
			switch d := (a >> j) & 3; d {
			default:
				r += 7
				fallthrough
			case 1:
				r *= 3
			case 2:
				if b>>j&1 == 0 {
					break
				}
				break outer
			case 0:
				continue outer
			}
			r++
		}
	}
	return r
}

// Each state can be entered from outside and from the others, so the loop has no single head.
func automaton(a, b uint64) (r uint64) {
	switch b % 3 {
	case 0:
		goto green
	case 1:
		goto amber
	}
red:
	r, a = r*3+1, a>>1
	if a&1 == 1 {
		goto amber
	}
green:
	r, a = r*5+2, a>>2
	if a == 0 {
		return r
	}
amber:
	r, a = r^a, a>>1
	if a&2 == 0 {
		goto red
	}
	goto green
}

type trail struct{ steps uint64 }

func (t *trail) add(v uint64) { t.steps = t.steps*31 + v }

func deferred(a, b uint64) (r uint64) {
	var t trail
	defer func() { r += t.steps }()
	defer t.add(a)
	a *= 3
	if a < b {
		defer t.add(a)
		return 1
	}
	func() {
		defer t.add(b)
		t.add(9)
	}()
	return 2
}

func counter(step uint64) (next func() uint64, reset func()) {
	n := uint64(0)
	return func() uint64 { n += step; return n }, func() { n = 0 }
}

func counters(a, b uint64) uint64 {
	first, reset := counter(a)
	second, _ := counter(b)
	x := mix(first(), first(), second())
	if a&1 == 0 {
		reset()
	}
	return mix(x, first(), second())
}

func compose(f, g func(uint64) uint64) func(uint64) uint64 {
	return func(x uint64) uint64 { return g(f(x)) }
}

func halve(x uint64) uint64 { return x / 2 }

func chosen(a, b uint64) uint64 {
	table := [...]func(uint64) uint64{halve, other.Scramble, func(x uint64) uint64 { return x + b }, nil}
	f := table[a%4]
	if f == nil && b > 9 {
		return 0
	}
	return compose(halve, compose(table[b%3], halve))(f(a))
}

func bytesOf(n uint64) iter.Seq2[int, byte] {
	return func(yield func(int, byte) bool) {
		for i := 0; n != 0; i, n = i+1, n>>8 {
			if !yield(i, byte(n)) {
				return
			}
		}
	}
}

func iterators(a, b uint64) (r uint64) {
rows:
	for i, p := range bytesOf(a) {
		for j, q := range bytesOf(b) {
			switch {
			case p == q:
				continue rows
			case p+q == 0:
				return r + 1
			case i+j == 11:
				break rows
			}
			r = r*7 + uint64(p^q)
		}
	}
	return r
}

type meters uint32

func (m meters) plus(v uint64) uint64 { return uint64(m) + v }

type journey struct {
	meters
	*trail
}

func methods(a, b uint64) uint64 {
	j := journey{meters(a), &trail{b}}
	bound, add := j.plus, j.add // the first copies its receiver, and the second does not
	j.meters++
	add(5)
	(*trail).add(j.trail, 6)
	return mix(bound(1), j.plus(1), journey.plus(j, 2), (*meters).plus(&j.meters, 3), j.steps)
}

type (
	adder    interface{ plus(uint64) uint64 }
	recorder interface{ add(uint64) }
)

func interfaces(a, b uint64) (r uint64) {
	t := trail{a}
	values := [...]any{meters(a), journey{meters(b), &t}, &t, int8(b), "text", nil, [2]uint8{1, uint8(a)}, 2.5}
	v := values[a%8]
	switch v := v.(type) {
	case nil:
		r = 1
	case int8, float64:
		r = 2 + bit(v == int8(1))
	case string:
		r = digest(v)
	case adder:
		r = v.plus(b)
	}
	if rec, ok := v.(recorder); ok {
		rec.add(b)
	}
	m, ok := v.(meters)
	return mix(r, t.steps, uint64(m), bit(ok), bit(v == values[b%8]), bit(v != nil))
}

var errOdd = errors.New("odd")

type rangeError struct{ by uint64 }

func (e *rangeError) Error() string { return "too large" }
func (e *rangeError) Unwrap() error { return other.ErrLimit }

func validate(a, limit uint64) (uint64, error) {
	switch {
	case a > limit:
		return 0, &rangeError{a - limit}
	case a&1 == 1:
		return 0, errOdd
	case a == limit:
		return 0, errors.New("odd") // another error, with the same text
	}
	return a / 2, nil
}

func failures(a, b uint64) uint64 {
	v, err := validate(a, b)
	if e, ok := err.(*rangeError); ok {
		v = e.by
	}
	if err != nil {
		v += digest(err.Error())
	}
	return mix(v, bit(err == errOdd), bit(errors.Is(err, other.ErrLimit)), bit(errors.Is(err, errOdd)))
}

type stack[T any] struct {
	items [4]T
	n     int
}

func (s *stack[T]) push(v T) { s.items[s.n] = v; s.n++ }
func (s *stack[T]) pop() T   { s.n--; return s.items[s.n] }

type pair[K comparable, V adder] struct {
	key   K
	value V
}

func generics(a, b uint64) uint64 {
	var small stack[int8]
	var pairs stack[pair[uint16, meters]]
	for i := range a % 6 {
		small.push(int8(b >> i))
		pairs.push(pair[uint16, meters]{uint16(i), meters(b)})
	}
	top := pairs.pop()
	return mix(uint64(small.pop()), top.value.plus(uint64(top.key)))
}

func variadic(first uint64, rest ...uint64) uint64 {
	return first + mix(rest...) + uint64(len(rest)) + bit(rest == nil)
}

// What cannot be translated does no harm where constants rule it out.
func folded(a, b uint64) uint64 {
	double := func(x uint64, cached bool) uint64 {
		if cached {
			return map[uint64]uint64{1: 2}[x]
		}
		return 2 * x
	}
	return double(a, false) + b
}

func shortCircuit(a, b uint64) uint64 {
	var t trail
	test := func(v uint64) bool { t.add(v); return v&1 == 1 }
	ok := test(a) && (test(b) || !test(a>>1)) || b != 0 && a/b > 2
	return t.steps + bit(ok)
}

func reserved(__kernel, global uint64) uint64 {
	type float4 struct{ half, restrict, uchar, _, _ uint64 }
	NAN, get_global_id, 世界, sizeof, INFINITY, main := uint64(1), __kernel, global, uint64(4), uint64(5), uint64(6)
	typedef := float4{half: NAN, restrict: get_global_id, uchar: 世界}
	ulong, defined, __LINE__ := typedef.restrict, typedef.uchar, sizeof
	for do := range INFINITY {
		main += do * ulong
	}
	return mix(main, defined, __LINE__, typedef.half)
}

func boxedInLoop(a, b uint64) uint64 {
	var last adder = meters(1)
	for ; a != 0; a >>= 3 {
		if a&1 == 1 {
			last = meters(last.plus(a))
		}
	}
	return last.plus(b)
}

// Each iteration has a variable of its own, which starts as a copy of the last iteration's.
func perTurn(a, b uint64) (r uint64) {
	for i := uint64(0); i < a%9; i++ {
		var seen [3]uint64
		skip := func() { i += b & 1; seen[i%3]++ }
		skip()
		r = mix(r, i, seen[0], seen[1], seen[2])
	}
	return r
}
