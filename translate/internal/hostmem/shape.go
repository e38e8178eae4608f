package hostmem

import (
	"fmt"
	"go/types"

	"github.com/gokernel/gokernel/internal/format"
)

// Shape returns the Shape of a [format.Node] whose elements are of type t.
func Shape(t types.Type) string { return format.Shape(shapeText(t)) }

// shapeText returns the text of a type for [format.Shape].
func shapeText(t types.Type) string {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		text := "{"
		for f := range u.Fields() {
			text += f.Name() + " " + shapeText(f.Type()) + ";"
		}
		return text + "}"
	case *types.Array:
		return fmt.Sprintf("[%d]%s", u.Len(), shapeText(u.Elem()))
	case *types.Basic:
		if u.Kind() == types.UnsafePointer {
			return "unsafe.Pointer"
		}
		return types.Typ[u.Kind()].Name() // not byte or rune
	case *types.Pointer:
		return "ptr"
	case *types.Slice:
		return "slice"
	case *types.Map:
		return "map"
	case *types.Chan:
		return "chan"
	case *types.Signature:
		return "func"
	}
	return "interface"
}
