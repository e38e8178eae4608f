// Package layout says how a 64-bit Go stores a type, and which scalars it is made of.
package layout

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// MaxScalars is the most scalars in a value that does not stay in memory.
const MaxScalars = 64

// Sizes stop growing here, far past every limit, so that they cannot overflow.
const maxSize = 1 << 50

// A Layout is that of one type.
type Layout struct {
	Size, Align int64
	Scalars     []Scalar // unless Big
	Big         bool     // it has too many scalars to be taken apart
	Pointers    bool
	Items       bool    // it holds a kernel.Item
	Fields      []int64 // a struct's offsets
}

// A Scalar is one number or pointer in a value.
type Scalar struct {
	Offset int64
	Type   ir.Type
	Header *ir.Header // if it is a word of one
}

// A Cache holds the layouts that have been asked for. Its zero value is ready.
type Cache struct{ known typeutil.Map }

var basicTypes = map[types.BasicKind]ir.Type{
	types.Bool: ir.Bool, types.Int: ir.I64, types.Uint: ir.U64, types.Uintptr: ir.U64,
	types.Int8: ir.I8, types.Int16: ir.I16, types.Int32: ir.I32, types.Int64: ir.I64,
	types.Uint8: ir.U8, types.Uint16: ir.U16, types.Uint32: ir.U32, types.Uint64: ir.U64,
	types.Float32: ir.F32, types.Float64: ir.F64, types.Complex64: ir.F32, types.Complex128: ir.F64,
}

// IsItem reports whether t is kernel.Item, or a type that is declared as one.
func IsItem(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && s.NumFields() > 0 && s.Field(0).Id() == "github.com/gokernel/gokernel/internal/item.x"
}

// SharesItem is the reason for refusing a write to memory that holds a kernel.Item, and that other items may read.
// Whoever read it would find its own place.
var SharesItem = ir.Reason{
	Why:  "a kernel.Item cannot lie in local memory, or in an argument that is written; share the numbers that its methods give",
	Does: "writes such memory",
}

// Element returns what a pointer, slice, array or string holds.
func Element(t types.Type) types.Type {
	if c, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
		return c.Elem()
	}
	return types.Typ[types.Byte]
}

// Of returns t's layout.
func (c *Cache) Of(t types.Type) *Layout {
	if known, ok := c.known.At(t).(*Layout); ok {
		return known
	}
	y := c.compute(t)
	c.known.Set(t, y)
	return y
}

func (c *Cache) compute(t types.Type) *Layout {
	switch u := types.Default(t).Underlying().(type) {
	case *types.Basic:
		s, ok := basicTypes[u.Kind()]
		switch {
		case u.Kind() == types.String:
			return ofHeader(t, ir.Ptr, ir.I64)
		case !ok:
			return ofHeader(t, ir.Ptr)
		case u.Info()&types.IsComplex != 0:
			return &Layout{Size: 2 * s.Size(), Align: s.Size(), Scalars: []Scalar{{Type: s}, {Offset: s.Size(), Type: s}}}
		}
		return &Layout{Size: s.Size(), Align: s.Size(), Scalars: []Scalar{{Type: s}}}
	case *types.Slice:
		return ofHeader(t, ir.Ptr, ir.I64, ir.I64)
	case *types.Interface:
		return ofHeader(t, ir.Ptr, ir.Ptr)
	case *types.Array:
		e := c.Of(u.Elem())
		y := &Layout{Size: maxSize, Align: e.Align, Pointers: e.Pointers && u.Len() > 0}
		if e.Size == 0 || u.Len() < maxSize/e.Size {
			y.Size = e.Size * u.Len()
		}
		for i := int64(0); i < u.Len() && e.Size > 0 && !y.Big; i++ {
			y.include(e, i*e.Size)
		}
		return y
	case *types.Struct:
		y := c.ofStruct(u)
		if IsItem(t) {
			// The device knows an item's place. The value only says whether it is the launch's own, or a zero Item.
			y.Scalars, y.Pointers, y.Items = []Scalar{{Type: ir.Bool}}, false, true
		}
		return y
	}
	return ofHeader(t, ir.Ptr)
}

func ofHeader(t types.Type, words ...ir.Type) *Layout {
	y := &Layout{Align: 8, Pointers: true}
	for i, w := range words {
		y.Scalars = append(y.Scalars, Scalar{y.Size, w, &ir.Header{Go: t, Word: int64(i)}})
		y.Size += 8
	}
	return y
}

func (c *Cache) ofStruct(s *types.Struct) *Layout {
	y := &Layout{Align: 1}
	last := int64(0)
	for field := range s.Fields() {
		e := c.Of(field.Type())
		y.Size = (y.Size + e.Align - 1) &^ (e.Align - 1)
		y.Fields = append(y.Fields, y.Size)
		y.include(e, y.Size)
		y.Size, y.Align, y.Pointers, last = min(y.Size+e.Size, maxSize), max(y.Align, e.Align), y.Pointers || e.Pointers, e.Size
	}
	if last == 0 && y.Size > 0 {
		y.Size++ // Go pads here, so that the last field's address is inside the struct
	}
	y.Size = (y.Size + y.Align - 1) &^ (y.Align - 1)
	return y
}

func (y *Layout) include(part *Layout, at int64) {
	y.Items = y.Items || part.Items
	if y.Big = y.Big || part.Big || len(y.Scalars)+len(part.Scalars) > MaxScalars; y.Big {
		y.Scalars = nil
		return
	}
	for _, s := range part.Scalars {
		s.Offset += at
		y.Scalars = append(y.Scalars, s)
	}
}

// FieldAt returns the path of fields to an offset in a t, such as ".Rect.Min.X".
func (c *Cache) FieldAt(t types.Type, offset int64) string {
	s, ok := t.Underlying().(*types.Struct)
	if !ok {
		return ""
	}
	for i, at := range slices.Backward(c.Of(t).Fields) {
		if at <= offset {
			return "." + s.Field(i).Name() + c.FieldAt(s.Field(i).Type(), offset-at)
		}
	}
	return ""
}
