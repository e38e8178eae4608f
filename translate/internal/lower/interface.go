package lower

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/layout"
)

// An interface is two pointers, as in Go: to its dynamic type's tag, and to a copy of the value. A value that is one
// pointer of any kind is held itself.

func (l *Lowering) typeTag(t types.Type) *ir.Object {
	o, _ := l.typeTags.At(t).(*ir.Object)
	if o == nil {
		o = l.NewObject(ir.Object{Space: ir.Tag, Name: "type", Go: t})
		l.typeTags.Set(t, o)
	}
	return o
}

func isTypeTag(o *ir.Object) bool { return o.Space == ir.Tag && o.Go != nil }

func heldItself(t types.Type) bool { return new(layout.Cache).InWord(t) != nil }

func (l *Lowering) makeInterface(t types.Type, v val) val {
	t = types.Default(t)
	switch {
	case heldItself(t):
	case !l.layout(t).Big && !l.layout(t).Items && !slices.ContainsFunc(v, varies):
		v = val{l.Ref(l.constantOf("boxed", t, l.encode(t, v))), l.Int(0)}
	default:
		box := l.reserve(t, l.Int(1), "boxed")
		l.store(box, t, v)
		v = box
	}
	return val{l.Ref(l.typeTag(t)), l.Int(0), v[0], v[1]}
}

// unbox returns the value in an interface whose dynamic type is t.
func (l *Lowering) unbox(v val, t types.Type) val {
	word := l.layouts.InWord(t)
	if word == nil {
		return l.part(l.boxOf(v, t), t)
	} else if describesType(word) {
		return l.only(v[2:], isTypeTag)
	}
	switch word.Underlying().(type) {
	case *types.Pointer, *types.Map:
		target := layout.Target(word)
		return l.only(v[2:], func(o *ir.Object) bool {
			if n, ok := o.Host.(*hostmem.Node); ok && n.IsBox() {
				return false
			}
			return l.mayHold(o, target)
		})
	}
	return v[2:4:4]
}

// boxOf returns the pointer to the copy in an interface whose dynamic type is t.
func (l *Lowering) boxOf(v val, t types.Type) val {
	return l.only(v[2:], func(o *ir.Object) bool { return o.Go != nil && types.Identical(o.Go, t) })
}

// mayHold reports whether a pointer to a t may lead into o.
func (l *Lowering) mayHold(o *ir.Object, t types.Type) bool {
	return o.Space == ir.Opaque || o.Go != nil && o.Space != ir.Tag && (l.contains(o.Go, t) || l.mayBeCast(t))
}

// contains reports whether a pointer to part can point into elements of type t.
func (l *Lowering) contains(t, part types.Type) bool {
	key := [2]types.Type{t, part} // each alias analysis asks again
	found, asked := l.parts[key]
	if !asked {
		found = l.findPart(t, part)
		l.parts[key] = found
	}
	return found
}

func (l *Lowering) findPart(t, part types.Type) bool {
	if types.IdenticalIgnoreTags(t.Underlying(), part.Underlying()) || l.layout(part).Size == 0 {
		return true
	}
	if a, ok := part.Underlying().(*types.Array); ok {
		return l.contains(t, a.Elem()) // it may have come from a slice
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		return l.contains(u.Elem(), part)
	case *types.Struct:
		for f := range u.Fields() {
			if l.contains(f.Type(), part) {
				return true
			}
		}
	}
	return false
}

// typeSwitch lowers code for each dynamic type that the first operand, of static type t, may have. It is not nil.
func (l *Lowering) typeSwitch(t types.Type, operands []val, results []ir.Type, lower func(types.Type, []val) val) val {
	iface, _ := t.Underlying().(*types.Interface)
	return l.dispatch(operands, results,
		func(o *ir.Object) bool { return isTypeTag(o) && types.Implements(o.Go, iface) },
		func(o *ir.Object, operands []val) val {
			return l.inCase(o, func() val { return lower(o.Go, operands) })
		})
}

func (l *Lowering) callMethod(t types.Type, method *types.Func, args []val) val {
	fn := l.config.Func.Prog.LookupMethod(t, method.Pkg(), method.Name())
	return l.call(closure{fn: fn}, args, nil, true)
}

func (l *Lowering) invoke(t types.Type, method *types.Func, operands []val, result types.Type) val {
	return l.typeSwitch(t, operands, l.shape(result), func(t types.Type, operands []val) val {
		return l.callMethod(t, method, append([]val{l.unbox(operands[0], t)}, operands[1:]...))
	})
}

var anyType = types.NewInterfaceType(nil, nil).Complete()

// typeTest returns whether v is not nil and its dynamic type passes the test.
func (l *Lowering) typeTest(v val, test func(types.Type) bool) *ir.Value {
	return l.choose(l.isNil(v), func() val { return val{l.Bool(false)} }, func() val {
		return l.typeSwitch(anyType, []val{v[:1]}, []ir.Type{ir.Bool}, func(t types.Type, _ []val) val { return val{l.Bool(test(t))} })
	})[0]
}

func (l *Lowering) assertion(a *ssa.TypeAssert) val {
	v, from, to := l.value(a.X), l.typeOf(a.X), l.substitute(a.AssertedType)
	l.mentions(to)
	ok, result := l.Binary(ir.Eq, v[0], l.Ref(l.typeTag(to))), func() val { return l.unbox(v, to) }
	iface, toInterface := to.Underlying().(*types.Interface)
	if toInterface {
		ok, result = l.typeTest(v, func(t types.Type) bool { return types.Implements(t, iface) }), func() val { return v }
	}
	if a.CommaOk {
		return append(l.choose(ok, result, func() val { return l.constant(ssa.NewConst(nil, to)) }), ok)
	}
	const what, prefix = "type assertion", "interface conversion: "
	subject := runtimeName(from)
	if toInterface {
		subject = "interface"
	}
	if checksMethodValue(a) {
		l.checkNotNil(v)
	}
	l.check(l.Not(l.isNil(v)), what, prefix+subject+" is nil, not "+runtimeName(to))
	l.when(l.Not(ok), func() {
		l.typeSwitch(from, []val{v[:1]}, nil, func(t types.Type, _ []val) val {
			if !toInterface {
				l.fail(what, fmt.Sprintf("%s%s is %s, not %s", prefix, subject, runtimeName(t), runtimeName(to)))
			} else if missing, _ := types.MissingMethod(t, iface, true); missing != nil {
				l.fail(what, fmt.Sprintf("%s%s is not %s: missing method %s", prefix, runtimeName(t), runtimeName(to), missing.Name()))
			}
			return nil
		})
		l.stop()
	})
	return result()
}

// checksMethodValue reports whether a is go/ssa's way to check the interface of a method value.
func checksMethodValue(a *ssa.TypeAssert) bool {
	return slices.ContainsFunc(a.Block().Instrs, func(instr ssa.Instruction) bool {
		_, binds := instr.(*ssa.MakeClosure)
		return binds && a.Pos().IsValid() && instr.Pos() == a.Pos()
	})
}

func (l *Lowering) equalInterfaces(x, y val) *ir.Value {
	sameType := l.Binary(ir.Eq, x[0], y[0])
	if x[0].Is(0) || y[0].Is(0) {
		return sameType
	}
	l.mentionsTag(x[0])
	l.mentionsTag(y[0])
	return l.choose(l.Binary(ir.And, sameType, l.Not(l.isNil(x))), func() val {
		if y[0].Object() != nil {
			x, y = y, x
		}
		return l.typeSwitch(anyType, []val{x, y}, []ir.Type{ir.Bool}, func(t types.Type, operands []val) val {
			if !types.Comparable(t) {
				l.fail("comparison", "comparing uncomparable type "+runtimeName(t))
				return val{l.Bool(false)}
			}
			return l.insideInterface("equal", t, operands, []ir.Type{ir.Bool}, func(operands []val) val {
				return val{l.equal(t, l.unbox(operands[0], t), l.unbox(operands[1], t))}
			})
		})
	}, func() val { return val{sameType} })[0]
}

// insideInterface compares or hashes an interface's value, of type t. That may hold interfaces, so from some depth the
// code is a routine.
func (l *Lowering) insideInterface(what string, t types.Type, operands []val, results []ir.Type, lower func([]val) val) val {
	outer := l.frame
	inner := *outer
	inner.comparisons++
	l.frame = &inner
	defer func() { l.frame = outer }()
	if outer.comparisons < 2 || !l.layout(t).Pointers {
		return lower(operands)
	}
	return l.outline(routineKey{variant: fmt.Sprint(what, " ", l.typeNumber(t), " ")}, what, operands, results, lower)
}

var spellings = regexp.MustCompile(`\b(any|byte|rune)\b|\b(interface|struct)\{\}?|\}`)

// runtimeName spells a type as Go's run time does.
func runtimeName(t types.Type) string {
	text := types.TypeString(types.Unalias(t), (*types.Package).Name)
	return spellings.ReplaceAllStringFunc(text, func(s string) string {
		return map[string]string{
			"any": "interface {}", "byte": "uint8", "rune": "int32", "}": " }",
			"interface{}": "interface {}", "struct{}": "struct {}", "interface{": "interface { ", "struct{": "struct { ",
		}[s]
	})
}
