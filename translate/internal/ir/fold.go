package ir

import "math"

// fold computes an operation on constants. It leaves alone what Go leaves open, so that every host agrees.
func (f *Func) fold(v *Value) *Value {
	if v.Op < Add || v.Op > Bitcast || v.Op == Select {
		return nil
	}
	for _, a := range v.Args {
		if a.Op != Const {
			return nil
		}
	}
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	switch {
	case v.Op == Bitcast:
		return f.Const(v.Type, x.Int)
	case v.Op == Convert:
		return f.foldConversion(v.Type, x)
	case x.Type.IsFloat():
		return f.foldFloat(v.Op, x, y)
	}
	if n, ok := Evaluate(v.Op, x.Type, x.Int, y.Int); ok {
		return f.Const(v.Type, n)
	}
	return nil
}

// Evaluate computes arithmetic or a comparison on integers or bools of type t. The caller wraps the result.
func Evaluate(op Op, t Type, x, y int64) (int64, bool) {
	less := x < y
	if t == U64 {
		less = uint64(x) < uint64(y)
	}
	switch op {
	case Add:
		return x + y, true
	case Sub:
		return x - y, true
	case Mul:
		return x * y, true
	case Div, Rem:
		return divide(op, t, x, y)
	case And:
		return x & y, true
	case Or:
		return x | y, true
	case Xor:
		return x ^ y, true
	case Shl:
		return x << uint64(y), true
	case Shr:
		if t == U64 {
			return int64(uint64(x) >> uint64(y)), true
		}
		return x >> uint64(y), true
	case Min, Max:
		if less == (op == Min) {
			return x, true
		}
		return y, true
	case Neg:
		return -x, true
	case Not:
		if t == Bool {
			return 1 - x, true
		}
		return ^x, true
	case Eq, Ne, Lt, Le:
		if compare(op, less, x == y) {
			return 1, true
		}
		return 0, true
	default:
		return 0, false
	}
}

func compare(op Op, less, equal bool) bool {
	return op == Eq && equal || op == Ne && !equal || op == Lt && less || op == Le && (less || equal)
}

func divide(op Op, t Type, x, y int64) (int64, bool) {
	if y == 0 {
		return 0, false
	}
	q := x / y
	if t == U64 {
		q = int64(uint64(x) / uint64(y))
	}
	if op == Rem {
		return x - q*y, true
	}
	return q, true
}

// foldFloat works in float64. For these operations, rounding that to float32 gives float32's own result.
func (f *Func) foldFloat(op Op, a, b *Value) *Value {
	x, y := a.Float(), b.Float()
	var r float64
	switch op {
	case Add:
		r = x + y
	case Sub:
		r = x - y
	case Mul:
		r = x * y
	case Div:
		r = x / y
	case Min:
		r = min(x, y)
	case Max:
		r = max(x, y)
	case Neg:
		r = -x
	default:
		return f.Bool(compare(op, x < y, x == y))
	}
	if math.IsNaN(r) {
		return nil
	}
	return f.Float(a.Type, r)
}

func (f *Func) foldConversion(t Type, x *Value) *Value {
	switch {
	case x.Type.IsFloat() && t.IsFloat():
		if !math.IsNaN(x.Float()) {
			return f.Float(t, x.Float())
		}
	case x.Type.IsFloat():
		if r := x.Float(); math.Abs(r) < 1<<62 && t.Wrap(int64(r)) == int64(r) && (r >= 0 || t.IsSigned()) {
			return f.Const(t, int64(r))
		}
	case t == F32 && x.Type == U64:
		return f.Float(t, float64(float32(uint64(x.Int))))
	case t == F32:
		return f.Float(t, float64(float32(x.Int)))
	case t == F64 && x.Type == U64:
		return f.Float(t, float64(uint64(x.Int)))
	case t == F64:
		return f.Float(t, float64(x.Int))
	default:
		return f.Const(t, x.Int)
	}
	return nil
}
