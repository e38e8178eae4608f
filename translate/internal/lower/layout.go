package lower

import (
	"go/types"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/layout"
)

var (
	byteType   = types.Typ[types.Byte]
	runeType   = types.Typ[types.Rune]
	stringType = types.Typ[types.String]
)

// is reports whether t is a basic type with one of these properties.
func is(t types.Type, info types.BasicInfo) bool {
	b, ok := t.Underlying().(*types.Basic)
	return ok && b.Info()&info != 0
}

// element returns what a pointer, slice, array or string holds.
func element(t types.Type) types.Type { return layout.Element(t) }

func (l *Lowering) layout(t types.Type) *layout.Layout { return l.layouts.Of(t) }

// shape returns the types in a val of type t, which may be a tuple.
func (l *Lowering) shape(t types.Type) (shape []ir.Type) {
	if tuple, ok := t.(*types.Tuple); ok {
		for v := range tuple.Variables() {
			shape = append(shape, l.shape(v.Type())...)
		}
		return shape
	}
	y := l.layout(t)
	if y.Big {
		return []ir.Type{ir.Ref, ir.I64}
	}
	for _, s := range y.Scalars {
		if s.Type == ir.Ptr {
			shape = append(shape, ir.Ref, ir.I64)
		} else {
			shape = append(shape, s.Type)
		}
	}
	return shape
}

// blank returns zero scalars in t's shape. Unless t is big, that is its zero value.
func (l *Lowering) blank(t types.Type) val { return l.zeros(l.shape(t)) }

func (l *Lowering) zeros(shape []ir.Type) val {
	v := make(val, len(shape))
	for i, t := range shape {
		v[i] = l.Const(t, 0)
	}
	return v
}
