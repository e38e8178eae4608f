package lower

import (
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A value with more scalars than this stays in memory.
const maxScalars = 64

// Sizes stop growing here, far past every limit, so that they cannot overflow.
const maxSize = 1 << 50

// A layout is how a 64-bit Go stores a type.
type layout struct {
	size, align int64
	scalars     []scalar // unless big
	big         bool
	pointers    bool
	fields      []int64 // a struct's offsets
}

type scalar struct {
	offset int64
	typ    ir.Type
	header *ir.Header
}

var basicTypes = map[types.BasicKind]ir.Type{
	types.Bool: ir.Bool, types.Int: ir.I64, types.Uint: ir.U64, types.Uintptr: ir.U64,
	types.Int8: ir.I8, types.Int16: ir.I16, types.Int32: ir.I32, types.Int64: ir.I64,
	types.Uint8: ir.U8, types.Uint16: ir.U16, types.Uint32: ir.U32, types.Uint64: ir.U64,
	types.Float32: ir.F32, types.Float64: ir.F64, types.Complex64: ir.F32, types.Complex128: ir.F64,
}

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

func isItem(t types.Type) bool {
	n, ok := types.Unalias(t).(*types.Named)
	return ok && n.Obj().Name() == "Item" && n.Obj().Pkg().Path() == "github.com/gokernel/gokernel/kernel"
}

// element returns what a pointer, slice, array or string holds.
func element(t types.Type) types.Type {
	if c, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
		return c.Elem()
	}
	return byteType
}

func (l *Lowering) layout(t types.Type) *layout {
	if known, ok := l.layouts.At(t).(*layout); ok {
		return known
	}
	y := l.newLayout(t)
	l.layouts.Set(t, y)
	return y
}

func (l *Lowering) newLayout(t types.Type) *layout {
	switch u := types.Default(t).Underlying().(type) {
	case *types.Basic:
		s, ok := basicTypes[u.Kind()]
		switch {
		case u.Kind() == types.String:
			return headerLayout(t, ir.Ptr, ir.I64)
		case !ok:
			return headerLayout(t, ir.Ptr)
		case is(u, types.IsComplex):
			return &layout{size: 2 * s.Size(), align: s.Size(), scalars: []scalar{{typ: s}, {offset: s.Size(), typ: s}}}
		}
		return &layout{size: s.Size(), align: s.Size(), scalars: []scalar{{typ: s}}}
	case *types.Slice:
		return headerLayout(t, ir.Ptr, ir.I64, ir.I64)
	case *types.Interface:
		return headerLayout(t, ir.Ptr, ir.Ptr)
	case *types.Array:
		e := l.layout(u.Elem())
		y := &layout{size: maxSize, align: e.align, pointers: e.pointers && u.Len() > 0}
		if e.size == 0 || u.Len() < maxSize/e.size {
			y.size = e.size * u.Len()
		}
		for i := int64(0); i < u.Len() && e.size > 0 && !y.big; i++ {
			y.include(e, i*e.size)
		}
		return y
	case *types.Struct:
		y := l.structLayout(u)
		if isItem(t) {
			// The device knows an item's place. The value only says whether it is the launch's own, or a zero Item.
			y.scalars, y.pointers = []scalar{{typ: ir.Bool}}, false
		}
		return y
	}
	return headerLayout(t, ir.Ptr)
}

func headerLayout(t types.Type, words ...ir.Type) *layout {
	y := &layout{align: 8, pointers: true}
	for i, w := range words {
		y.scalars = append(y.scalars, scalar{y.size, w, &ir.Header{Go: t, Word: int64(i)}})
		y.size += 8
	}
	return y
}

func (l *Lowering) structLayout(s *types.Struct) *layout {
	y := &layout{align: 1}
	last := int64(0)
	for field := range s.Fields() {
		e := l.layout(field.Type())
		y.size = (y.size + e.align - 1) &^ (e.align - 1)
		y.fields = append(y.fields, y.size)
		y.include(e, y.size)
		y.size, y.align, y.pointers, last = min(y.size+e.size, maxSize), max(y.align, e.align), y.pointers || e.pointers, e.size
	}
	if last == 0 && y.size > 0 {
		y.size++ // Go pads here, so that the last field's address is inside the struct
	}
	y.size = (y.size + y.align - 1) &^ (y.align - 1)
	return y
}

func (y *layout) include(part *layout, at int64) {
	if y.big = y.big || part.big || len(y.scalars)+len(part.scalars) > maxScalars; y.big {
		y.scalars = nil
		return
	}
	for _, s := range part.scalars {
		s.offset += at
		y.scalars = append(y.scalars, s)
	}
}

// shape returns the types in a val of type t, which may be a tuple.
func (l *Lowering) shape(t types.Type) (shape []ir.Type) {
	if tuple, ok := t.(*types.Tuple); ok {
		for v := range tuple.Variables() {
			shape = append(shape, l.shape(v.Type())...)
		}
		return shape
	}
	y := l.layout(t)
	if y.big {
		return []ir.Type{ir.Ref, ir.I64}
	}
	for _, s := range y.scalars {
		if s.typ == ir.Ptr {
			shape = append(shape, ir.Ref, ir.I64)
		} else {
			shape = append(shape, s.typ)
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

// FieldAt returns the path of fields to an offset in a t, such as ".Rect.Min.X".
func (l *Lowering) FieldAt(t types.Type, offset int64) string {
	s, ok := t.Underlying().(*types.Struct)
	if !ok {
		return ""
	}
	for i, at := range slices.Backward(l.layout(t).fields) {
		if at <= offset {
			return "." + s.Field(i).Name() + l.FieldAt(s.Field(i).Type(), offset-at)
		}
	}
	return ""
}
