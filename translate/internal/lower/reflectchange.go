package lower

import (
	"go/types"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// maxStars bounds the pointer types that reflection makes. Each is a new case for the switch that made it.
const maxStars = 2

// pointerTo returns the reflect.Value for a pointer to the receiver's type.
func (r reflection) pointerTo(p val, flags *ir.Value) val {
	stars := 1
	for t, ok := types.Unalias(r.t).(*types.Pointer); ok; t, ok = types.Unalias(t.Elem()).(*types.Pointer) {
		stars++
	}
	if stars > maxStars {
		return r.cannot("reflection cannot make a pointer to a " + runtimeName(r.t) + " on a device; use fewer levels of pointers")
	}
	return r.valueOf(types.NewPointer(r.t), p, flags)
}

// create lowers New and Zero.
func (r reflection) create() val {
	p, flags := r.zeroed(r.t, r.Int(1), "new"), r.Const(ir.U64, 0)
	if r.name == "New" {
		return r.pointerTo(p, flags)
	}
	return r.valueAt(r.t, p, flags)
}

// operandTypes has the type that each setter takes.
var operandTypes = map[string]types.BasicKind{
	"Bool": types.Bool, "Int": types.Int64, "Uint": types.Uint64, "Float": types.Float64, "Complex": types.Complex128, "String": types.String,
}

// change lowers Set and its kin.
func (r reflection) change() val {
	const obtained = " using value obtained using unexported field"
	r.require(r.Not(r.has(hidden)), "reflect: reflect."+r.name+obtained)
	r.require(r.has(addressable), "reflect: reflect."+r.name+" using unaddressable value")
	p := r.only(r.place(), func(o *ir.Object) bool { // nothing in these is addressable
		n, ok := o.Host.(*hostmem.Node)
		return !ok || !n.IsBox() && !n.IsText()
	})
	switch what := strings.TrimPrefix(r.name, "Value.Set"); {
	case what == "Zero":
		r.clear(p, r.t, r.Int(1))
	case what == "":
		r.require(r.Not(r.operand().has(hidden)), "reflect: reflect.Value.Set"+obtained)
		r.store(p, r.t, r.assigned(r.args[1], r.t, "reflect.Set"))
	case sameClass(r.t, types.Typ[operandTypes[what]]):
		r.store(p, r.t, r.resize(r.args[1], r.t))
	default:
		return nil
	}
	return val{}
}

// assigned returns what a reflect.Value holds, as a t. A fault starts with the context.
func (l *Lowering) assigned(v val, t types.Type, context string) val {
	l.check(l.Not(l.isNil(v)), "reflection", context+": the zero Value is not assignable to type "+runtimeName(t))
	return l.dispatch([]val{v}, l.shape(t), isTypeTag, func(from *ir.Object, operands []val) val {
		switch {
		case !types.AssignableTo(from.Go, t):
			l.fail("reflection", context+": value of type "+runtimeName(from.Go)+" is not assignable to type "+runtimeName(t))
			return l.blank(t)
		case types.IsInterface(t):
			return l.interfaceTo(l.placeIn(operands[0], from.Go), from.Go)
		}
		return l.load(l.placeIn(operands[0], from.Go), from.Go)
	})
}
