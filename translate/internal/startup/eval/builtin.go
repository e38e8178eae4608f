package eval

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/layout"
)

func (m *Machine) builtin(b *ssa.Builtin, operands []ssa.Value, args []Value) Value {
	var t types.Type
	if len(operands) > 0 {
		t = operands[0].Type().Underlying()
	}
	_, isMap := t.(*types.Map)
	switch name := b.Name(); name {
	case "len", "cap":
		return m.length(t, args[0], name == "cap")
	case "append":
		return m.append(layout.Element(t), args[0], args[1])
	case "copy":
		n := min(args[0][1].N, args[1][1].N)
		m.copy(args[0][0], args[1][0], int64(n)*m.size(layout.Element(t)))
		return Value{{N: n}}
	case "clear":
		if isMap {
			m.clearMap(args[0][0].To)
		} else if size := int64(args[0][1].N) * m.size(layout.Element(t)); size > 0 {
			m.access(args[0][0], size, true)
			m.write(args[0][0], make(Value, wordsFor(size)), size)
		}
	case "delete":
		m.delete(t, args[0][0].To, args[1])
	case "min", "max":
		return m.extreme(t, args, name == "min")
	case "real", "imag":
		re, im := numberOf(t).split(args[0])
		if name == "imag" {
			re = im
		}
		return Value{number{bits: numberOf(t).bits / 2}.fromFloat(re)}
	case "complex":
		n := numberOf(t)
		return number{bits: 2 * n.bits}.join(n.toFloat(args[0][0]), n.toFloat(args[1][0]))
	case "recover":
		return make(Value, 2) // a panic has ended the run
	case "ssa:wrapnilchk":
		return Value{m.notNil(args[0][0])}
	case "Add":
		return Value{m.notNil(args[0][0]).plus(numberOf(operands[1].Type()).extend(m.plain(args[1][0])))}
	case "Slice", "String":
		n := Word{N: uint64(m.within(numberOf(operands[1].Type()).extend(m.plain(args[1][0])), maxBytes))}
		if n.N > 0 {
			m.notNil(args[0][0])
		}
		return Value{args[0][0], n, n}
	case "SliceData", "StringData":
		return args[0][:1]
	case "Sizeof":
		return Value{{N: uint64(m.size(t))}}
	case "Alignof":
		return Value{{N: uint64(m.layouts.Of(t).Align)}}
	case "print", "println":
		if m.scope != nil {
			m.fail("prints")
		}
	case "ssa:deferstack":
	default:
		m.fail("calls %s", name)
	}
	return nil
}

func (m *Machine) length(t types.Type, v Value, capacity bool) Value {
	switch t := t.(type) {
	case *types.Map:
		return Value{{N: uint64(m.count(v[0].To))}}
	case *types.Array:
		return Value{{N: uint64(t.Len())}}
	case *types.Pointer:
		return m.length(t.Elem().Underlying(), nil, false)
	case *types.Chan:
		m.fail("uses a channel")
	}
	if capacity {
		return v[2:]
	}
	return v[1:]
}

// copy copies bytes between ranges that may overlap.
func (m *Machine) copy(to, from Word, size int64) {
	if size > 0 {
		m.access(from, size, false) // before there is room for what may be too much
		m.write(to, m.load(from, size), size)
	}
}

func (m *Machine) append(element types.Type, s, more Value) Value {
	p, size := s[0], m.size(element)
	old, n, capacity := int64(s[1].N), int64(s[1].N+more[1].N), int64(s[2].N)
	if n > capacity {
		capacity = grown(capacity, m.within(n, maxBytes), m.layouts.Of(element))
		p = m.allocate(element, capacity)
		m.copy(p, s[0], old*size)
	}
	m.copy(p.plus(old*size), more[0], (n-old)*size)
	return Value{p, {N: uint64(n)}, {N: uint64(capacity)}}
}

// grown returns the capacity that Go's run time gives a slice that needs n elements.
func grown(capacity, n int64, element *layout.Layout) int64 {
	const doubles, largest, page, header = 256, 32 << 10, 8 << 10, 8
	switch {
	case element.Size == 0:
		return n
	case n > 2*capacity:
		capacity = n
	case capacity < doubles:
		capacity *= 2
	}
	for capacity < n {
		capacity += (capacity + 3*doubles) >> 2
	}
	bytes, extra := capacity*element.Size, int64(0)
	if bytes > largest-header {
		return (bytes + page - 1) / page * page / element.Size
	}
	if element.Pointers && bytes > 512 {
		extra = header
	}
	return (int64(cap(slices.Grow([]byte(nil), int(bytes+extra)))) - extra) / element.Size // its size class
}

func (m *Machine) extreme(t types.Type, args []Value, least bool) Value {
	best, n, op := args[0], numberOf(t), token.GTR
	if least {
		op = token.LSS
	}
	for _, v := range args[1:] {
		switch {
		case n.float && least:
			best = Value{n.fromFloat(min(n.toFloat(best[0]), n.toFloat(v[0])))}
		case n.float:
			best = Value{n.fromFloat(max(n.toFloat(best[0]), n.toFloat(v[0])))}
		case n.integer():
			if m.integers(op, n, n.extend(m.plain(v[0])), n.extend(m.plain(best[0])), n.signed).N != 0 {
				best = v
			}
		case m.text(v) < m.text(best) == least:
			best = v
		}
	}
	return best
}
