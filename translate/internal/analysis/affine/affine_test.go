package affine_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

const inputs = "input a i64; input b i64; input i i32; input j i32; input u u32;"

// parse reads a polynomial such as "4 a b + -1".
func parse(c *irtest.Case, text string) (sum affine.Polynomial) {
	for term := range strings.SplitSeq(text, "+") {
		product := affine.Number(1)
		for word := range strings.FieldsSeq(term) {
			if n, err := strconv.ParseInt(word, 10, 64); err == nil {
				product = product.Times(affine.Number(n))
			} else {
				product = product.Times(affine.Variable(c.Value(word)))
			}
		}
		sum = sum.Plus(product)
	}
	return sum
}

func TestForms(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"an element of a row", "first i64 = mul a b; at i64 = elem 8 first [4]; x i64 = elem at i [4]", "4 a b + 4 i + 8"},
		{"the length of a row", "next i64 = add a 1; end i64 = mul next b; first i64 = mul b a; x i64 = sub end first", "b"},
		{"a shift", "x i64 = shl a 3", "8 a"},
		{"a shift of all bits", "x i64 = shl a 64", "0"},
		{"a shift by a variable", "x i64 = shl a b", "x"},
		{"a narrow sum that cannot wrap", "s i32 = add i j nowrap; x i64 = convert s", "i + j"},
		{"a narrow sum that may wrap", "s i32 = add i j; x i64 = convert s", "s"},
		{"a conversion that may cut", "n i32 = convert a; x i64 = convert n", "n"},
		{"a conversion that may change the sign", "n i32 = convert u; x i64 = convert n", "n"},
		{"a conversion from a float", "f f64 = convert a; x i64 = convert f", "x"},
		{"a high power", "p i64 = mul a a; q i64 = mul p p; x i64 = mul q a", "x"},
	} {
		f := irtest.Parse(t, strings.ReplaceAll(inputs+c.text, ";", "\n"))
		if got := (affine.Analysis{}).Of(f.Value("x")); len(got.Minus(parse(f, c.want))) > 0 {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}

func TestLinear(t *testing.T) {
	f := irtest.Parse(t, strings.ReplaceAll(inputs, ";", "\n"))
	rest, slope, ok := parse(f, "4 a i + 2 i + b + 1").Linear(f.Value("i"))
	if !ok || len(rest.Minus(parse(f, "b + 1"))) > 0 || len(slope.Minus(parse(f, "4 a + 2"))) > 0 {
		t.Errorf("got %v and %v, %t", rest, slope, ok)
	}
	if _, _, ok := parse(f, "i i + i").Linear(f.Value("i")); ok {
		t.Error("a square is linear")
	}
}

// Every value must equal its polynomial, whatever wraps on the way. An operation is marked only where it does not.
func TestValuesEqualTheirPolynomials(t *testing.T) {
	types := []ir.Type{ir.I8, ir.U8, ir.I32, ir.I32, ir.U32, ir.I64, ir.I64, ir.U64}
	ops := []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Xor}
	expanded := 0
	for seed := range uint64(300) {
		r, f := rand.New(rand.NewPCG(seed, 0)), irtest.Parse(t, "return").Func
		number := func() int64 { return int64(r.Uint64()) >> r.IntN(64) }
		numbers, forms := map[*ir.Value]int64{}, affine.Analysis{}
		var all []*ir.Value
		define := func(v ir.Value, n int64) *ir.Value {
			w := f.NewValue(v)
			numbers[w], all = f.Const(v.Type, n).Int, append(all, w)
			return w
		}
		operand := func(typ ir.Type) *ir.Value {
			if len(all) == 0 || r.IntN(6) == 0 {
				return define(ir.Value{Op: ir.Phi, Type: typ}, number())
			}
			if x := all[len(all)-1-r.IntN(min(len(all), 8))]; r.IntN(5) > 0 {
				return define(ir.Value{Op: ir.Convert, Type: typ, Args: []*ir.Value{x}}, numbers[x])
			}
			c := f.Const(typ, number())
			numbers[c] = c.Int
			return c
		}
		for range 30 {
			typ, op := types[r.IntN(len(types))], ops[r.IntN(len(ops))]
			x, y := operand(typ), operand(typ)
			whole, _ := ir.Evaluate(op, ir.I64, numbers[x], numbers[y])
			define(ir.Value{Op: op, Type: typ, Args: []*ir.Value{x, y}, NoWrap: typ.Size() < 8 && f.Const(typ, whole).Int == whole}, whole)
		}
		for _, v := range all {
			var sum int64
			for _, term := range forms.Of(v) {
				product := term.Times
				for _, factor := range term.Factors {
					product *= numbers[factor]
				}
				sum += product
			}
			if sum != numbers[v] {
				t.Fatalf("seed %d: %s is %d, and its polynomial gives %d", seed, v.Definition(), numbers[v], sum)
			}
			expanded += max(len(forms.Of(v))-1, 0)
		}
	}
	if expanded < 1000 {
		t.Errorf("the polynomials had only %d sums", expanded)
	}
}
