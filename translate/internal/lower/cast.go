package lower

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/layout"
)

// Numbers may be seen as numbers of any other type, at any place: their memory is then exposed, and pass.Expose gives
// all its accesses one type. Pointers are not bytes on a device, so memory that holds any keeps its types.

// cast returns u as a pointer to n elements of type t, or to a single t if n is nil.
func (l *Lowering) cast(u untyped, t types.Type, n *ir.Value) val {
	if n == nil {
		n = l.Int(1)
	}
	return l.open(u, n, []ir.Type{ir.Ref, ir.I64}, func(s *span, n *ir.Value) val {
		if s == nil {
			return val{l.Ref(nil), l.Int(0)}
		}
		return l.castSpan(s, t, n)
	})
}

func (l *Lowering) castSpan(s *span, t types.Type, n *ir.Value) val {
	p, size, from := l.pointerIn(s), l.layout(t).Size, runtimeName(s.elem)
	if size == 0 {
		return p
	}
	unsigned := func(op ir.Op, x, y *ir.Value) *ir.Value {
		return l.Binary(op, l.Convert(ir.U64, x), l.Convert(ir.U64, y))
	}
	inside := l.Binary(ir.And, unsigned(ir.Le, s.at, s.size), unsigned(ir.Le, n, unsigned(ir.Div, l.Binary(ir.Sub, s.size, s.at), l.Int(size))))
	does := fmt.Sprintf("converts a *%s to a *%s", from, runtimeName(t))
	if s.open {
		l.when(l.Not(inside), func() {
			l.refuse("an unsafe.Pointer may lead beyond the "+from+" that it was taken from, and a device does not know how far that "+
				"memory goes; take it from a slice's element, as in unsafe.Pointer(&s[i])", does)
		})
	} else {
		l.check(inside, "unsafe", "an unsafe.Pointer leads outside its object")
	}
	if !types.Identical(s.elem.Underlying(), t.Underlying()) {
		l.unsafe.casts = append(l.unsafe.casts, t)
	}
	placed := l.holdsAt(s.elem, t, s.at, n)
	switch {
	case placed.Is(1):
	case l.plain(s.elem) && l.plain(t):
		l.Emit(ir.Value{Op: ir.Expose, Args: val{p[0], s.at}, Int: min(l.narrowest(s.elem), l.narrowest(t))})
	case placed.Is(0):
		l.refuse("memory that holds pointers, slices or strings cannot be seen as another type on a device, where their bytes differ; "+
			"copy the fields instead", does)
	default:
		l.check(placed, "unsafe", "an unsafe.Pointer does not lead to a "+runtimeName(t))
	}
	return p
}

// mayBeCast reports whether a pointer to a t may lead into memory of another type.
func (l *Lowering) mayBeCast(t types.Type) bool {
	return slices.ContainsFunc(l.unsafe.casts, func(outer types.Type) bool { return l.contains(outer, t) })
}

// narrowest returns the size of the smallest number in a t.
func (l *Lowering) narrowest(t types.Type) int64 {
	size := int64(8)
	switch u := t.Underlying().(type) {
	case *types.Array:
		size = l.narrowest(u.Elem())
	case *types.Struct:
		for f := range u.Fields() {
			size = min(size, l.narrowest(f.Type()))
		}
	default:
		size = l.layout(t).Align
	}
	return size
}

// holdsAt returns whether n of part lie that many bytes into elements of type t, given that they do not go past the end.
func (l *Lowering) holdsAt(t, part types.Type, at, n *ir.Value) *ir.Value {
	size := l.layout(t).Size
	if size == 0 {
		return l.Bool(false)
	}
	at = l.Binary(ir.Rem, at, l.Int(size))
	if l.sameLayout(t, part) {
		return l.Binary(ir.Eq, at, l.Int(0))
	}
	found := l.Bool(false)
	switch u := t.Underlying().(type) {
	case *types.Array:
		found = l.holdsAt(u.Elem(), part, at, n)
	case *types.Struct:
		for i, start := range l.layout(t).Fields {
			field, within := u.Field(i).Type(), l.Binary(ir.Sub, at, l.Int(start))
			end := l.Binary(ir.Add, within, l.Binary(ir.Mul, n, l.Int(l.layout(part).Size)))
			fits := l.Binary(ir.And, l.Binary(ir.Le, l.Int(0), within), l.Binary(ir.Le, end, l.Int(l.layout(field).Size)))
			found = l.Binary(ir.Or, found, l.Binary(ir.And, fits, l.holdsAt(field, part, within, n)))
		}
	}
	if a, ok := part.Underlying().(*types.Array); ok {
		found = l.Binary(ir.Or, found, l.holdsAt(t, a.Elem(), at, l.Binary(ir.Mul, n, l.Int(a.Len()))))
	}
	return found
}

// sameLayout reports whether two types are the same numbers and pointers in the same places.
func (l *Lowering) sameLayout(a, b types.Type) bool {
	x, y := l.layout(a), l.layout(b)
	return types.IdenticalIgnoreTags(a.Underlying(), b.Underlying()) ||
		!x.Big && !y.Big && !x.Items && !y.Items && x.Size == y.Size && slices.EqualFunc(x.Scalars, y.Scalars, sameScalar)
}

func sameScalar(s, t layout.Scalar) bool {
	return s.Offset == t.Offset && s.Type == t.Type && (s.Header == nil) == (t.Header == nil) &&
		(s.Header == nil || s.Header.Word == t.Header.Word && types.IdenticalIgnoreTags(s.Header.Go.Underlying(), t.Header.Go.Underlying()))
}
