package dynamic

import (
	"fmt"
	"image"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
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

var literals = []func(int) int{
	func(x int) int { return inner(x) },
	func(x int) int {
		_, _, line, _ := runtime.Caller(0)
		return line + x
	},
}

func TestLiteralsAreKnownByTheirLines(t *testing.T) {
	line, offset := literals[1](0), 1
	described := func(pkg, file string, first, last int) format.Literal {
		l, ok := format.ParseLiteral(fmt.Sprintf("%s func %s %d-%d in m@v1.0.0", pkg, file, first, last)) // as generated files have it
		if !ok || l.Module != "m@v1.0.0" {
			t.Fatalf("the name parses as %+v", l)
		}
		return l
	}
	const file = "dynamic_test.go"
	for i, fn := range append(literals, inner, func(x int) int { return x + offset }) {
		for l, which := range map[format.Literal]int{
			described(own, file, line-2, line-2): 0, described(own, file, line-1, line+2): 1, described(own, file, line+3, line+999): -1,
			described(own, "other.go", 1, 999): -1, described("other", file, 1, 999): -1,
		} {
			if got := IsLiteral(Code(*(*unsafe.Pointer)(unsafe.Pointer(&fn))), l); got != (i == which) {
				t.Errorf("that function %d is %s is given as %t", i, l, got)
			}
		}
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
