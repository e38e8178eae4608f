package lower

import (
	"cmp"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/mapping"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// declared returns the function that fn is, or is an instance of. A wrapper is none: its body calls the function.
func declared(fn *ssa.Function) *types.Func {
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	if f, ok := fn.Object().(*types.Func); ok && fn.Prog.FuncValue(f.Origin()) == fn {
		return f.Origin()
	}
	return nil
}

// replacement returns the user's function that takes the place of c, if there is one. Within that, c is the original.
func (l *Lowering) replacement(c closure) (closure, bool) {
	by := l.config.Replacements[declared(c.fn)]
	if by == nil {
		return c, false
	}
	fn := c.fn.Prog.FuncValue(by)
	for within := l.frame.fn; within != nil; within = within.Parent() {
		if declared(within) == by {
			return c, false
		}
	}
	if fn.TypeParams().Len() > 0 {
		return bind(fn, c.typeArguments()), true
	}
	return closure{fn: fn}, true
}

// row returns the mapping of a declared function.
func (l *Lowering) row(fn *ssa.Function) (row mapping.Row, found bool) {
	f := declared(fn)
	if f == nil {
		return row, false
	}
	name, ok := l.config.Intrinsics[f]
	if !ok {
		if row, found = mapping.Find(f); !found && fn.Blocks == nil && l.config.LinkedTo != nil {
			return mapping.FindLinked(l.config.LinkedTo(f), f.Signature())
		}
		return row, found && (!row.Approximate || !l.config.ExactMath)
	}
	row, err := mapping.Intrinsic(name, fn.Signature)
	if err != nil {
		l.refuse(err.Error(), "calls "+displayName(fn))
		return mapping.Row{Primitive: mapping.Nothing}, true
	}
	l.packages[f.Pkg()] = true
	return row, true
}

// mapped lowers a call of a function that the mapping table or a directive replaces.
func (l *Lowering) mapped(c closure, args []val) (val, bool) {
	if by, ok := l.replacement(c); ok {
		return l.call(by, args, nil, false), true
	}
	if v := l.roughMath(c.fn, args); v != nil {
		return val{v}, true
	}
	row, ok := l.row(c.fn)
	if !ok {
		if linked := eval.Linked(c.fn, l.config.LinkedTo); linked != nil {
			return l.call(closure{fn: linked}, args, nil, false), true
		}
		return nil, false
	}
	l.refusePolling(row)
	result := substitute(c.fn.Signature.Results(), c.typeArgs)
	switch {
	case row.Refused != "":
		l.refuse(displayName(c.fn)+" "+row.Refused, "calls "+displayName(c.fn))
		return l.unknown(result), true
	case row.Primitive != "":
		return l.primitive(row.Primitive, c, args, result), true
	case row.Go != "":
		return l.call(l.standIn(row.Go, c), args, nil, false), true
	}
	var operands val
	for _, a := range args {
		if len(a) != 1 {
			a = val{l.Int(0)} // a receiver that the expression does not use
		}
		operands = append(operands, a[0])
	}
	return val{l.apply(row, l.shape(result)[0], operands...)}, true
}

func (l *Lowering) standIns() *ssa.Package {
	return l.config.Func.Prog.ImportedPackage(mapping.StandInPath)
}

// callStandIn calls a generic stand-in that no row names.
func (l *Lowering) callStandIn(name string, typeArgs []types.Type, args ...val) val {
	return l.call(bind(l.standIns().Func(name), typeArgs), args, nil, false)
}

func isStandIn(fn *ssa.Function) bool {
	pkg := declaring(fn)
	return pkg != nil && pkg.Pkg.Path() == mapping.StandInPath
}

func (l *Lowering) standIn(name string, replaced closure) closure {
	dot := strings.LastIndex(name, ".")
	var fn *ssa.Function
	if pkg := replaced.fn.Prog.ImportedPackage(name[:dot]); pkg != nil {
		fn = pkg.Func(name[dot+1:])
	}
	if fn == nil {
		panic("the mapping table names " + name + ", which is not loaded")
	}
	if fn.TypeParams().Len() > 0 {
		return bind(fn, replaced.typeArguments())
	}
	return closure{fn: fn}
}

// apply emits a row's C expression, whose result has type t.
func (l *Lowering) apply(row mapping.Row, t ir.Type, operands ...*ir.Value) *ir.Value {
	intern := func(f ir.Function) *ir.Function {
		if l.functions[f] == nil {
			l.functions[f] = &f
		}
		return l.functions[f]
	}
	f := ir.Function{Name: row.Name, C: row.C, Bounds: row.Bounds, Helper: row.Helper}
	if l.config.FastMath {
		f.C, row.Single = cmp.Or(row.Fast, row.C), cmp.Or(row.Native, row.Fast, row.Single)
	}
	switch {
	case row.Single == "":
	case t == ir.F32:
		f.C = row.Single
	case row.SingleExact || l.config.FastMath:
		f.Single = intern(ir.Function{Name: row.Name, C: row.Single})
	}
	return l.Emit(ir.Value{Op: ir.Builtin, Type: t, Args: operands, Aux: intern(f)})
}
