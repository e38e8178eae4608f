package load

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A new method can make a kernel stale with no edit to what the kernel holds: it can hide a promoted method or field,
// or make a type assertion succeed. This file finds the methods that would.

// dispatch notes the types that fn puts in interfaces, and the methods that it asks of interfaces.
func (t *trace) dispatch(fn *ssa.Function) {
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			switch instr := instr.(type) {
			case *ssa.MakeInterface:
				t.dynamic(instr.X.Type())
			case *ssa.TypeAssert:
				t.asks(instr.AssertedType)
			case *ssa.Panic: // its message comes from one of these
				if made, ok := instr.X.(*ssa.MakeInterface); ok {
					t.method(made.X.Type(), "Error", nil)
					t.method(made.X.Type(), "String", nil)
				} else {
					t.dynamicNames["Error"], t.dynamicNames["String"] = true, true
				}
			case ssa.CallInstruction:
				if c := instr.Common(); c.IsInvoke() {
					t.dynamicNames[c.Method.Name()] = true
				}
			}
		}
	}
}

// instance notes the type arguments of a generic function or type, whose methods it can call through its constraints.
func (t *trace) instance(generic types.Object, instance types.Instance) {
	for argument := range instance.TypeArgs.Types() {
		t.types(argument)
		t.dynamic(argument)
	}
	if typ, ok := generic.Type().(interface{ TypeParams() *types.TypeParamList }); ok {
		for parameter := range typ.TypeParams().TypeParams() {
			t.asks(parameter)
		}
	}
}

func (t *trace) dynamic(typ types.Type) {
	if !slices.Contains(t.dynamicTypes, typ) {
		t.dynamicTypes = append(t.dynamicTypes, typ)
	}
}

func (t *trace) asks(typ types.Type) {
	if iface, ok := typ.Underlying().(*types.Interface); ok {
		for m := range iface.Methods() {
			t.dynamicNames[m.Name()] = true
		}
	}
}

// method adds all that decides what a name selects from a type. Outer are the types that embed this one.
func (t *trace) method(typ types.Type, name string, outer []*types.Named) {
	if pointer, ok := types.Unalias(typ).(*types.Pointer); ok {
		typ = pointer.Elem()
	}
	if named, ok := types.Unalias(typ).(*types.Named); ok && !types.IsInterface(named) {
		if slices.Contains(outer, named.Origin()) {
			return
		}
		outer = append(outer, named.Origin())
		for m := range named.Methods() {
			if m.Name() == name {
				t.declaration(m, true, false)
				return
			}
		}
		if obj := named.Obj(); obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() {
			if p := t.unit.Package.world.byTypes[obj.Pkg()]; t.tracks(p) {
				t.in(p).absent[obj.Name()+"."+name] = true
			}
		}
	}
	if s, ok := typ.Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			if field.Embedded() {
				t.method(field.Type(), name, outer)
			}
		}
	}
}
