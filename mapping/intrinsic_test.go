package mapping

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

func declare(t *testing.T, declaration string) *types.Signature {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", "package p; type none struct{}; type metres float32; "+declaration+" { panic(0) }", 0)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}}
	if _, err := new(types.Config).Check("p", fset, []*ast.File{file}, info); err != nil {
		t.Fatal(err)
	}
	return info.Defs[file.Decls[2].(*ast.FuncDecl).Name].(*types.Func).Signature()
}

func TestIntrinsic(t *testing.T) {
	for _, c := range []struct{ name, declaration, want string }{
		{"fabs", "func f(float32) float32", "fabs((float)$0)"},
		{"fabs", "func f(metres) metres", "fabs((float)$0)"},
		{"fabs", "func (metres) f() metres", "fabs((float)$0)"},
		{"fabs", "func (metres) f(float64) float64", "fabs((double)$1)"},
		{"fmax", "func (*none) f(x, y float64) float64", "fmax((double)$1, (double)$2)"},
		{"sqrt", "func f[T ~float32 | float64](T) T", "sqrt($0)"},
		{"abs", "func f(int) uint", "abs((long)$0)"},
		{"add_sat", "func f(a, b byte) uint8", "add_sat((uchar)$0, (uchar)$1)"},
		{"upsample", "func f(int16, uint16) rune", "upsample((short)$0, (ushort)$1)"},
		{"pown", "func f(float64, int32) float64", "pown((double)$0, (int)$1)"},
		{"isnan", "func f(float32) bool", "(isnan((float)$0) != 0)"},
		{"convert_uchar_sat_rte", "func f(float32) byte", "convert_uchar_sat_rte((float)$0)"},
		{"as_float", "func f(int32) float32", "as_float((int)$0)"},
	} {
		if r, err := Intrinsic(c.name, declare(t, c.declaration)); err != nil || r.C != c.want {
			t.Errorf("%s on %s: got %q, %v; want %q", c.name, c.declaration, r.C, err, c.want)
		}
	}
}

func TestIntrinsicRefuses(t *testing.T) {
	for _, c := range []struct{ name, declaration, want string }{
		{"fabz", "func f(float32) float32", "not a built-in"},
		{"barrier", "func f(uint32)", "not a built-in"},
		{"fabs(1)+fabs", "func f(float32) float32", "not a built-in"},
		{"", "func f(float32) float32", "not a built-in"},
		{"convert_float_sat", "func f(int32) float32", "not a built-in"},
		{"fabs", "func f(int) int", "fabs is func(T) T, where T is float32 | float64; it cannot be func(int) int"},
		{"fabs", "func f(float32) float64", "cannot be"},
		{"fabs", "func f(x, y float32) float32", "cannot be"},
		{"fabs", "func f(float32)", "cannot be"},
		{"fabs", "func f(float32) (float32, error)", "cannot be"},
		{"fabs", "func f(...float32) float32", "cannot be"},
		{"fabs", "func f(*float32) float32", "cannot be"},
		{"fabs", "func (none) f() float32", "cannot be"},
		{"fabs", "func f[T float32 | int](T) T", "cannot be"},
		{"fabs", "func f[T any](T) T", "cannot be"},
		{"native_sin", "func f(float64) float64", "where T is float32;"},
		{"ldexp", "func f(float64, int) float64", "func(T, int32) T"},
		{"abs_diff", "func f(a, b int8) int8", "U is unsigned"},
		{"as_float", "func f(int64) float32", "cannot be"},
	} {
		if _, err := Intrinsic(c.name, declare(t, c.declaration)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s on %s: got %v, want %q", c.name, c.declaration, err, c.want)
		}
	}
}
