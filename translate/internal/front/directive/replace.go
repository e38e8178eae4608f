package directive

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// Replaced finds, among some packages, the function or method that fn's directive names. Or it says why fn cannot
// replace that.
func (f *Func) Replaced(fn *types.Func, among []*types.Package) (original *types.Func, why string) {
	why = fmt.Sprintf("%s is in no package that this one imports, directly or not; write import/path.Func or import/path.Type.Method", f.Target)
	for _, pkg := range among {
		name, ok := strings.CutPrefix(f.Target, pkg.Path()+".")
		if !ok || strings.Contains(name, "/") {
			continue
		}
		outer, method, isMethod := strings.Cut(name, ".")
		obj := pkg.Scope().Lookup(outer)
		if _, named := obj.(*types.TypeName); isMethod && !named {
			obj = nil
		} else if isMethod {
			var path []int
			if obj, path, _ = types.LookupFieldOrMethod(obj.Type(), true, pkg, method); len(path) > 1 || types.IsInterface(pkg.Scope().Lookup(outer).Type()) {
				return nil, fmt.Sprintf("%s has no body of its own; name the type that declares the method", f.Target)
			}
		}
		if original, ok = obj.(*types.Func); ok {
			return original, mismatch(fn, original, f.Target)
		}
		why = fmt.Sprintf("package %s has no function or method %s", pkg.Path(), name)
	}
	return nil, why
}

func mismatch(fn, original *types.Func, name string) string {
	sig := original.Signature()
	switch {
	case fn == original:
		return "a function cannot replace itself"
	case sig.RecvTypeParams() != nil:
		return name + " is a method of a generic type; replace a function that calls it"
	case sig.Recv() != nil:
		params := slices.AppendSeq([]*types.Var{sig.Recv()}, sig.Params().Variables())
		sig = types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), sig.Results(), sig.Variadic())
	}
	if !types.Identical(fn.Signature(), sig) {
		short := (*types.Package).Name
		return fmt.Sprintf("it is %s, but to replace %s it must be %s", types.TypeString(fn.Signature(), short), name, types.TypeString(sig, short))
	}
	return ""
}
