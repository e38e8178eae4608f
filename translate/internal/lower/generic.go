package lower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// go/ssa instantiates the user's generic functions. It cannot instantiate a stand-in, which no code names, so a
// stand-in's generic body is lowered with its type parameters substituted on the way.

func bind(origin *ssa.Function, args []types.Type) closure {
	c := closure{origin, map[*types.TypeParam]types.Type{}}
	for i, t := range args {
		c.typeArgs[origin.TypeParams().At(i)] = t
	}
	return c
}

// typeArguments returns c's type arguments, in order.
func (c closure) typeArguments() []types.Type {
	if c.typeArgs == nil || c.fn.Origin() != nil {
		return c.fn.TypeArgs()
	}
	var args []types.Type
	for p := range c.fn.TypeParams().TypeParams() {
		args = append(args, c.typeArgs[p])
	}
	return args
}

// instance returns what a function named in the current body stands for.
func (l *Lowering) instance(fn *ssa.Function) closure {
	switch {
	case l.frame.typeArgs == nil:
	case fn.Parent() != nil:
		return closure{fn, l.frame.typeArgs}
	case fn.Origin() != nil:
		var args []types.Type
		for _, t := range fn.TypeArgs() {
			args = append(args, l.substitute(t))
		}
		return bind(fn.Origin(), args)
	}
	return closure{fn: fn}
}

func (l *Lowering) substitute(t types.Type) types.Type { return substitute(t, l.frame.typeArgs) }

func substitute(t types.Type, args map[*types.TypeParam]types.Type) types.Type {
	if args == nil {
		return t
	}
	vars := func(n int, at func(int) *types.Var) (list []*types.Var) {
		for i := range n {
			v := at(i)
			list = append(list, types.NewField(v.Pos(), v.Pkg(), v.Name(), substitute(v.Type(), args), v.Embedded()))
		}
		return list
	}
	tuple := func(t *types.Tuple) *types.Tuple { return types.NewTuple(vars(t.Len(), t.At)...) }
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		if arg := args[t]; arg != nil {
			return arg
		}
	case *types.Pointer:
		return types.NewPointer(substitute(t.Elem(), args))
	case *types.Slice:
		return types.NewSlice(substitute(t.Elem(), args))
	case *types.Array:
		return types.NewArray(substitute(t.Elem(), args), t.Len())
	case *types.Map:
		return types.NewMap(substitute(t.Key(), args), substitute(t.Elem(), args))
	case *types.Struct:
		return types.NewStruct(vars(t.NumFields(), t.Field), nil)
	case *types.Tuple:
		return tuple(t)
	case *types.Signature:
		return types.NewSignatureType(nil, nil, nil, tuple(t.Params()), tuple(t.Results()), t.Variadic())
	case *types.Named:
		var list []types.Type
		for arg := range t.TypeArgs().Types() {
			list = append(list, substitute(arg, args))
		}
		if list != nil {
			instance, _ := types.Instantiate(nil, t.Origin(), list, false) // without validation there is no error
			return instance
		}
	}
	return t
}
