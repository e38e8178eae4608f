package ir

import (
	"math"
	"math/bits"
	"slices"
)

// Simplify returns a simpler value to use in place of v, emitting what that needs, or nil for an effect that does
// nothing. It reports false if v stays, perhaps with simpler arguments.
func (b *Builder) Simplify(v *Value) (*Value, bool) {
	w := b.fold(v)
	switch {
	case w != nil:
	case (v.Op == Check || v.Op == Report) && (v.Args[0].Is(1) || v.Aux == Unreachable && !v.Args[0].Is(0)):
		return nil, true
	case v.Op == Append && (v.Args[0].Is(0) || v.Args[0].Obj != nil && v.Args[0].Obj.Space != Global):
		return nil, true
	case v.Op == Check || v.Op == Print:
		b.foldMessage(v)
	case v.Op.Accesses() || Elem <= v.Op && v.Op <= Only:
		w = b.simplifyMemory(v)
	case v.Op == Select:
		w = b.simplifySelect(v.Args[0], v.Args[1], v.Args[2])
	case v.Op == Convert:
		w = b.simplifyConversion(v.Type, v.Args[0])
	case v.Op == Bitcast && v.Args[0].Op == Bitcast && v.Args[0].Args[0].Type == v.Type:
		w = v.Args[0].Args[0]
	case v.Op == Not:
		w = b.simplifyNot(v.Args[0])
	case v.Op.IsCompare() && !v.Args[0].Type.IsFloat():
		w = b.simplifyComparison(v)
	case Add <= v.Op && v.Op <= Max && !v.Type.IsFloat():
		w = b.simplifyArithmetic(v)
	case v.Op == Div:
		w = b.simplifyQuotient(v.Args[0], v.Args[1])
	}
	return w, w != nil
}

// order puts a constant last, and other operands in a fixed order, so that equal values look alike.
func order(v *Value) (x, y *Value) {
	x, y = v.Args[0], v.Args[1]
	if y.Op != Const && (x.Op == Const || x.ID > y.ID) {
		v.Args[0], v.Args[1] = y, x
	}
	return v.Args[0], v.Args[1]
}

func (b *Builder) simplifyArithmetic(v *Value) *Value {
	x, y, t := v.Args[0], v.Args[1], v.Type
	if v.Op != Sub && v.Op != Div && v.Op != Rem && v.Op != Shl && v.Op != Shr {
		x, y = order(v)
	}
	switch {
	case y.Op == Const:
		return b.withConstant(v, x, y)
	case x == y && (v.Op == Sub || v.Op == Xor):
		return b.Const(t, 0)
	case x == y && (v.Op == And || v.Op == Or || v.Op == Min || v.Op == Max):
		return x
	case v.Op == Sub && x.Op == Add && x.Args[0] == y:
		return x.Args[1]
	case v.Op == Sub && x.Op == Add && x.Args[1] == y:
		return x.Args[0]
	case v.Op == Sub && x.Op == Add && y.Op == Add && x.Args[0] == y.Args[0]:
		return b.Binary(Sub, x.Args[1], y.Args[1])
	case v.Op == Sub && y.Op == Mul && (divides(y.Args[0], x, y.Args[1]) || divides(y.Args[1], x, y.Args[0])):
		divisor := y.Args[0]
		if divides(divisor, x, y.Args[1]) {
			divisor = y.Args[1]
		}
		return b.Binary(Rem, x, divisor)
	case v.Op == Add && y.Op == Sub && y.Args[1] == x:
		return y.Args[0]
	case (v.Op == Shl || v.Op == Shr) && y.Op == Convert && y.Type.Holds(y.Args[0].Type):
		v.Args[1] = y.Args[0]
	}
	return nil
}

// divides reports whether q is x / y.
func divides(q, x, y *Value) bool { return q.Op == Div && q.Args[0] == x && q.Args[1] == y }

func (b *Builder) withConstant(v, x, c *Value) *Value {
	t, op, ones := v.Type, v.Op, v.Type.Wrap(-1)
	if t == Bool {
		ones = 1
	}
	switch {
	case c.Int == 0 && (op == Add || op == Sub || op == Or || op == Xor || op == Shl || op == Shr),
		c.Int == 1 && (op == Mul || op == Div),
		c.Int == ones && op == And:
		return x
	case c.Int == 0 && (op == Mul || op == And), c.Int == ones && op == Or:
		return c
	case c.Int == 1 && op == Rem:
		return b.Const(t, 0)
	case op == Sub:
		return b.Binary(Add, x, b.Const(t, -c.Int))
	case (op == Add || op == Mul || op == And) && x.Op == op && x.Args[1].Op == Const:
		merged := b.Binary(op, x.Args[1], c)
		exact, _ := Evaluate(op, I64, x.Args[1].Int, c.Int)
		safe := v.NoWrap && x.NoWrap && t.Size() < 8 && merged.Int == exact
		return b.Emit(Value{Op: op, Type: t, Args: []*Value{x.Args[0], merged}, NoWrap: safe})
	case op == Rem && !t.IsSigned() && bits.OnesCount64(uint64(c.Int)) == 1:
		return b.Binary(And, x, b.Const(t, c.Int-1))
	case op == Div || op == Rem:
		v.NoWrap = v.NoWrap || c.Int != -1
	case op != Shl && op != Shr:
	case uint64(c.Int) < uint64(t.Bits()):
		v.NoWrap = true
	case op == Shr && t.IsSigned():
		return b.Binary(Shr, x, b.Int(t.Bits()-1))
	default:
		return b.Const(t, 0)
	}
	return nil
}

func (b *Builder) simplifyNot(x *Value) *Value {
	switch {
	case x.Op == Not:
		return x.Args[0]
	case x.Op == Eq:
		return b.Binary(Ne, x.Args[0], x.Args[1])
	case x.Op == Ne:
		return b.Binary(Eq, x.Args[0], x.Args[1])
	case x.Op == Lt && x.Args[0].Type.IsInt():
		return b.Binary(Le, x.Args[1], x.Args[0])
	case x.Op == Le && x.Args[0].Type.IsInt():
		return b.Binary(Lt, x.Args[1], x.Args[0])
	}
	return nil
}

func (b *Builder) simplifyComparison(v *Value) *Value {
	x, y := v.Args[0], v.Args[1]
	if v.Op == Eq || v.Op == Ne {
		x, y = order(v)
	}
	fixed := func(v *Value) bool { return v.Op == Const || v.Op == Static }
	switch {
	case x == y:
		return b.Bool(v.Op == Eq || v.Op == Le)
	case x.Type == Bool && y.Op == Const:
		if y.Is(1) == (v.Op == Eq) {
			return x
		}
		return b.Not(x)
	case x.Op == Select && fixed(y) && fixed(x.Args[1]) && fixed(x.Args[2]):
		return b.Select(x.Args[0], b.Binary(v.Op, x.Args[1], y), b.Binary(v.Op, x.Args[2], y))
	case x.Type == Ref:
		return b.compareRefs(v.Op, x, y)
	case x.Op == Address:
		return b.compareAddresses(v.Op, x, y)
	case !x.Type.IsSigned() && (v.Op == Le && x.Is(0) || v.Op == Lt && y.Is(0)):
		return b.Bool(v.Op == Le)
	case v.Op == Le && neverAbove(x, y) || v.Op == Lt && neverAbove(y, x):
		return b.Bool(v.Op == Le)
	}
	return b.compareUnextended(v.Op, x, y)
}

func neverAbove(x, y *Value) bool {
	return x.Op == Min && slices.Contains(x.Args, y) || y.Op == Max && slices.Contains(y.Args, x)
}

// compareUnextended compares the narrow values that two wide ones were made from.
func (b *Builder) compareUnextended(op Op, x, y *Value) *Value {
	wide := x
	if x.Op == Const {
		wide = y
	}
	if wide.Op != Convert || !wide.Type.Holds(wide.Args[0].Type) {
		return nil
	}
	t := wide.Args[0].Type
	for _, v := range []*Value{x, y} {
		if (v.Op != Const || t.Wrap(v.Int) != v.Int) && (v.Op != Convert || v.Args[0].Type != t) {
			return nil
		}
	}
	return b.Binary(op, b.Convert(t, x), b.Convert(t, y))
}

func (b *Builder) simplifySelect(cond, x, y *Value) *Value {
	switch {
	case cond.Is(1) || x == y:
		return x
	case cond.Is(0):
		return y
	case cond.Op == Not:
		return b.Select(cond.Args[0], y, x)
	case x.Type == Bool && x.Op == Const:
		if x.Is(1) {
			return b.Binary(Or, cond, y)
		}
		return b.Binary(And, b.Not(cond), y)
	case x.Type == Bool && y.Op == Const:
		if y.Is(0) {
			return b.Binary(And, cond, x)
		}
		return b.Binary(Or, b.Not(cond), x)
	case cond.Op != Lt && cond.Op != Le || !x.Type.IsInt():
	case cond.Args[0] == x && cond.Args[1] == y:
		return b.Binary(Min, x, y)
	case cond.Args[0] == y && cond.Args[1] == x:
		return b.Binary(Max, x, y)
	}
	return nil
}

func (b *Builder) simplifyConversion(t Type, x *Value) *Value {
	if x.Type == t {
		return x
	}
	if x.Op != Convert {
		return nil
	}
	from := x.Args[0]
	if x.Type.Holds(from.Type) || from.Type == F32 && x.Type == F64 ||
		t.IsInt() && x.Type.IsInt() && from.Type.IsInt() && t.Size() <= x.Type.Size() {
		return b.Convert(t, from)
	}
	return nil
}

// simplifyQuotient multiplies by the reciprocal of a power of two, which is exact. Some devices flush a subnormal one.
func (b *Builder) simplifyQuotient(x, y *Value) *Value {
	if x.Op == Const || y.Op != Const {
		return nil
	}
	if fraction, exponent := math.Frexp(y.Float()); math.Abs(fraction) != 0.5 || max(exponent, -exponent) > 125 {
		return nil
	}
	return b.Binary(Mul, x, b.Float(y.Type, 1/y.Float()))
}
