package dynamic

import (
	"image"
	"reflect"
	"strings"
	"testing"
	"unsafe"
)

const own = "github.com/gokernel/gokernel/internal/format/dynamic"

type pair[A, B any] struct{}

func TestTypeNames(t *testing.T) {
	for want, value := range map[string]any{
		"uint8":                       byte(0),
		"*image.RGBA":                 new(image.RGBA),
		"map[string]interface{}":      map[string]any{},
		"[][2].Words":                 [][2]Words{},
		".pair[*.Words,image.Point]":  pair[*Words, image.Point]{},
		".pair[[]interface{},string]": pair[[]any, string]{},
	} {
		if got := TypeName(reflect.TypeOf(value), own); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := symbolName("gopkg.in/yaml%2ev3.Parse", own); got != "gopkg.in/yaml.v3.Parse" {
		t.Error(got)
	}
}

func inner(x int) int { return x * x }

// Its first instruction is inner's.
func outer(x int) int { return inner(x) + 1 }

func TestFuncNames(t *testing.T) {
	name := func(fn func(int) int) string { return FuncName(Code(*(*unsafe.Pointer)(unsafe.Pointer(&fn))), own) }
	if a, b := name(inner), name(outer); a != ".inner" || b != ".outer" {
		t.Errorf("got %s and %s", a, b)
	}
	if got := name(func(x int) int { return inner(x) }); !strings.HasPrefix(got, ".TestFuncNames.func") {
		t.Errorf("a literal is %s", got)
	}
}

// Go holds a value in the word just where a zero value makes that nil.
func TestWord(t *testing.T) {
	type padded struct {
		_ [0]func()
		p *int
	}
	for _, zero := range []any{(*int)(nil), map[int]int(nil), (func())(nil), padded{p: nil}, [1]*int{}, 0, uintptr(0), "", struct{}{}, [2]*int{}, [2]int32{}} {
		typ := reflect.TypeOf(zero)
		if boxed := Word(typ) == reflect.PointerTo(typ); boxed != ((*Words)(unsafe.Pointer(&zero)).Data != nil) {
			t.Errorf("the word of a %v is a %v", typ, Word(typ))
		}
	}
}
