package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/mapping"
	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/startup"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

const sharedLock = "items cannot wait for each other, so sync's locks and Once, atomic.Pointer and atomic.Value work only on " +
	"an item's own memory; give each item its own, or use Barrier or atomics on numbers"

// own returns p, and refuses the kernel if other items may reach what it points to. With constant, memory that is
// built in gives nil instead.
func (l *Lowering) own(p val, constant bool) val {
	l.checkNotNil(p)
	shape := []ir.Type{ir.Ref, ir.I64}
	return l.dispatch([]val{p}, shape, func(*ir.Object) bool { return true }, func(o *ir.Object, operands []val) val {
		switch {
		case o.Space == ir.Constant && constant:
		case o.Space == ir.Constant, o.Space == ir.Global, o.Space == ir.Local:
			l.refuseShared(o, constant)
		default:
			return l.only(operands[0], func(other *ir.Object) bool { return other == o })
		}
		return l.zeros(shape)
	})
}

// refuseShared refuses a use of sync on o. If that is a variable, it may serve once it is built in.
func (l *Lowering) refuseShared(o *ir.Object, constant bool) {
	c, reason := &l.constants, ir.Reason{Why: sharedLock, Does: "uses one in " + o.Name}
	for _, g := range c.launched {
		if !constant || o.ReadOnly != hostmem.WritesVariable(g.Name()) {
			continue
		}
		if c.causes[g] != "" {
			reason.Why = "items cannot share " + startup.Name(g) + ", and its value is not known when the kernel is generated, since " + c.causes[g]
		}
		c.wants[reason] = append(c.wants[reason], g)
	}
	l.refuse(reason.Why, reason.Does)
}

// handled returns T if t is a unique.Handle[T], and otherwise nil.
func handled(t types.Type) types.Type {
	if s, ok := t.Underlying().(*types.Struct); ok && s.NumFields() == 1 && s.Field(0).Id() == "unique.value" {
		return element(s.Field(0).Type())
	}
	return nil
}

// makesHandle reports whether fn stands in for unique.Make.
func makesHandle(fn *ssa.Function) bool {
	return fn != nil && eval.FullName(fn) == mapping.StandInPath+".MakeHandle"
}

// equalHandles compares the values of two handles, since the host, the generator and each item make their own.
func (l *Lowering) equalHandles(t types.Type, x, y val) *ir.Value {
	return l.choose(l.Binary(ir.Or, l.isNil(x), l.isNil(y)), func() val {
		return val{l.Binary(ir.And, l.isNil(x), l.isNil(y))}
	}, func() val {
		same := l.equal(t, l.part(x, t), l.part(y, t))
		if mayBeNaN(t) {
			same = l.Binary(ir.Or, same, l.Binary(ir.Eq, l.address(x), l.address(y)))
		}
		return val{same}
	})[0]
}

// mayBeNaN reports whether a t may differ from itself.
func mayBeNaN(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return mayBeNaN(u.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return mayBeNaN(f.Type()) })
	}
	return types.IsInterface(t) || is(t, types.IsFloat|types.IsComplex)
}
