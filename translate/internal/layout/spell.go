package layout

import (
	"fmt"
	"go/types"
)

// SpellAround spells a pointer, slice, array or map type, with what part gives for its element and its key. It returns ""
// for a type of any other kind, or with a name.
func SpellAround(t types.Type, part func(types.Type) string) string {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return "*" + part(t.Elem())
	case *types.Slice:
		return "[]" + part(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), part(t.Elem()))
	case *types.Map:
		return "map[" + part(t.Key()) + "]" + part(t.Elem())
	}
	return ""
}
