package interp

import (
	"math"
	"math/bits"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// This shares nothing with the IR's folding of constants, so that a fault there is blamed on the pass that folds.

// wrap returns the low bits of n, as a register holds a t.
func wrap(t ir.Type, n int64) int64 {
	switch t {
	case ir.I8:
		return int64(int8(n))
	case ir.I16:
		return int64(int16(n))
	case ir.I32:
		return int64(int32(n))
	case ir.Bool, ir.U8:
		return int64(uint8(n))
	case ir.U16:
		return int64(uint16(n))
	case ir.U32, ir.F32:
		return int64(uint32(n))
	default:
		return n
	}
}

func less(t ir.Type, x, y int64) bool {
	if t == ir.U64 {
		return uint64(x) < uint64(y)
	}
	return x < y
}

func compare(op ir.Op, t ir.Type, x, y int64) int64 {
	var below, equal bool
	switch t {
	case ir.F32:
		below, equal = single(x) < single(y), single(x) == single(y)
	case ir.F64:
		below, equal = double(x) < double(y), double(x) == double(y)
	case ir.Ref:
		equal = x&objectMask == y&objectMask
	default:
		below, equal = less(t, x, y), x == y
	}
	switch op {
	case ir.Eq:
		return bit(equal)
	case ir.Ne:
		return bit(!equal)
	case ir.Lt:
		return bit(below)
	default:
		return bit(below || equal)
	}
}

func floating[T float32 | float64](op ir.Op, x, y T) T {
	switch op {
	case ir.Add:
		return x + y
	case ir.Sub:
		return x - y
	case ir.Mul:
		return x * y
	case ir.Div:
		return x / y
	case ir.Min:
		return min(x, y)
	case ir.Max:
		return max(x, y)
	default:
		return -x
	}
}

func (t *thread) integer(in *instruction, x, y int64) int64 {
	var exact int64
	var overflows bool // 64 bits
	switch in.op {
	case ir.Add:
		exact = x + y
		overflows = (x^exact)&(y^exact) < 0
	case ir.Sub:
		exact = x - y
		overflows = (x^y)&(x^exact) < 0
	case ir.Mul:
		exact = x * y
		high, _ := bits.Mul64(uint64(x), uint64(y))
		overflows = int64(high)-x>>63&y-y>>63&x != exact>>63
	case ir.Div, ir.Rem:
		return t.divide(in, x, y)
	case ir.Shl, ir.Shr:
		return t.shift(in, x, uint64(y))
	default:
		return wrap(in.typ, logical(in.op, in.typ, x, y))
	}
	result := wrap(in.typ, exact)
	if in.noWrap && (overflows || result != exact) && in.typ.IsSigned() {
		t.trap(in, "it is marked as not wrapping, and overflows %s with %d and %d", in.typ, x, y)
	}
	return result
}

func logical(op ir.Op, t ir.Type, x, y int64) int64 {
	switch {
	case op == ir.And:
		return x & y
	case op == ir.Or:
		return x | y
	case op == ir.Xor:
		return x ^ y
	case op == ir.Neg:
		return -x
	case op == ir.Not && t == ir.Bool:
		return x ^ 1
	case op == ir.Not:
		return ^x
	case less(t, x, y) == (op == ir.Min):
		return x
	}
	return y
}

func (t *thread) divide(in *instruction, x, y int64) int64 {
	if y == 0 {
		t.trap(in, "a division by zero")
	}
	if in.noWrap && in.typ.IsSigned() && y == -1 && x == -1<<(in.typ.Bits()-1) {
		t.trap(in, "it is marked as not wrapping, and divides the least %s by -1", in.typ)
	}
	quotient := x / y
	if in.typ == ir.U64 {
		quotient = int64(uint64(x) / uint64(y))
	}
	if in.op == ir.Rem {
		return x - quotient*y
	}
	return wrap(in.typ, quotient)
}

func (t *thread) shift(in *instruction, x int64, count uint64) int64 {
	switch {
	case in.noWrap && count >= uint64(in.typ.Bits()):
		t.trap(in, "it is marked as not wrapping, and shifts %d bits by %d", in.typ.Bits(), int64(count))
	case in.op == ir.Shl:
		return wrap(in.typ, x<<count)
	case in.typ == ir.U64:
		return int64(uint64(x) >> count)
	}
	return x >> count
}

// taintedArithmetic gives no value, unless the sound operand decides it alone. That is how a flattened && or ||
// ignores what it should not have read.
func (t *thread) taintedArithmetic(in *instruction, x, y int64) (int64, taint) {
	left, right := t.taints[in.x], t.taints[in.y]
	if (in.op == ir.Div || in.op == ir.Rem) && in.typ.IsInt() {
		t.rely(in, right)
		t.divide(in, 0, y)
	}
	if decisive := bit(in.op == ir.Or); in.op == ir.And || in.op == ir.Or && in.typ == ir.Bool {
		if left == 0 && x == decisive || right == 0 && y == decisive {
			return decisive, 0
		}
	}
	return 0, left | right
}

// convert reports false for a float that the integer type lacks, where Go leaves the result open.
func convert(to, from ir.Type, x int64) (int64, bool) {
	switch {
	case from.IsFloat():
		f := double(x)
		if from == ir.F32 {
			f = float64(single(x))
		}
		return convertFloat(to, f)
	case !to.IsFloat():
		return wrap(to, x), true
	case to == ir.F32 && from == ir.U64:
		return singleBits(float32(uint64(x))), true
	case to == ir.F32:
		return singleBits(float32(x)), true
	case from == ir.U64:
		return doubleBits(float64(uint64(x))), true
	}
	return doubleBits(float64(x)), true
}

func convertFloat(to ir.Type, f float64) (int64, bool) {
	switch whole := math.Trunc(f); to {
	case ir.F32:
		return singleBits(float32(f)), true
	case ir.F64:
		return doubleBits(f), true
	case ir.U64:
		return int64(uint64(f)), whole >= 0 && whole < 1<<64
	default:
		return wrap(to, int64(f)), whole >= -1<<63 && whole < 1<<63 && wrap(to, int64(f)) == int64(f)
	}
}
