package ieee

import (
	"flag"
	"math"
	"testing"

	"github.com/gokernel/gokernel/internal/test/operands"
)

var count = flag.Int("operands", 200_000, "how many random operands each function gets")

// off returns f, wrong by up to 4 units in the last place. OpenCL allows 2.5 for a division and 3 for a root.
func off(f estimate, seed uint64) estimate {
	return func(x float32) float32 { return math.Float32frombits(math.Float32bits(f(x)) + uint32(seed%9) - 4) }
}

func saturated(x, least, most float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return min(max(x, least), most)
}

func TestBesideHardware(t *testing.T) {
	for x, y := range operands.Pairs[float64](*count) {
		float := func(name string, got, want float64) {
			if !operands.Same(got, want) {
				t.Fatalf("%s(%x, %x) = %x, want %x", name, x, y, got, want)
			}
		}
		holds := func(name string, right bool) {
			if !right {
				t.Fatalf("%s(%x, %x) is wrong", name, x, y)
			}
		}
		a, b := math.Float64bits(x), math.Float64bits(y)
		float("Add", Add(x, y), x+y)
		float("Mul", Mul(x, y), x*y)
		float("Div", Div(x, y), x/y)
		float("Sqrt", Sqrt(x), math.Sqrt(x))
		float("rough Div", math.Float64frombits(divide(a, b, off(roughInverse, a^b>>7))), x/y)
		float("rough Sqrt", math.Float64frombits(squareRoot(a, off(roughRoot, b), off(roughInverse, b/9))), math.Sqrt(x))
		for _, z := range []float64{x, -x * y, math.Float64frombits(math.Float64bits(x*y) ^ a<<52>>5 ^ b&(1<<63|0xfff))} {
			float("FMA", FMA(x, y, z), math.FMA(x, y, z))
		}
		float("FMA", FMA(x, x, y), math.FMA(x, x, y))
		if q := math.Abs(x / y); !(q > 0x1p20 && q < math.Inf(1) && y != 0 || math.IsInf(q, 0) && y != 0 && !math.IsInf(x, 0)) || (a^b>>7)%499 == 0 {
			float("Fmod", Fmod(x, y), math.Mod(x, y)) // math.Mod takes a step for each bit of the quotient
		}
		float("Neg", Neg(x), -x)
		float("Fabs", Fabs(x), math.Abs(x))
		float("Copysign", Copysign(x, y), math.Copysign(x, y))
		float("Min", Min(x, y), min(x, y))
		float("Max", Max(x, y), max(x, y))
		float("Lesser", Lesser(x, y), math.Min(x, y))
		float("Greater", Greater(x, y), math.Max(x, y))
		float("Trunc", Trunc(x), math.Trunc(x))
		float("Ceil", Ceil(x), math.Ceil(x))
		float("Floor", Floor(x), math.Floor(x))
		float("Round", Round(x), math.Round(x))
		float("Rint", Rint(x), math.RoundToEven(x))
		float("ToFloat", float64(ToFloat(x)), float64(float32(x)))
		float("FromLong", FromLong(int64(a)>>(b%64)), float64(int64(a)>>(b%64)))
		float("FromULong", FromULong(a>>(b%64)), float64(a>>(b%64)))
		holds("Eq", Eq(x, y) == (x == y))
		holds("Lt", Lt(x, y) == (x < y))
		holds("Le", Le(x, y) == (x <= y))
		holds("ToInt", ToInt(x) == int32(saturated(x, math.MinInt32, math.MaxInt32)))
		holds("ToUint", ToUint(x) == uint32(saturated(x, 0, math.MaxUint32)))
		holds("ToLong", x >= 1<<63 && ToLong(x) == math.MaxInt64 || x != 1<<63 && ToLong(x) == int64(saturated(x, -1<<63, 1<<63-1024)))
		holds("ToULong", x >= 1<<64 && ToULong(x) == math.MaxUint64 || x != 1<<64 && ToULong(x) == uint64(saturated(x, 0, 1<<64-2048)))
	}
}

func TestBesideHardware32(t *testing.T) {
	for x, y := range operands.Pairs[float32](*count) {
		float := func(name string, got, want float32) {
			if !operands.Same(got, want) {
				t.Fatalf("%s(%x, %x) = %x, want %x", name, x, y, got, want)
			}
		}
		a, b, root := math.Float32bits(x), math.Float32bits(y), float32(math.Sqrt(float64(x)))
		float("Div32", Div32(x, y), x/y)
		float("Sqrt32", Sqrt32(x), root)
		float("rough Div32", math.Float32frombits(divide(a, b, off(roughInverse, uint64(a^b>>7)))), x/y)
		float("rough Sqrt32", math.Float32frombits(squareRoot(a, off(roughRoot, uint64(b)), off(roughInverse, uint64(b/9)))), root)
		if got := FromFloat(x); !operands.Same(got, float64(x)) {
			t.Fatalf("FromFloat(%x) = %x", x, got)
		}
	}
}
