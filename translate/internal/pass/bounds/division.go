package bounds

import "github.com/gokernel/gokernel/translate/internal/ir"

// Division returns the operands of v, and Div or Rem, if v is what narrowing has made of that operation on 32-bit
// values. They are the same in Go's terms wherever both are natural. It does not see a remainder that is found from a
// quotient, which is plain arithmetic.
func (g *Guard) Division(f *ir.Func, v *ir.Value) (x, y *ir.Value, op ir.Op) {
	signed := func(u *ir.Value) *ir.Value {
		switch {
		case u.Op == ir.Const:
			return f.Const(ir.I32, u.Int)
		case u.Op == ir.Convert && u.Args[0].Type == ir.I32:
			return u.Args[0]
		}
		return u
	}
	if v.Type != ir.I32 || v.Op != ir.Convert || v.Args[0].Type != ir.U32 {
		return nil, nil, 0
	}
	switch u := v.Args[0]; {
	case (u.Op == ir.Div || u.Op == ir.Rem) && u.Args[1].Op == ir.Const:
		return signed(u.Args[0]), signed(u.Args[1]), u.Op
	case u.Op == ir.And && u.Args[1].Op == ir.Const && u.Args[1].Int&(u.Args[1].Int+1) == 0:
		return signed(u.Args[0]), f.Const(ir.I32, u.Args[1].Int+1), ir.Rem
	case u.Op == ir.Shr && u.Args[0].Aux == highProduct:
		twice, multiplier := u.Args[0].Args[0], u.Args[0].Args[1]
		if divisor, ok := g.divisors[multiplier.Int]; ok && twice.Op == ir.Shl && twice.Args[1].Is(1) {
			return signed(twice.Args[0]), f.Leaf(ir.Computed, ir.I32, divisor), ir.Div
		}
	}
	return nil, nil, 0
}
