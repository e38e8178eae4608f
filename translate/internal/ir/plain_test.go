package ir_test

import (
	"math"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// This file evaluates operations with Go's own operators and types, and shares nothing with the folder.

// A result is the bits of a value, as a constant holds them. The zero result is undefined.
type result struct {
	bits    int64
	defined bool
}

func truth(b bool) result {
	if b {
		return result{1, true}
	}
	return result{0, true}
}

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

type number interface{ integer | float32 | float64 }

func bitsOf[T number](x T) result {
	switch f := any(x).(type) {
	case float32:
		return result{int64(math.Float32bits(f)), !math.IsNaN(float64(f))} // Go leaves a NaN's bits open
	case float64:
		return result{int64(math.Float64bits(f)), !math.IsNaN(f)}
	}
	return result{int64(x), true}
}

// plain computes v from the bits of its first and last arguments.
func plain(v *ir.Value, x, y int64) result {
	switch v.Args[0].Type {
	case ir.I8:
		return onIntegers(v, int8(x), y)
	case ir.I16:
		return onIntegers(v, int16(x), y)
	case ir.I32:
		return onIntegers(v, int32(x), y)
	case ir.I64:
		return onIntegers(v, x, y)
	case ir.U8:
		return onIntegers(v, uint8(x), y)
	case ir.U16:
		return onIntegers(v, uint16(x), y)
	case ir.U32:
		return onIntegers(v, uint32(x), y)
	case ir.U64:
		return onIntegers(v, uint64(x), y)
	case ir.F32:
		return onNumbers(v, math.Float32frombits(uint32(x)), math.Float32frombits(uint32(y)))
	case ir.F64:
		return onNumbers(v, math.Float64frombits(uint64(x)), math.Float64frombits(uint64(y)))
	}
	r := onIntegers(v, x, y)
	r.bits &= 1
	return r
}

func onIntegers[T integer](v *ir.Value, x T, second int64) result {
	y := T(second)
	switch v.Op {
	case ir.Add, ir.Sub, ir.Mul:
		if r := onNumbers(v, x, y); !v.NoWrap || r == onNumbers(v, int64(x), int64(y)) {
			return r
		}
	case ir.Div, ir.Rem:
		if y == 0 || v.NoWrap && y < 0 && int64(y) == -1 && x != 0 && x == -x {
			break
		}
		if v.Op == ir.Rem {
			return bitsOf(x % y)
		}
		return bitsOf(x / y)
	case ir.Shl, ir.Shr:
		if second < 0 && v.Args[1].Type.IsSigned() || v.NoWrap && uint64(second) >= uint64(v.Type.Bits()) {
			break
		}
		if v.Op == ir.Shl {
			return bitsOf(x << uint64(second))
		}
		return bitsOf(x >> uint64(second))
	case ir.And:
		return bitsOf(x & y)
	case ir.Or:
		return bitsOf(x | y)
	case ir.Xor:
		return bitsOf(x ^ y)
	case ir.Not:
		return bitsOf(^x)
	case ir.Elem:
		return bitsOf(int64(x) + second*v.Int)
	default:
		return onNumbers(v, x, y)
	}
	return result{}
}

func onNumbers[T number](v *ir.Value, x, y T) result {
	switch v.Op {
	case ir.Add:
		return bitsOf(x + y)
	case ir.Sub:
		return bitsOf(x - y)
	case ir.Mul:
		return bitsOf(x * y)
	case ir.Div:
		return bitsOf(x / y)
	case ir.Min:
		return bitsOf(min(x, y))
	case ir.Max:
		return bitsOf(max(x, y))
	case ir.Neg:
		return bitsOf(-x)
	case ir.Eq:
		return truth(x == y)
	case ir.Ne:
		return truth(x != y)
	case ir.Lt:
		return truth(x < y)
	case ir.Le:
		return truth(x <= y)
	case ir.Convert:
		return convert(v, x)
	default:
		panic("no plain evaluation of " + v.Op.String())
	}
}

func convert[T number](v *ir.Value, x T) result {
	switch t := v.Type; {
	case t == ir.F32:
		return bitsOf(float32(x))
	case t == ir.F64:
		return bitsOf(float64(x))
	case v.Args[0].Type.IsFloat():
		low, high := 0.0, math.Ldexp(1, int(t.Bits()))
		if t.IsSigned() {
			low, high = -high/2, high/2
		}
		if whole := math.Trunc(float64(x)); !(low <= whole && whole < high) {
			return result{} // Go leaves it open
		}
	}
	switch v.Type {
	case ir.I8:
		return bitsOf(int8(x))
	case ir.I16:
		return bitsOf(int16(x))
	case ir.I32:
		return bitsOf(int32(x))
	case ir.U8:
		return bitsOf(uint8(x))
	case ir.U16:
		return bitsOf(uint16(x))
	case ir.U32:
		return bitsOf(uint32(x))
	case ir.U64:
		return bitsOf(uint64(x))
	default:
		return bitsOf(int64(x))
	}
}
