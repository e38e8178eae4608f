package interp

import (
	"math"
	"math/bits"

	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A builtin is Go's own function for a row of package mapping. It takes and gives registers.
type builtin func(x, y, z int64) int64

var singles, doubles = floatBuiltins(single, singleBits), floatBuiltins(double, doubleBits)

// conversions are to and from 16-bit floats.
var conversions = map[string]builtin{
	"Float16.Float32": func(x, _, _ int64) int64 { return singleBits(kernel.Float16FromBits(uint16(x)).Float32()) },
	"ToFloat16":       func(x, _, _ int64) int64 { return int64(kernel.ToFloat16(single(x)).Bits()) },
	"ToBFloat16":      func(x, _, _ int64) int64 { return int64(kernel.ToBFloat16(single(x)).Bits()) },
}

// findBuiltin returns the function of that name and result type, or nil.
func findBuiltin(name string, result ir.Type) builtin {
	if f, ok := conversions[name]; ok {
		return f
	}
	switch result {
	case ir.F32:
		return singles[name]
	case ir.F64:
		return doubles[name]
	default:
		return integers[name]
	}
}

// floatBuiltins covers packages math and kernel, whose functions of one name agree.
func floatBuiltins[T kernel.Float](value func(int64) T, register func(T) int64) map[string]builtin {
	all := map[string]builtin{}
	for name, f := range map[string]func(T) T{
		"Abs": kernel.Abs[T], "Acos": kernel.Acos[T], "AcosPi": kernel.AcosPi[T], "Acosh": kernel.Acosh[T],
		"Asin": kernel.Asin[T], "AsinPi": kernel.AsinPi[T], "Asinh": kernel.Asinh[T],
		"Atan": kernel.Atan[T], "AtanPi": kernel.AtanPi[T], "Atanh": kernel.Atanh[T],
		"Cos": kernel.Cos[T], "CosPi": kernel.CosPi[T], "Cosh": kernel.Cosh[T],
		"Sin": kernel.Sin[T], "SinPi": kernel.SinPi[T], "Sinh": kernel.Sinh[T],
		"Tan": kernel.Tan[T], "TanPi": kernel.TanPi[T], "Tanh": kernel.Tanh[T],
		"Exp": kernel.Exp[T], "Exp2": kernel.Exp2[T], "Exp10": kernel.Exp10[T], "Expm1": kernel.Expm1[T],
		"Log": kernel.Log[T], "Log2": kernel.Log2[T], "Log10": kernel.Log10[T], "Log1p": kernel.Log1p[T],
		"Cbrt": kernel.Cbrt[T], "Sqrt": kernel.Sqrt[T], "Rsqrt": kernel.Rsqrt[T], "Erf": kernel.Erf[T], "Erfc": kernel.Erfc[T],
		"Ceil": kernel.Ceil[T], "Floor": kernel.Floor[T], "Trunc": kernel.Trunc[T],
		ir.InverseRoot.Name: func(x T) T { return 1 / kernel.Sqrt(x) },
		"Round":             kernel.Round[T], "RoundToEven": kernel.RoundToEven[T],
	} {
		all[name] = func(x, _, _ int64) int64 { return register(f(value(x))) }
	}
	for name, f := range map[string]func(T, T) T{
		"Atan2": kernel.Atan2[T], "Atan2Pi": kernel.Atan2Pi[T], "Copysign": kernel.Copysign[T], "Hypot": kernel.Hypot[T],
		"Mod": kernel.Mod[T], "Remainder": kernel.Remainder[T], "Pow": kernel.Pow[T], "roughPow": kernel.Pow[T],
		"FMax": kernel.FMax[T], "FMin": kernel.FMin[T],
		"Max": func(x, y T) T { return T(math.Max(float64(x), float64(y))) },
		"Min": func(x, y T) T { return T(math.Min(float64(x), float64(y))) },
	} {
		all[name] = func(x, y, _ int64) int64 { return register(f(value(x), value(y))) }
	}
	for name, f := range map[string]func(T, T, T) T{"FMA": kernel.FMA[T], "Mad": kernel.Mad[T]} {
		all[name] = func(x, y, z int64) int64 { return register(f(value(x), value(y), value(z))) }
	}
	return all
}

type word interface {
	uint8 | uint16 | uint32 | uint64
}

func count[T word](f func(T) int) builtin {
	return func(x, _, _ int64) int64 { return int64(f(T(x))) }
}

func rotate[T word](f func(T, int) T) builtin {
	return func(x, by, _ int64) int64 { return int64(f(T(x), int(by))) }
}

var integers = map[string]builtin{
	"LeadingZeros8": count(bits.LeadingZeros8), "LeadingZeros16": count(bits.LeadingZeros16),
	"LeadingZeros32": count(bits.LeadingZeros32), "LeadingZeros64": count(bits.LeadingZeros64),
	"TrailingZeros8": count(bits.TrailingZeros8), "TrailingZeros16": count(bits.TrailingZeros16),
	"TrailingZeros32": count(bits.TrailingZeros32), "TrailingZeros64": count(bits.TrailingZeros64),
	"OnesCount8": count(bits.OnesCount8), "OnesCount16": count(bits.OnesCount16),
	"OnesCount32": count(bits.OnesCount32), "OnesCount64": count(bits.OnesCount64),
	"Len8": count(bits.Len8), "Len16": count(bits.Len16), "Len32": count(bits.Len32), "Len64": count(bits.Len64),
	"RotateLeft8": rotate(bits.RotateLeft8), "RotateLeft16": rotate(bits.RotateLeft16),
	"RotateLeft32": rotate(bits.RotateLeft32), "RotateLeft64": rotate(bits.RotateLeft64),

	"mulHigh": func(x, y, _ int64) int64 {
		high, _ := bits.Mul64(uint64(x), uint64(y))
		return int64(high)
	},
	"high product": func(x, y, _ int64) int64 { return int64(uint64(x) * uint64(y) >> 32) },
}
