package lower

import (
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/layout"
)

// A hashing is a key's hash so far, by the rules of package hashmap.
type hashing struct {
	sum, pointers *ir.Value
	table         val
	empty         *ir.Value // Go words its panic in another way when it reads or deletes from an empty map
}

func (h hashing) with(v val) hashing { return hashing{v[0], v[1], h.table, h.empty} }

// hash adds a value to h.
func (l *Lowering) hash(t types.Type, v val, h hashing) hashing {
	add := func(name string, x ...*ir.Value) {
		h.sum = l.inline(closure{fn: mapPackage().Func(name)}, []val{{h.sum}, x}, nil, false)[0]
	}
	if layout.IsItem(t) || handled(t) != nil { // equal handles may point to different copies
		return h
	} else if isReflectValue(t) {
		l.refuse("a device cannot compare reflect.Values, so none can be a map's key; use its Interface", "uses such a map")
		return h
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i := range u.NumFields() {
			if f := u.Field(i); f.Name() != "_" {
				h = l.hash(f.Type(), l.fieldOf(v, t, i), h)
			}
		}
		return h
	case *types.Array:
		return l.hashArray(u, v, h)
	case *types.Interface:
		return l.hashInterface(u, v, h)
	}
	switch {
	case is(t, types.IsString):
		add("String", v...)
	case v[0].Type == ir.Ref:
		address := l.address(v)
		if isUnsafePointer(t) { // equal ones may have different handles
			address = l.address(l.pointerOf(untyped{value: v}))
		}
		// Narrowing first keeps this apart from the source's distances, which MatchAddresses may refuse.
		distance := l.Binary(ir.Sub, l.Convert(ir.U32, address), l.Convert(ir.U32, l.address(h.table)))
		h.pointers = l.Binary(ir.Add, h.pointers, l.Select(l.isNil(v), l.Const(ir.U32, 0), distance))
	case v[0].Type == ir.Bool:
		add("Word", l.Select(v[0], l.Const(ir.U64, 1), l.Const(ir.U64, 0)))
	case v[0].Type.IsInt():
		add("Word", l.Convert(ir.U64, v[0]))
	default:
		for _, x := range v {
			if x.Type == ir.F32 {
				add("Float32", l.Op(ir.Bitcast, ir.U32, x))
			} else {
				add("Float64", l.Op(ir.Bitcast, ir.U64, x))
			}
		}
	}
	return h
}

func (l *Lowering) hashArray(a *types.Array, v val, h hashing) hashing {
	if !l.layout(a).Big {
		for i := range min(a.Len(), layout.MaxScalars) {
			h = l.hash(a.Elem(), l.elementOf(v, a, l.Int(i)), h)
		}
		return h
	}
	c := l.newCell(val{h.sum, h.pointers})
	l.repeat(l.Int(a.Len()), func(i *ir.Value) {
		next := l.hash(a.Elem(), l.elementOf(v, a, i), h.with(l.get(c)))
		l.set(c, val{next.sum, next.pointers})
	})
	return h.with(l.get(c))
}

func (l *Lowering) hashInterface(t types.Type, v val, h hashing) hashing {
	l.mentionsTag(v[0])
	so := val{h.sum, h.pointers}
	return h.with(l.choose(l.isNil(v), func() val { return so }, func() val {
		return l.typeSwitch(t, []val{v, so, h.table, {h.empty}}, []ir.Type{ir.U32, ir.U32}, func(t types.Type, operands []val) val {
			so, empty := operands[1], operands[3][0]
			if !types.Comparable(t) {
				l.check(l.Not(empty), "hash", "hash of unhashable type: "+runtimeName(t))
				l.fail("hash", "hash of unhashable type "+runtimeName(t))
				return so
			}
			return l.insideInterface("hash", t, operands, []ir.Type{ir.U32, ir.U32}, func(v []val) val {
				h := l.hash(t, l.unbox(v[0], t), hashing{v[1][0], v[1][1], v[2], v[3][0]})
				return val{h.sum, h.pointers}
			})
		})
	}))
}

// oneAddress asks whether pointers that are equal always have one address, which a hash may then take in. They need
// not where a kernel has a copy of a package-level variable: see [Lowering.MatchAddresses].
type oneAddress struct{}

func (oneAddress) String() string { return "one address" }

// HashAddresses decides whether the kernel's own maps hash their keys' pointers. It needs the whole kernel, and reports
// whether any map was in question.
func (l *Lowering) HashAddresses() bool {
	all := slices.Collect(l.Values())
	questions := slices.DeleteFunc(slices.Clone(all), func(v *ir.Value) bool { return v.Op != ir.Question || v.Aux != oneAddress{} })
	if len(questions) == 0 {
		return false
	}
	sets := alias.Analyze(l.Func)
	copied := slices.ContainsFunc(all, func(v *ir.Value) bool {
		return v.Op == ir.Address && slices.ContainsFunc(sets.Of(v.Args[0]), func(o *ir.Object) bool { return o.HasOriginal })
	})
	for _, v := range questions {
		v.Replace(l.Bool(!copied))
	}
	l.Resolve()
	return true
}
