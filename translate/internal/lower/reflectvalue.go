package lower

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/layout"
)

// valueAt returns the reflect.Value for the t at p.
func (l *Lowering) valueAt(t types.Type, p val, flags *ir.Value) val {
	return val{l.Ref(l.typeTag(t)), l.Int(0), p[0], p[1], flags}
}

// valueOf returns the reflect.Value for a copy of x.
func (l *Lowering) valueOf(t types.Type, x val, flags *ir.Value) val {
	box := l.reserve(t, l.Int(1), "reflected")
	l.store(box, t, x)
	return l.valueAt(t, box, flags)
}

var valueShape = []ir.Type{ir.Ref, ir.I64, ir.Ref, ir.I64, ir.U64}

// valueIn returns the reflect.Value for what an interface holds.
func (l *Lowering) valueIn(x val, flags *ir.Value) val {
	return l.choose(l.isNil(x), func() val { return l.zeros(valueShape) }, func() val {
		return l.typeSwitch(anyType, []val{x, {flags}}, valueShape, func(t types.Type, operands []val) val {
			if heldItself(t) {
				return l.valueOf(t, l.unbox(operands[0], t), operands[1][0])
			}
			return l.valueAt(t, l.boxOf(operands[0], t), operands[1][0])
		})
	})
}

// placeIn returns the pointer in a reflect.Value of type t.
func (l *Lowering) placeIn(v val, t types.Type) val {
	return l.only(v[2:], func(o *ir.Object) bool { return l.mayHold(o, t) })
}

// interfaceTo returns the t at p in an interface. An interface is itself.
func (l *Lowering) interfaceTo(p val, t types.Type) val {
	if types.IsInterface(t) {
		return l.load(p, t)
	}
	return l.makeInterface(t, l.load(p, t))
}

func (r reflection) place() val { return r.placeIn(r.args[0], r.t) }

func (r reflection) held() val { return r.part(r.place(), r.t) }

// inherited returns the flag that the receiver's elements get, if it is hidden.
func (r reflection) inherited() *ir.Value {
	return r.Select(r.has(hidden), r.Const(ir.U64, unexported), r.Const(ir.U64, 0))
}

func (r reflection) is(kinds ...reflect.Kind) bool { return slices.Contains(kinds, r.kind) }

// inspect lowers a method of reflect.Value that changes nothing.
func (r reflection) inspect() val {
	switch r.name {
	case "Value.Kind":
		return val{r.Const(ir.U64, int64(r.kind))}
	case "Value.Interface":
		r.require(r.Not(r.has(hidden)), "reflect.Value.Interface: cannot return value obtained from unexported field or method")
		return r.interfaceTo(r.place(), r.t)
	case "Value.Addr":
		r.require(r.has(addressable), "reflect.Value.Addr of unaddressable value")
		return r.pointerTo(r.place(), r.flags(hidden))
	case "Value.IsZero":
		if hidesFields(r.t) {
			return r.cannotOpen()
		}
		return val{r.isZero(r.t, r.place())}
	case "Value.IsNil":
		if r.is(reflect.Chan, reflect.Func, reflect.Interface, reflect.Map, reflect.Pointer, reflect.Slice, reflect.UnsafePointer) {
			return val{r.isNil(r.held())}
		}
		return nil
	case "Value.Pointer":
		return r.pointer()
	case "Value.Len":
		return r.count()
	case "Value.Elem":
		return r.target()
	case "Value.Index":
		return r.index()
	case "Value.NumField", "Value.Field":
		return r.fields()
	case "Value.MapKeys", "Value.MapIndex":
		return r.entries()
	case "dataSize":
		if !r.is(reflect.Slice) {
			return val{r.Int(r.encodedSize(r.t))}
		} else if size := r.encodedSize(element(r.t)); size >= 0 {
			return val{r.Binary(ir.Mul, r.held()[2], r.Int(size))}
		}
		return val{r.Int(-1)}
	}
	return r.content()
}

// sameClass reports whether t is a bool, a string or a number for which widest is the largest type.
func sameClass(t, widest types.Type) bool {
	from, basic := t.Underlying().(*types.Basic)
	to, _ := widest.(*types.Basic)
	return basic && to != nil && from.Info() == to.Info()
}

func (l *Lowering) resize(x val, t types.Type) val {
	if is(t, types.IsNumeric) {
		return l.convertEach(l.shape(t)[0], x)
	}
	return x
}

// content returns the receiver as the result's type.
func (r reflection) content() val {
	switch to := r.result.(*types.Tuple).At(0).Type(); {
	case sameClass(r.t, to):
		return r.resize(r.held(), to)
	case is(to, types.IsString):
		name, why := spell(r.t)
		if why != "" {
			return r.cannot(why)
		}
		return r.literal("<" + name + " Value>")
	case !isSlice(to) || !r.is(reflect.Slice, reflect.Array) || kindOf(element(r.t)) != reflect.Uint8:
		return nil
	case r.is(reflect.Array):
		r.require(r.has(addressable), "reflect.Value.Bytes of unaddressable byte array")
		return append(r.place(), r.length(r.t, nil, false), r.length(r.t, nil, true))
	}
	return r.held()
}

func (r reflection) pointer() val {
	switch {
	case r.is(reflect.Pointer, reflect.Slice, reflect.String):
		return r.uintptrOf(r.held())
	case r.is(reflect.Chan, reflect.Func, reflect.Map, reflect.UnsafePointer):
		return r.cannot("reflection gives only the address in a pointer, a slice or a string on a device; compare the values another way")
	}
	return nil
}

func (r reflection) count() val {
	switch {
	case r.is(reflect.Slice, reflect.String):
		return r.held()[2:3]
	case r.is(reflect.Array), r.is(reflect.Pointer) && kindOf(element(r.t)) == reflect.Array:
		return val{r.length(r.t, nil, false)}
	case r.is(reflect.Map):
		return r.onMap("Len", asMap(r.t), r.held())
	case r.is(reflect.Chan):
		return r.cannot("reflection cannot count a channel on a device; use len")
	}
	return nil
}

// target lowers Elem.
func (r reflection) target() val {
	switch {
	case r.is(reflect.Interface):
		return r.valueIn(r.held(), r.inherited())
	case describesType(r.t):
		return r.cannotOpen()
	case r.is(reflect.Pointer):
		p := r.held()
		return r.choose(r.isNil(p), func() val { return r.zeros(valueShape) }, func() val {
			return r.valueAt(element(r.t), p, r.Binary(ir.Or, r.flags(hidden), r.Const(ir.U64, addressable)))
		})
	}
	return nil
}

func (r reflection) index() val {
	s, flags := r.place(), r.inherited()
	switch r.kind {
	case reflect.Array:
		s, flags = append(s, r.length(r.t, nil, false)), r.Binary(ir.Or, flags, r.flags(addressable))
	case reflect.Slice:
		s, flags = r.held(), r.Binary(ir.Or, flags, r.Const(ir.U64, addressable))
	case reflect.String:
		s = r.held()
	default:
		return nil
	}
	i, e := r.args[1][0], element(r.t)
	r.require(r.Binary(ir.Lt, r.Convert(ir.U64, i), r.Convert(ir.U64, s[2])), "reflect: "+r.kind.String()+" index out of range")
	return r.valueAt(e, r.elem(s, i, e), flags)
}

// hidesFields reports whether a t holds a struct that has other contents on a device than its fields say.
func hidesFields(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return hidesFields(u.Elem())
	case *types.Struct:
		return isFacade(u) || slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return hidesFields(f.Type()) })
	}
	return false
}

func isFacade(s *types.Struct) bool {
	return layout.IsItem(s) || slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool {
		return isUnsafePointer(f.Type()) && slices.Contains([]string{"reflect", "sync", "sync/atomic"}, f.Pkg().Path())
	})
}

func (r reflection) cannotOpen() val {
	return r.cannot("reflection cannot look into a " + runtimeName(r.t) + " on a device, where it has other fields; leave it out")
}

func (r reflection) fields() val {
	s, ok := r.t.Underlying().(*types.Struct)
	switch {
	case !ok:
		return nil
	case r.name == "Value.NumField":
		return val{r.Int(int64(s.NumFields()))}
	case isFacade(s):
		return r.cannotOpen()
	}
	p, flags := r.place(), r.flags(unexported|addressable)
	return r.byField(s, r.args[1][0], "reflect: Field index out of range", func(n int) val {
		f, own := s.Field(n), int64(0)
		if !f.Exported() && f.Embedded() {
			own = embedded
		} else if !f.Exported() {
			own = unexported
		}
		return r.valueAt(f.Type(), r.field(p, r.layout(s).Fields[n]), r.Binary(ir.Or, flags, r.Const(ir.U64, own)))
	})
}

func (r reflection) entries() val {
	m := asMap(r.t)
	if m == nil {
		return nil
	}
	parts := []types.Type{m.Key(), m.Elem()}
	if r.name == "Value.MapKeys" {
		keys, t, flags := r.callStandIn("Keys", parts, r.held()), r.reflected("Value"), r.inherited()
		n := keys[2]
		list := r.reserve(t, n, "keys")
		r.repeat(n, func(i *ir.Value) { r.store(r.elem(list, i, t), t, r.valueAt(m.Key(), r.elem(keys, i, m.Key()), flags)) })
		return append(list, n, n)
	}
	found := r.callStandIn("Entry", parts, r.held(), r.assigned(r.args[1], m.Key(), "reflect.Value.MapIndex"))
	return r.choose(found[len(found)-1], func() val {
		return r.valueOf(m.Elem(), found[:len(found)-1], r.Binary(ir.Or, r.inherited(), r.operand().inherited()))
	}, func() val { return r.zeros(valueShape) })
}

// isZero returns whether the t at p is zero. So is -0, and a blank field does not count.
func (l *Lowering) isZero(t types.Type, p val) *ir.Value {
	zero := l.Bool(true)
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i, at := range l.layout(t).Fields {
			if f := u.Field(i); f.Name() != "_" {
				zero = l.Binary(ir.And, zero, l.isZero(f.Type(), l.field(p, at)))
			}
		}
		return zero
	case *types.Array:
		c := l.newCell(val{zero})
		l.repeat(l.stored(u.Elem(), l.Int(u.Len())), func(i *ir.Value) {
			l.set(c, val{l.Binary(ir.And, l.isZero(u.Elem(), l.elem(p, i, u.Elem())), l.get(c)[0])})
		})
		return l.get(c)[0]
	}
	switch x := l.load(p, t); {
	case is(t, types.IsString):
		return l.Binary(ir.Eq, x[2], l.Int(0))
	case x[0].Type == ir.Ref:
		return l.isNil(x)
	default:
		return l.equal(t, x, l.blank(t))
	}
}

// equalValues lowers == on reflect.Values. Go's result for two valid ones depends on where it keeps them.
func (l *Lowering) equalValues(x, y val) *ir.Value {
	l.check(l.Binary(ir.Or, l.isNil(x), l.isNil(y)), "reflection", "a device can compare a reflect.Value only with the zero Value")
	return l.Binary(ir.And, l.isNil(x), l.isNil(y))
}
