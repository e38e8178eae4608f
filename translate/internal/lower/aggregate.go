package lower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

func (l *Lowering) extract(e *ssa.Extract) val {
	tuple, _ := l.typeOf(e.Tuple).(*types.Tuple)
	v := l.value(e.Tuple)
	if next, ok := e.Tuple.(*ssa.Next); ok && next.IsString {
		return v[e.Index : e.Index+1] // go/ssa gives no type to a part that the loop ignores
	}
	for i := range e.Index {
		v = v[len(l.shape(tuple.At(i).Type())):]
	}
	return v[:len(l.shape(tuple.At(e.Index).Type()))]
}

// part returns the value at p, inside a big value.
func (l *Lowering) part(p val, t types.Type) val {
	if l.layout(t).Big {
		return p
	}
	return l.load(p, t)
}

func (l *Lowering) fieldOf(v val, t types.Type, i int) val {
	s, _ := t.Underlying().(*types.Struct)
	if y := l.layout(t); y.Big {
		return l.part(l.field(v, y.Fields[i]), s.Field(i).Type())
	}
	for before := range i {
		v = v[len(l.shape(s.Field(before).Type())):]
	}
	n := len(l.shape(s.Field(i).Type()))
	return v[:n:n]
}

// elementOf returns an element of an array value. The index is in range.
func (l *Lowering) elementOf(v val, t types.Type, i *ir.Value) val {
	e := element(t)
	n := int64(len(l.shape(e)))
	switch {
	case l.layout(t).Big:
	case i.Op == ir.Const && i.Int >= 0 && (n == 0 || i.Int < int64(len(v))/n):
		return v[i.Int*n:][:n:n]
	default:
		p := l.reserve(t, l.Int(1), "array")
		l.store(p, t, v)
		v = p
	}
	return l.part(l.elem(v, i, e), e)
}

func (l *Lowering) index(x *ssa.Index) val {
	v, t := l.value(x.X), l.typeOf(x.X)
	if a, ok := t.Underlying().(*types.Array); ok {
		return l.elementOf(v, t, l.checkIndex(l.value(x.Index)[0], l.Int(a.Len())))
	}
	return l.load(l.elem(v, l.checkIndex(l.value(x.Index)[0], v[2]), element(t)), element(t))
}

func (l *Lowering) indexAddress(x *ssa.IndexAddr) val {
	s, e := l.sequence(x.X)
	return l.elem(s, l.checkIndex(l.value(x.Index)[0], s[2]), e)
}

// sequence returns a slice, a string or a pointer to an array as a slice, and the type of its elements.
func (l *Lowering) sequence(x ssa.Value) (val, types.Type) {
	switch t := l.typeOf(x).Underlying().(type) {
	case *types.Slice:
		return l.value(x), t.Elem()
	case *types.Pointer:
		a, _ := t.Elem().Underlying().(*types.Array)
		p := l.pointer(x)
		if len(p) > 2 { // it was an unsafe.Pointer, and has its room with it
			return val{p[0], p[1], p[2], p[2]}, a.Elem()
		}
		return val{p[0], p[1], l.Int(a.Len()), l.Int(a.Len())}, a.Elem()
	}
	s := l.value(x)
	return val{s[0], s[1], s[2], s[2]}, byteType
}
