package lower

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/layout"
)

var arithmetic = map[token.Token]ir.Op{
	token.ADD: ir.Add, token.SUB: ir.Sub, token.MUL: ir.Mul, token.QUO: ir.Div, token.REM: ir.Rem,
	token.AND: ir.And, token.OR: ir.Or, token.XOR: ir.Xor, token.SHL: ir.Shl, token.SHR: ir.Shr,
	token.LSS: ir.Lt, token.LEQ: ir.Le,
}

func (l *Lowering) unary(u *ssa.UnOp) val {
	switch u.Op {
	case token.MUL:
		if view, at := l.viewAccess(u.X); view != nil {
			return l.loadView(u, view, at)
		}
		if v := l.fixedAt(u); v != nil {
			return v
		}
		return l.dereference(u.X)
	case token.ARROW:
		return l.receive(u)
	case token.SUB:
		var v val
		for _, x := range l.value(u.X) {
			v = append(v, l.Op(ir.Neg, x.Type, x))
		}
		return v
	default:
		return val{l.Not(l.value(u.X)[0])}
	}
}

func (l *Lowering) binary(op token.Token, t types.Type, x, y val) val {
	switch {
	case op == token.EQL:
		return val{l.equal(t, x, y)}
	case op == token.NEQ:
		return val{l.Not(l.equal(t, x, y))}
	case op == token.GTR:
		return l.binary(token.LSS, t, y, x)
	case op == token.GEQ:
		return l.binary(token.LEQ, t, y, x)
	case is(t, types.IsString):
		return l.stringOperator(op, x, y)
	case is(t, types.IsComplex):
		return l.complexOperator(op, x, y)
	case op == token.AND_NOT:
		return val{l.Binary(ir.And, x[0], l.Not(y[0]))}
	case op == token.SHL || op == token.SHR:
		l.checkShift(y[0])
	case (op == token.QUO || op == token.REM) && is(t, types.IsInteger):
		l.checkDivisor(y[0])
	}
	return val{l.Binary(arithmetic[op], x[0], y[0])}
}

// complexOperator multiplies and divides in float64 whatever the type, as Go does.
func (l *Lowering) complexOperator(op token.Token, x, y val) val {
	if op == token.ADD || op == token.SUB {
		return val{l.Binary(arithmetic[op], x[0], y[0]), l.Binary(arithmetic[op], x[1], y[1])}
	}
	t := x[0].Type
	if op == token.QUO {
		negative := val{l.signBit(x[0]), l.signBit(x[1]), l.signBit(y[0]), l.signBit(y[1])}
		return l.convertEach(t, l.support("Divide", l.convertEach(ir.F64, x), l.convertEach(ir.F64, y), negative))
	}
	x, y = l.convertEach(ir.F64, x), l.convertEach(ir.F64, y)
	return l.convertEach(t, val{
		l.Binary(ir.Sub, l.Binary(ir.Mul, x[0], y[0]), l.Binary(ir.Mul, x[1], y[1])),
		l.Binary(ir.Add, l.Binary(ir.Mul, x[0], y[1]), l.Binary(ir.Mul, x[1], y[0])),
	})
}

func (l *Lowering) signBit(x *ir.Value) *ir.Value {
	t := ir.I64
	if x.Type == ir.F32 {
		t = ir.I32
	}
	return l.Binary(ir.Lt, l.Op(ir.Bitcast, t, x), l.Const(t, 0))
}

func (l *Lowering) equal(t types.Type, x, y val) *ir.Value {
	if layout.IsItem(t) {
		return l.Binary(ir.Eq, x[0], y[0])
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch {
		case is(u, types.IsString):
			return l.support("EqualStrings", x, y)[0]
		case is(u, types.IsComplex):
			return l.Binary(ir.And, l.Binary(ir.Eq, x[0], y[0]), l.Binary(ir.Eq, x[1], y[1]))
		case isUnsafePointer(u):
			return l.equalUnsafePointers(x, y)
		}
		return l.Binary(ir.Eq, x[0], y[0])
	case *types.Interface:
		return l.equalInterfaces(x, y)
	case *types.Struct:
		if value := handled(t); value != nil {
			return l.equalHandles(value, x, y)
		} else if isReflectValue(t) {
			return l.equalValues(x, y)
		}
		same := l.Bool(true)
		for i := range u.NumFields() {
			if f := u.Field(i); f.Name() != "_" {
				same = l.andEqual(same, f.Type(), l.fieldOf(x, t, i), l.fieldOf(y, t, i))
			}
		}
		return same
	case *types.Array:
		return l.equalArrays(u, x, y)
	case *types.Pointer, *types.Chan:
	default:
		return l.Binary(ir.Eq, x[0], y[0]) // Go compares these with nil alone
	}
	return l.Binary(ir.Eq, l.address(x), l.address(y))
}

// andEqual is same && x == y. Only a comparison that may panic or loop needs the branch.
func (l *Lowering) andEqual(same *ir.Value, t types.Type, x, y val) *ir.Value {
	if !l.layout(t).Pointers {
		return l.Binary(ir.And, same, l.equal(t, x, y))
	}
	return l.choose(same, func() val { return val{l.equal(t, x, y)} }, func() val { return val{l.Bool(false)} })[0]
}

func (l *Lowering) equalArrays(a *types.Array, x, y val) *ir.Value {
	same := l.Bool(true)
	step := func(i *ir.Value) { same = l.andEqual(same, a.Elem(), l.elementOf(x, a, i), l.elementOf(y, a, i)) }
	if !l.layout(a).Big {
		for i := range min(a.Len(), layout.MaxScalars) {
			step(l.Int(i))
		}
		return same
	}
	c := l.newCell(val{same})
	l.repeat(l.Int(a.Len()), func(i *ir.Value) {
		same = l.get(c)[0]
		step(i)
		l.set(c, val{same})
	})
	return l.get(c)[0]
}
