package lower

import (
	"go/types"
	"reflect"
	"strings"

	"github.com/gokernel/gokernel/mapping"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/layout"
)

// The little of reflection that needs only a switch on a dynamic type. A reflect.Value is the words of the interface that
// it came from, and a reflect.Type points to a type's tag.

func (l *Lowering) reflection(p mapping.Primitive, c closure, args []val, result types.Type) val {
	if p == mapping.TypeFor {
		return l.reflectType(c, val{l.Ref(l.typeTag(c.typeArguments()[0])), l.Int(0)})
	}
	x := args[0]
	switch p {
	case mapping.ValueOf:
		return append(x[:4:4], l.Const(ir.U64, 0))
	case mapping.TypeOf:
		return l.choose(l.isNil(x), func() val { return l.blank(result) }, func() val { return l.reflectType(c, x[:2]) })
	}
	return l.choose(l.isNil(x), func() val {
		switch {
		case p == mapping.Content && is(resultOf(c), types.IsString):
			return l.literal("<invalid Value>")
		case p == mapping.Content:
			return l.wrongKind(c, "zero")
		case p != mapping.Kind:
			l.fail("reflection", "call of "+displayName(c.fn)+" on a nil interface or a zero Value")
		}
		return l.blank(result)
	}, func() val {
		return l.dispatch(args, l.shape(result), isTypeTag, func(tag *ir.Object, args []val) val {
			if v := l.reflectOn(p, c, tag.Go, args); v != nil {
				return v
			}
			l.fail("reflection", "call of "+displayName(c.fn)+" on a "+runtimeName(tag.Go))
			return l.blank(result)
		})
	})
}

func (l *Lowering) reflectType(c closure, tag val) val {
	t := declaring(c.fn).Type("rtype").Type()
	l.unsafe.casts = append(l.unsafe.casts, t)
	return l.makeInterface(types.NewPointer(t), tag)
}

// reflectOn lowers a primitive whose first operand has the dynamic type t. It returns nil where Go panics.
func (l *Lowering) reflectOn(p mapping.Primitive, c closure, t types.Type, args []val) val {
	kind := kindOf(t)
	switch {
	case p == mapping.Kind:
		return val{l.Const(l.shape(c.fn.Signature.Results())[0], int64(kind))}
	case p == mapping.Size:
		return val{l.Const(ir.U64, l.layout(t).Size)}
	case p == mapping.TypeName:
		return l.literal(l.typeName(t))
	case p == mapping.OwnName:
		return l.literal(l.ownName(t))
	case p == mapping.Content:
		return l.content(c, t, args[0])
	case p == mapping.Length && kind == reflect.Map:
		l.refuse("reflection cannot count a map on a device; use len", "calls "+displayName(c.fn))
		return l.unknown(types.Typ[types.Int])
	case p == mapping.Length && (kind == reflect.Slice || kind == reflect.String || kind == reflect.Array):
		return val{l.length(t, l.unbox(args[0], t), false)}
	case p == mapping.Length && kind == reflect.Pointer && kindOf(element(t)) == reflect.Array:
		return val{l.length(t, nil, false)}
	case p == mapping.Address && (kind == reflect.Pointer || kind == reflect.Slice):
		return l.uintptrOf(l.unbox(args[0], t))
	case p == mapping.Address:
		l.refuse("reflection gives only the address in a pointer or a slice on a device; compare the values another way", "calls "+displayName(c.fn))
		return l.unknown(types.Typ[types.Uintptr])
	case p == mapping.Swapper && kind == reflect.Slice:
		swapper := bind(c.fn.Prog.ImportedPackage(mapping.StandInPath).Func("Swapper"), []types.Type{element(t)})
		return l.call(swapper, []val{l.unbox(args[0], t)}, nil, false)
	case p == mapping.Assign && kind == reflect.Pointer && (types.IsInterface(element(t)) || types.AssignableTo(element(t), errorType)):
		return val{l.assignError(l.unbox(args[0], t), element(t), args[1])}
	}
	return nil
}

func isReflectValue(t types.Type) bool { return types.Unalias(t).String() == "reflect.Value" }

func resultOf(c closure) types.Type { return c.fn.Signature.Results().At(0).Type() }

// content returns the t in a reflect.Value as a value of the widest type of its kind.
func (l *Lowering) content(c closure, t types.Type, v val) val {
	from, basic := t.Underlying().(*types.Basic)
	switch to, _ := resultOf(c).(*types.Basic); {
	case basic && from.Info() == to.Info() && is(t, types.IsNumeric):
		return val{l.Convert(l.shape(to)[0], l.unbox(v, t)[0])}
	case basic && from.Info() == to.Info():
		return l.unbox(v, t)
	case is(to, types.IsString):
		return l.literal("<" + l.typeName(t) + " Value>")
	}
	return l.wrongKind(c, kindOf(t).String())
}

func (l *Lowering) wrongKind(c closure, kind string) val {
	l.fail("reflection", "reflect: call of "+displayName(c.fn)+" on "+kind+" Value")
	return l.blank(resultOf(c))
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

// ownName is typeName without the package, or "" for a type that has no name.
func (l *Lowering) ownName(t types.Type) string {
	switch types.Unalias(t).(type) {
	case *types.Basic, *types.Named:
		name := l.typeName(t)
		return name[strings.LastIndex(name, ".")+1:]
	}
	return ""
}

// inGeneric reports whether a type is declared within a generic function, whose type arguments Go adds to its name.
func inGeneric(name *types.TypeName) bool {
	if name.Pkg() == nil || name.Parent() == name.Pkg().Scope() {
		return false
	}
	for scope := name.Pkg().Scope().Innermost(name.Pos()); scope != nil; scope = scope.Parent() {
		for _, declared := range scope.Names() {
			if _, parameter := scope.Lookup(declared).Type().(*types.TypeParam); parameter {
				return true
			}
		}
	}
	return false
}

// typeName spells t as package reflect does.
func (l *Lowering) typeName(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.TypeString(types.Typ[t.Kind()], nil)
	case *types.Pointer, *types.Slice, *types.Array, *types.Map:
		return layout.SpellAround(t, l.typeName)
	case *types.Interface:
		if t.Empty() {
			return "interface {}"
		}
	case *types.Named:
		if t.TypeArgs() == nil && !inGeneric(t.Obj()) {
			return types.TypeString(t, (*types.Package).Name)
		}
	}
	l.refuse("a device cannot spell the type "+runtimeName(t)+" as Go does; declare a name for it at the top level", "asks for its name")
	return ""
}
