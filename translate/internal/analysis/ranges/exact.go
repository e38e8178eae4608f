package ranges

import (
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Computable reports whether v is the same for all items, and computed from the launch's inputs in a way that the guard
// can follow.
func (a *Analysis) Computable(v *ir.Value) bool {
	if v.Op.IsLeaf() {
		return (v.Op == ir.Const || v.Op == ir.Input) && (v.Type.IsInt() || v.Type == ir.Bool) || Computes(v)
	}
	if v.Op != ir.Select && !Computes(v) {
		return false
	}
	is, known := a.computable[v]
	if !known {
		is = true
		for _, arg := range v.Args {
			is = is && a.Computable(arg)
		}
		if v.Op == ir.Select {
			c, ok := comparison(v.Args[0], true)
			is = (v.Args[0].Op == ir.Input || ok && a.Computable(c.x) && a.Computable(c.y)) && a.Computable(v.Args[1]) && a.Computable(v.Args[2])
		}
		a.computable[v] = is
	}
	return is
}

// Exact returns a computable value's range, wherever it is asked for. In a launch that is one number, unless something
// wraps, or none if it divides by zero.
func (a *Analysis) Exact(v *ir.Value) *Term {
	if t := a.exacts[v]; t != nil {
		return t
	}
	var t *Term
	switch {
	case v.Op.IsLeaf():
		t = a.root.rangeOf(v)
	case v.Op == ir.Select:
		arm := func(x *ir.Value, truth bool) *Term {
			return a.Op(guard.Add, a.Exact(x), a.root.reachable(assume(nil, v.Args[0], truth)))
		}
		t = a.Op(guard.Union, arm(v.Args[1], true), arm(v.Args[2], false))
	default:
		t = a.wrapped(a.root.result(v, a.Exact), v.Type)
	}
	a.exacts[v] = t
	return t
}
