package eval

import (
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/layout"
)

func (m *Machine) tag(t types.Type) *Object {
	o, _ := m.tags.At(t).(*Object)
	if o == nil {
		m.objects++
		o = &Object{Kind: Tag, Type: t, id: m.objects}
		m.tags.Set(t, o)
	}
	return o
}

func (m *Machine) box(t types.Type, v Value) Value {
	if t = types.Default(t); m.layouts.InWord(t) == nil {
		o := m.newObject(Box, t, m.size(t))
		copy(o.Words, v)
		v = Value{{To: o}}
	}
	return Value{{To: m.tag(t)}, v[0]}
}

// unbox returns the type and the value in an interface that is not nil.
func (m *Machine) unbox(v Value) (types.Type, Value) {
	t := m.notNil(v[0]).To.Type
	if m.layouts.InWord(t) != nil {
		return t, v[1:2]
	}
	return t, m.load(v[1], m.size(t))
}

func (m *Machine) invoke(receiver Value, method *types.Func, args ...Value) Value {
	t, v := m.unbox(receiver)
	return m.call(m.routine(m.prog.LookupMethod(t, method.Pkg(), method.Name())), nil, append([]Value{v}, args...))
}

// assert returns the value, and then whether the assertion holds.
func (m *Machine) assert(a *ssa.TypeAssert, v Value) Value {
	if iface, ok := a.AssertedType.Underlying().(*types.Interface); ok {
		if v[0].To != nil && types.Implements(v[0].To.Type, iface) {
			return Value{v[0], v[1], boolean(true)}
		}
	} else if v[0].To == m.tag(a.AssertedType) {
		_, held := m.unbox(v)
		return append(slices.Clone(held), boolean(true))
	}
	if !a.CommaOk {
		m.fail("panics")
	}
	return make(Value, m.words(a.Type()))
}

// key appends bytes that are the same for two values of type t just if those are equal. A NaN equals nothing.
func (m *Machine) key(b []byte, t types.Type, v Value) []byte {
	word := func(w Word) []byte {
		if w.To != nil {
			b = strconv.AppendInt(b, int64(w.To.id), 36)
		}
		return append(strconv.AppendUint(append(b, '+'), w.N, 36), ' ')
	}
	float := func(f float64) []byte {
		if f != f {
			m.objects++
			return word(Word{To: &Object{id: m.objects}})
		}
		return append(strconv.AppendFloat(b, f+0, 'x', -1, 64), ' ') // the sum makes -0 into 0
	}
	switch u := t.Underlying().(type) {
	case *types.Interface:
		if b = word(v[0]); v[0].To == nil {
			return b
		}
		t, held := m.unbox(v)
		if !types.Comparable(t) {
			m.fail("panics")
		}
		return m.key(b, t, held)
	case *types.Struct:
		for i, at := range m.layouts.Of(t).Fields {
			if f := u.Field(i); f.Name() != "_" {
				b = m.key(b, f.Type(), m.part(v, at, m.size(f.Type())))
			}
		}
		return b
	case *types.Array:
		for i, size := int64(0), m.size(u.Elem()); i < u.Len() && size > 0; i++ {
			b = m.key(b, u.Elem(), m.part(v, i*size, size))
		}
		return b
	}
	switch n := numberOf(t); {
	case isString(t):
		return append(word(v[1]), m.text(v)...)
	case n.complex:
		re, im := n.split(v)
		b = float(re)
		return float(im)
	case n.float:
		return float(n.toFloat(v[0]))
	}
	return word(v[0])
}

func (m *Machine) equal(t types.Type, x, y Value) bool {
	switch t.Underlying().(type) {
	case *types.Slice, *types.Map, *types.Signature:
		return x[0].To == y[0].To // Go compares these with nil alone
	case *types.Pointer:
		if x[0].To != nil && y[0].To != nil && x[0] != y[0] && m.size(layout.Element(t)) == 0 {
			m.fail("compares pointers to values of size zero") // Go leaves the result open
		}
		return x[0] == y[0]
	case *types.Interface:
		if x[0] != y[0] {
			return false
		}
	}
	return string(m.key(nil, t, x)) == string(m.key(nil, t, y))
}

func isString(t types.Type) bool {
	b, ok := t.Underlying().(*types.Basic)
	return ok && b.Info()&types.IsString != 0
}

// reflectType serves the functions with which variables get a reflect.Type, or a size from one. As on a device, a Type
// points to a tag.
func reflectType(m *Machine, fn *ssa.Function, args []Value) Value {
	f := declared(fn)
	describe := func(t types.Type) Value {
		return m.box(types.NewPointer(f.Pkg().Scope().Lookup("rtype").Type()), Value{{To: m.tag(t)}})
	}
	if f.Name() == "TypeFor" {
		return describe(fn.TypeArgs()[0])
	}
	switch tag := args[0][0].To; {
	case tag == nil:
		return make(Value, m.words(fn.Signature.Results()))
	case f.Name() == "TypeOf":
		return describe(tag.Type)
	case f.Name() == "Size":
		return Value{{N: uint64(m.size(tag.Type))}}
	default:
		container, ok := tag.Type.Underlying().(interface{ Elem() types.Type })
		if !ok {
			m.fail("panics")
		}
		return describe(container.Elem())
	}
}
