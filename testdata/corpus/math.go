package corpus

import (
	"math"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// An operation is a row of the mapping table, by name, and its operands.
type operation[T kernel.Float] struct {
	name    string
	x, y, z []T
}

//gokernel:kernel
func standardMath(it kernel.Item, op operation[float64], out []float64) {
	i := it.X()
	out[i] = standardRow(op.name, op.x[i], op.y[i], op.z[i])
}

//gokernel:kernel types=float32,float64
func kernelMath[T float32 | float64](it kernel.Item, op operation[T], out []T) {
	i := it.X()
	out[i] = kernelRow(op.name, op.x[i], op.y[i], op.z[i])
}

//gokernel:kernel fastmath
func fastMath(it kernel.Item, op operation[float32], out []float32) {
	i := it.X()
	out[i] = kernelRow(op.name, op.x[i], op.y[i], op.z[i])
}

// PoCL's library is undefined for some operands, which shows only if its optimiser knows them.
//
//gokernel:kernel types=float32,float64
func constantMath[T float32 | float64](it kernel.Item, op operation[T], out []T) {
	if nan := T(math.NaN()); it.X() == 0 {
		out[0] = kernelRow(op.name, nan, nan, nan)
	} else {
		out[1] = kernel.RoundToEven(T(3e38)) + kernel.Floor(T(-1e37))
	}
}

// These may be computed in float32, since the bits are the same.
//
//gokernel:kernel
func narrowedMath(it kernel.Item, op operation[float32], out []float32) {
	i := it.X()
	out[i] = narrowedRow(op.name, op.x[i], op.y[i], op.z[i])
}

func narrowedRow(name string, x, y, _ float32) float32 {
	switch name {
	case "Abs":
		return float32(math.Abs(float64(x)))
	case "Ceil":
		return float32(math.Ceil(float64(x)))
	case "Copysign":
		return float32(math.Copysign(float64(x), float64(y)))
	case "Floor":
		return float32(math.Floor(float64(x)))
	case "Max":
		return float32(math.Max(float64(x), float64(y)))
	case "Min":
		return float32(math.Min(float64(x), float64(y)))
	case "Mod":
		return float32(math.Mod(float64(x), float64(y)))
	case "Round":
		return float32(math.Round(float64(x)))
	case "RoundToEven":
		return float32(math.RoundToEven(float64(x)))
	case "Sqrt":
		return float32(math.Sqrt(float64(x)))
	case "Trunc":
		return float32(math.Trunc(float64(x)))
	}
	panic(noSuchCase)
}

func standardRow(name string, x, y, z float64) float64 {
	switch name {
	case "Abs":
		return math.Abs(x)
	case "Acosh":
		return math.Acosh(x)
	case "Asinh":
		return math.Asinh(x)
	case "Atan":
		return math.Atan(x)
	case "Atan2":
		return math.Atan2(x, y)
	case "Atanh":
		return math.Atanh(x)
	case "Cbrt":
		return math.Cbrt(x)
	case "Ceil":
		return math.Ceil(x)
	case "Copysign":
		return math.Copysign(x, y)
	case "Cos":
		return math.Cos(x)
	case "Cosh":
		return math.Cosh(x)
	case "Erf":
		return math.Erf(x)
	case "Erfc":
		return math.Erfc(x)
	case "Exp":
		return math.Exp(x)
	case "Exp2":
		return math.Exp2(x)
	case "Expm1":
		return math.Expm1(x)
	case "FMA":
		return math.FMA(x, y, z)
	case "Floor":
		return math.Floor(x)
	case "Hypot":
		return math.Hypot(x, y)
	case "Log":
		return math.Log(x)
	case "Log10":
		return math.Log10(x)
	case "Log1p":
		return math.Log1p(x)
	case "Log2":
		return math.Log2(x)
	case "Max":
		return math.Max(x, y)
	case "Min":
		return math.Min(x, y)
	case "Mod":
		return math.Mod(x, y)
	case "Pow":
		return math.Pow(x, y)
	case "Round":
		return math.Round(x)
	case "RoundToEven":
		return math.RoundToEven(x)
	case "Sin":
		return math.Sin(x)
	case "Sinh":
		return math.Sinh(x)
	case "Sqrt":
		return math.Sqrt(x)
	case "Tan":
		return math.Tan(x)
	case "Tanh":
		return math.Tanh(x)
	case "Trunc":
		return math.Trunc(x)
	}
	panic(noSuchCase)
}

func kernelRow[T kernel.Float](name string, x, y, z T) T {
	switch name {
	case "Acos":
		return kernel.Acos(x)
	case "AcosPi":
		return kernel.AcosPi(x)
	case "Acosh":
		return kernel.Acosh(x)
	case "Asin":
		return kernel.Asin(x)
	case "AsinPi":
		return kernel.AsinPi(x)
	case "Asinh":
		return kernel.Asinh(x)
	case "Atan":
		return kernel.Atan(x)
	case "Atan2":
		return kernel.Atan2(x, y)
	case "Atan2Pi":
		return kernel.Atan2Pi(x, y)
	case "AtanPi":
		return kernel.AtanPi(x)
	case "Atanh":
		return kernel.Atanh(x)
	case "Cbrt":
		return kernel.Cbrt(x)
	case "Ceil":
		return kernel.Ceil(x)
	case "Copysign":
		return kernel.Copysign(x, y)
	case "Cos":
		return kernel.Cos(x)
	case "CosPi":
		return kernel.CosPi(x)
	case "Cosh":
		return kernel.Cosh(x)
	case "Erf":
		return kernel.Erf(x)
	case "Erfc":
		return kernel.Erfc(x)
	case "Exp":
		return kernel.Exp(x)
	case "Exp10":
		return kernel.Exp10(x)
	case "Exp2":
		return kernel.Exp2(x)
	case "Expm1":
		return kernel.Expm1(x)
	case "FMA":
		return kernel.FMA(x, y, z)
	case "FMax":
		return kernel.FMax(x, y)
	case "FMin":
		return kernel.FMin(x, y)
	case "Floor":
		return kernel.Floor(x)
	case "Hypot":
		return kernel.Hypot(x, y)
	case "Log":
		return kernel.Log(x)
	case "Log10":
		return kernel.Log10(x)
	case "Log1p":
		return kernel.Log1p(x)
	case "Log2":
		return kernel.Log2(x)
	case "Mad":
		return kernel.Mad(x, y, z)
	case "Mod":
		return kernel.Mod(x, y)
	case "Pow":
		return kernel.Pow(x, y)
	case "Remainder":
		return kernel.Remainder(x, y)
	case "Round":
		return kernel.Round(x)
	case "RoundToEven":
		return kernel.RoundToEven(x)
	case "Rsqrt":
		return kernel.Rsqrt(x)
	case "Sin":
		return kernel.Sin(x)
	case "SinPi":
		return kernel.SinPi(x)
	case "Sinh":
		return kernel.Sinh(x)
	case "Sqrt":
		return kernel.Sqrt(x)
	case "Tan":
		return kernel.Tan(x)
	case "TanPi":
		return kernel.TanPi(x)
	case "Tanh":
		return kernel.Tanh(x)
	case "Trunc":
		return kernel.Trunc(x)
	}
	panic(noSuchCase)
}

// inverseRoots counts the floats for which 1/sqrt, which has a short form, differs from a division of a root.
//
//gokernel:kernel
func inverseRoots(it kernel.Item, step int, one float32, wrong *uint32) {
	x := math.Float32frombits(uint32(it.X() * step))
	short, long := 1/kernel.Sqrt(x), one/kernel.Sqrt(x*one)
	if math.Float32bits(short) != math.Float32bits(long) && (short == short || long == long) {
		atomic.AddUint32(wrong, 1)
	}
}
