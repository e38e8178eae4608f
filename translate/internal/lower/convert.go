package lower

import (
	"go/constant"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

func (l *Lowering) constant(c *ssa.Const) val {
	t := l.typeOf(c)
	switch {
	case c.Value == nil && l.layout(t).Big:
		return l.zeroed(t, l.Int(1), "zero")
	case c.Value == nil:
		return l.blank(t)
	case is(t, types.IsString):
		return l.literal(constant.StringVal(c.Value))
	case is(t, types.IsBoolean):
		return val{l.Bool(constant.BoolVal(c.Value))}
	}
	s := l.layout(t).Scalars[0].Type
	switch {
	case is(t, types.IsComplex):
		return val{l.float(s, constant.Real(c.Value)), l.float(s, constant.Imag(c.Value))}
	case s.IsFloat():
		return val{l.float(s, c.Value)}
	case s.IsSigned():
		return val{l.Const(s, c.Int64())}
	}
	return val{l.Const(s, int64(c.Uint64()))}
}

// float rounds once, from the exact value. A constant is never -0, so one that is too small gives +0.
func (l *Lowering) float(t ir.Type, c constant.Value) *ir.Value {
	x, _ := constant.Float64Val(constant.ToFloat(c))
	if t == ir.F32 {
		single, _ := constant.Float32Val(constant.ToFloat(c))
		x = float64(single)
	}
	if x == 0 {
		return l.Const(t, 0)
	}
	return l.Float(t, x)
}

func (l *Lowering) convertEach(t ir.Type, v val) (w val) {
	for _, x := range v {
		w = append(w, l.Convert(t, x))
	}
	return w
}

func (l *Lowering) convert(to, from types.Type, v val) val {
	switch {
	case types.IdenticalIgnoreTags(to.Underlying(), from.Underlying()):
		return v
	case is(from, types.IsFloat) && is(to, types.IsInteger) && l.layout(to).Size < 4:
		// The language leaves uint8(300.0) open. On amd64 and arm64 it is the low bits of an int32, and programs rely on that.
		return val{l.Convert(l.layout(to).Scalars[0].Type, l.Convert(ir.I32, v[0]))}
	case is(to, types.IsNumeric) && is(from, types.IsNumeric):
		return l.convertEach(l.layout(to).Scalars[0].Type, v)
	case isUnsafePointer(to) || isUnsafePointer(from):
		l.refuse("an unsafe.Pointer cannot be converted to or from a type parameter on a device; convert it to a pointer first", "converts one")
		return l.unknown(to)
	case is(to, types.IsString):
		return l.toString(from, v)
	}
	return l.fromString(element(to), v)
}
