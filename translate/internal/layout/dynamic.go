package layout

import (
	"go/token"
	"go/types"

	"github.com/gokernel/gokernel/internal/format/hashmap"
)

// Table returns the struct that a map points to on a device: see [hashmap.Table].
func Table(m *types.Map) *types.Struct {
	field := func(name string, t types.Type) *types.Var { return types.NewField(token.NoPos, nil, name, t, false) }
	return types.NewStruct([]*types.Var{
		hashmap.CountField:  field("Count", types.Typ[types.Int]),
		hashmap.UsedField:   field("Used", types.Typ[types.Int]),
		hashmap.FreeField:   field("Free", types.Typ[types.Int]),
		hashmap.MaskField:   field("Mask", types.Typ[types.Uint32]),
		hashmap.HeadsField:  field("Heads", types.NewSlice(types.Typ[types.Uint32])),
		hashmap.LinksField:  field("Links", types.NewSlice(types.Typ[types.Uint64])),
		hashmap.KeysField:   field("Keys", types.NewSlice(m.Key())),
		hashmap.ValuesField: field("Values", types.NewSlice(m.Elem())),
	}, nil)
}

// Target returns what a pointer, slice, string or map refers to.
func Target(t types.Type) types.Type {
	if m, ok := t.Underlying().(*types.Map); ok {
		return Table(m)
	}
	return Element(t)
}

// InWord returns the pointer, map, function or channel that is all of a t, or else nil. An interface holds such a value
// in its second word, and any other behind a pointer.
func (c *Cache) InWord(t types.Type) types.Type {
	if y := c.Of(t); y.Size == 8 && y.Pointers {
		return y.Scalars[0].Header.Go
	}
	return nil
}
