package directive

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/mapping"
)

// Module is the import path of gokernel itself.
const Module = "github.com/gokernel/gokernel"

const (
	wantItem     = "its first parameter must be a kernel.Item, as in func f(it kernel.Item, s []float32)"
	wantElement  = "it must take an element first and return one result, as in func f(x T, params...) U"
	wantOperator = "it must combine two values of one type, as in func f(a, b T) T"
	wantOrder    = "it must compare two values of one type, as in func f(a, b T) int"
)

// checkShape says what is wrong with the declaration's syntax. A launcher can be declared for whatever passes.
func (f *Func) checkShape() string {
	params, results := Flatten(f.Decl.Type.Params), Flatten(f.Decl.Type.Results)
	typeParams := f.TypeParams()
	variadic := false
	if len(params) > 0 {
		_, variadic = params[len(params)-1].Type.(*ast.Ellipsis)
	}
	switch {
	case f.Decl.Name.Name == "_" || f.Decl.Recv == nil && f.Decl.Name.Name == "init":
		return "nothing can call a function of this name; rename it"
	case f.Decl.Recv != nil && len(Flatten(f.Decl.Recv)) != 1:
		return "a method has one receiver"
	case f.Decl.Body == nil:
		return "it needs a body in Go, which the Go device runs"
	case f.Kind == Replace && f.Decl.Recv != nil:
		return "a method cannot replace another; make this a function, with the receiver as its first parameter"
	case !f.Kind.Launches():
		return ""
	case len(typeParams) > 1:
		return "types= serves one type parameter; call it from a function that has at most one, and mark that"
	case len(typeParams) == 1 && typeParams[0].Name == "_":
		return "its type parameter needs a name"
	case len(typeParams) == 1 && f.Types == nil:
		return "it is generic, so list the types to compile it for, as in types=float32,float64"
	case len(typeParams) == 0 && f.Types != nil:
		return "types= needs a function with a type parameter"
	case f.Kind == Kernel && (len(params) == 0 || len(params) == 1 && variadic):
		return wantItem
	case f.Kind == Kernel && len(results) > 0:
		return "a kernel returns nothing; store its results through a slice or pointer parameter"
	case f.Kind == Kernel:
		return ""
	case f.Decl.Recv != nil:
		return "only //gokernel:kernel can mark a method; make this a function"
	case f.Kind == Foreach && (len(params) == 0 || len(params) == 1 && variadic || len(results) != 1):
		return wantElement
	case f.Kind == Sort && (len(params) != 2 || variadic || len(results) != 1):
		return wantOrder
	case f.Kind != Foreach && (len(params) != 2 || variadic || len(results) != 1):
		return wantOperator
	}
	return ""
}

// CheckTypes returns what is wrong with the function's signature, or "".
func (f *Func) CheckTypes(sig *types.Signature) string {
	params := sig.Params()
	switch f.Kind {
	case Kernel:
		if !IsNamed(params.At(0).Type(), "kernel", "Item") {
			return wantItem
		}
		for i := 1; i < params.Len(); i++ {
			if IsNamed(params.At(i).Type(), "kernel", "Item") {
				return "only its first parameter can be a kernel.Item"
			}
		}
	case Reduce, Scan:
		t := params.At(0).Type()
		if !types.Identical(t, params.At(1).Type()) || !types.Identical(t, sig.Results().At(0).Type()) {
			return wantOperator
		}
	case Sort:
		if !types.Identical(params.At(0).Type(), params.At(1).Type()) || !types.Identical(sig.Results().At(0).Type(), types.Typ[types.Int]) {
			return wantOrder
		}
	case Foreach:
		if IsNamed(params.At(0).Type(), "kernel", "Item") {
			return "it takes an element, not a kernel.Item; mark it //gokernel:kernel to work with items"
		}
	case Intrinsic:
		if _, err := mapping.Intrinsic(f.Builtin, sig); err != nil {
			return err.Error()
		}
	}
	return ""
}

// CheckElements returns what is wrong with the elements that a reduce or a scan stores, or "". It takes the
// signature of an instantiated pass, whose second parameter is the destination.
func (f *Func) CheckElements(pass *types.Signature) string {
	if f.Kind != Reduce && f.Kind != Scan {
		return ""
	}
	if element := pass.Params().At(1).Type().(*types.Slice).Elem(); HoldsPointers(element) {
		return "its result, " + types.TypeString(element, (*types.Package).Name) +
			", holds a pointer, slice or string, which a device cannot pass between the steps of a reduction or a scan; return numbers, such as an index"
	}
	return ""
}

// HoldsPointers reports whether a type holds anything but numbers and bools.
func HoldsPointers(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&(types.IsNumeric|types.IsBoolean) == 0
	case *types.Array:
		return HoldsPointers(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return HoldsPointers(v.Type()) })
	}
	return true
}

// IsNamed reports whether t is the named type of one of gokernel's own packages.
func IsNamed(t types.Type, pkg, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return false
	}
	obj := named.Obj()
	return obj.Name() == name && obj.Pkg() != nil && obj.Pkg().Path() == Module+"/"+pkg
}
