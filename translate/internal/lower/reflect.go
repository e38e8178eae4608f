package lower

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Reflection is a switch on a type's tag, with plain code for each type that may come. A reflect.Type points to a tag. A
// reflect.Value is a tag, a pointer to memory of that type, and flags.
//
// Each call has a switch of its own, which knows nothing of a test of the kind before it. So a case that a device cannot
// run is a fault, unless it is the only one.

// The flags of a reflect.Value.
const (
	unexported = 1 << iota // it was reached through such a field
	embedded               // it is an embedded field that is not exported, though its own fields may be
	addressable

	hidden = unexported | embedded
)

// A reflection is a call on a reflect.Value or a reflect.Type, in the case for one type.
type reflection struct {
	*Lowering
	name   string // such as "Value.Len"
	result types.Type
	t      types.Type
	kind   reflect.Kind
	args   []val // from the receiver on
}

// reflect lowers a call of a function whose row is mapping.Reflect.
func (l *Lowering) reflect(c closure, args []val, result types.Type) val {
	_, name, _ := strings.Cut(displayName(c.fn), ".")
	r := reflection{Lowering: l, name: name, result: result, args: args}
	l.reflections++
	l.noteDetour()
	switch name {
	case "TypeFor":
		return l.reflectType(c.typeArguments()[0])
	case "TypeOf":
		return l.choose(l.isNil(args[0]), func() val { return l.blank(result) }, func() val { return l.typeOfTag(args[0]) })
	case "ValueOf":
		return l.valueIn(args[0], l.Const(ir.U64, 0))
	case "Value.IsValid":
		return val{l.Not(l.isNil(args[0]))}
	case "Value.CanAddr":
		return val{r.has(addressable)}
	case "Value.CanSet":
		return val{l.Binary(ir.And, r.has(addressable), l.Not(r.has(hidden)))}
	case "New", "Zero":
		r.args = []val{l.tagIn(args[0])}
		return r.each(reflection.create)
	}
	if strings.HasPrefix(name, "rtype.") {
		return r.each(reflection.describe)
	}
	return l.choose(l.isNil(args[0]), r.ofNothing, func() val {
		switch {
		case name == "Value.Type":
			return l.typeOfTag(args[0])
		case name == "Value.CanInterface":
			return val{l.Not(r.has(hidden))}
		case name == "Swapper" || name == "assign":
			return r.each(reflection.onInterface)
		case strings.HasPrefix(name, "Value.Set"):
			return r.each(reflection.change)
		}
		return r.each(reflection.inspect)
	})
}

// Reflective reports whether the kernel is built on reflection.
func (l *Lowering) Reflective() bool { return l.reflections > tuning.ReflectiveCalls }

// noteReflected makes the kernel stale if any type changes that reflection could come to.
func (l *Lowering) noteReflected() {
	if all := l.typeTags.Keys(); l.reflections > 0 || slices.ContainsFunc(all, describesType) {
		for _, t := range all {
			if l.reached.Reflected[t] = true; isPointer(t) { // as the target of errors.As is
				l.reached.Reflected[element(t)] = true
			}
		}
	}
}

// ofNothing lowers a call on a zero Value or a nil interface.
func (r reflection) ofNothing() val {
	switch r.name {
	case "Value.Kind":
		return r.blank(r.result)
	case "Value.String":
		return r.literal("<invalid Value>")
	case "dataSize":
		return val{r.Int(-1)}
	case "assign":
		return r.panics("errors: target cannot be nil")
	}
	return r.panics("reflect: call of reflect." + r.name + " on zero Value")
}

// each lowers a case for each type. Lower returns nil for one of the wrong kind.
func (r reflection) each(lower func(reflection) val) val {
	args := r.args
	r.args = nil
	return r.dispatch(args, r.shape(r.result), isTypeTag, func(tag *ir.Object, args []val) val {
		r := r
		r.t, r.kind, r.args = tag.Go, kindOf(tag.Go), args
		if v := lower(r); v != nil {
			return v
		}
		if method, ok := strings.CutPrefix(r.name, "rtype."); ok {
			return r.panics("reflect: " + method + " of invalid type " + runtimeName(r.t))
		}
		return r.panics("reflect: call of reflect." + r.name + " on " + r.kind.String() + " Value")
	})
}

func (r reflection) require(cond *ir.Value, message string) { r.check(cond, "reflection", message) }

func (r reflection) panics(message string) val {
	r.fail("reflection", message)
	return r.blank(r.result)
}

// cannot lowers a case that Go can run and a device cannot.
func (r reflection) cannot(why string) val {
	if r.args[0][0].Object() == nil {
		return r.panics(why)
	}
	r.refuse(why, "calls reflect."+strings.Replace(r.name, "rtype", "Type", 1))
	return append(val{}, r.unknown(r.result)...)
}

// operand returns the call as if its first operand were the receiver.
func (r reflection) operand() reflection {
	r.args = r.args[1:]
	return r
}

// has returns whether the receiver has any of these flags.
func (r reflection) has(flags int64) *ir.Value {
	return r.Binary(ir.Ne, r.flags(flags), r.Const(ir.U64, 0))
}

func (r reflection) flags(mask int64) *ir.Value {
	return r.Binary(ir.And, r.args[0][4], r.Const(ir.U64, mask))
}

// onInterface lowers the functions whose first operand is an interface.
func (r reflection) onInterface() val {
	switch {
	case r.name == "Swapper" && r.kind == reflect.Slice:
		return r.callStandIn("Swapper", []types.Type{element(r.t)}, r.unbox(r.args[0], r.t))
	case r.name == "assign" && r.kind == reflect.Pointer && (types.IsInterface(element(r.t)) || types.AssignableTo(element(r.t), errorType)):
		return val{r.assignError(r.unbox(r.args[0], r.t), element(r.t), r.args[1])}
	case r.name == "assign":
		return r.panics("errors: target must point to an interface or an error")
	}
	return nil
}

// assignError stores err in the t at target, if it is one, and returns whether it is.
func (l *Lowering) assignError(target val, t types.Type, err val) *ir.Value {
	l.check(l.Not(l.isNil(target)), "reflection", "errors: target must be a non-nil pointer")
	fits, value := l.Binary(ir.Eq, err[0], l.Ref(l.typeTag(t))), func() val { return l.unbox(err, t) }
	if types.IsInterface(t) {
		fits, value = l.typeTest(err, func(u types.Type) bool { return types.AssignableTo(u, t) }), func() val { return err }
	}
	l.when(fits, func() { l.store(target, t, value()) })
	return fits
}

func kindOf(t types.Type) reflect.Kind {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch {
		case u.Kind() == types.String:
			return reflect.String
		case u.Kind() == types.UnsafePointer:
			return reflect.UnsafePointer
		}
		return reflect.Bool + reflect.Kind(u.Kind()-types.Bool) // both list the numbers in one order
	case *types.Array:
		return reflect.Array
	case *types.Chan:
		return reflect.Chan
	case *types.Signature:
		return reflect.Func
	case *types.Interface:
		return reflect.Interface
	case *types.Map:
		return reflect.Map
	case *types.Pointer:
		return reflect.Pointer
	case *types.Slice:
		return reflect.Slice
	}
	return reflect.Struct
}

// isReflects reports whether t is package reflect's type of that name.
func isReflects(t types.Type, name string) bool {
	n, ok := types.Unalias(t).(*types.Named)
	return ok && n.Obj().Name() == name && n.Obj().Pkg() != nil && n.Obj().Pkg().Path() == "reflect"
}

func isReflectValue(t types.Type) bool { return isReflects(t, "Value") }
