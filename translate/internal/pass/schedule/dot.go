package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A dot is a loop that does nothing but add up the products of two narrow loads.
type dot struct {
	op        ir.Op // Add or Sub
	loads     [2]*ir.Value
	encodings [2]ir.Encoding
}

// findDot returns what l is as a dot, or nil.
func findDot(l *loop) *dot {
	if len(l.carried) != 1 {
		return nil
	}
	sum, next := l.carried[0], l.next(l.carried[0])
	d := &dot{op: ir.Add}
	var factors values
	switch at := slices.Index(next.Args, sum); {
	case next.Op == ir.Add && at >= 0, next.Op == ir.Sub && at == 0:
		product := unextended(next.Args[1-at], sum.Type)
		// A product of bytes cannot wrap in an int32.
		if product.Op != ir.Mul || product.Type.Size() < sum.Type.Size() && product.Type != ir.I32 {
			return nil
		}
		d.op, factors = next.Op, product.Args
	case at == 2 && (calls(next, "FMA") || calls(next, "Mad")):
		factors = next.Args[:2]
	default:
		return nil
	}
	for i, v := range factors {
		load, encoding := encoded(unextended(v, sum.Type))
		if load == nil || load.Op != ir.Load || load.Type.Size() != encoding.Type().Size() {
			return nil
		}
		d.loads[i], d.encodings[i] = load, encoding
	}
	if sum.Type.IsFloat() && d.encodings[0] != d.encodings[1] {
		return nil
	}
	return d
}

func calls(v *ir.Value, name string) bool { return v.Op == ir.Builtin && v.Aux.String() == name }

// unextended looks through the conversions of integers that change none of the bits that a sum of that type keeps.
func unextended(v *ir.Value, sum ir.Type) *ir.Value {
	for v.Op == ir.Convert && v.Type.IsInt() && v.Args[0].Type.IsInt() && (v.Type.Holds(v.Args[0].Type) || v.Type.Size() >= sum.Size()) {
		v = v.Args[0]
	}
	return v
}

// encoded returns the byte or the 16-bit float whose value v is, or nil.
func encoded(v *ir.Value) (*ir.Value, ir.Encoding) {
	switch {
	case v.Type == ir.I8:
		return unextended(v, v.Type), ir.SignedByte
	case v.Type == ir.U8:
		return unextended(v, v.Type), ir.UnsignedByte
	case calls(v, "Float16.Float32"):
		return v.Args[0], ir.Float16
	case v.Op == ir.Bitcast && v.Type == ir.F32 && v.Args[0].Op == ir.Shl && v.Args[0].Args[1].Is(16):
		if bits := v.Args[0].Args[0]; bits.Op == ir.Convert && bits.Args[0].Type == ir.U16 {
			return bits.Args[0], ir.BFloat16
		}
	}
	return nil, ""
}
