package layout_test

import (
	"go/token"
	"go/types"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/layout"
)

func TestLayoutsAreTheCompilers(t *testing.T) {
	sizes, cache := types.SizesFor("gc", "amd64"), new(layout.Cache)
	for _, text := range []string{
		"bool", "complex64", "string", "[]int", "error", "func()", "map[int]int", "[0]int64", "[3]uint16", "struct{}",
		"struct{ a byte; b int64; c byte }", "struct{ a int32; b struct{} }", "struct{ a [0]int64; b byte }",
		"struct{ a byte; b complex64; c [70]struct{ d int16; e *int } }",
	} {
		value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, text)
		if err != nil {
			t.Fatal(err)
		}
		y := cache.Of(value.Type)
		if y.Size != sizes.Sizeof(value.Type) || y.Align != sizes.Alignof(value.Type) {
			t.Errorf("%s has size %d and alignment %d, and Go disagrees", text, y.Size, y.Align)
		}
		if s, ok := value.Type.(*types.Struct); ok && !slices.Equal(y.Fields, sizes.Offsetsof(slices.Collect(s.Fields()))) {
			t.Errorf("%s has the offsets %v, and Go disagrees", text, y.Fields)
		}
	}
}
