package lower

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/mapping"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// row returns the mapping of a declared function. A wrapper has none: its body calls the function.
func (l *Lowering) row(fn *ssa.Function) (row mapping.Row, found bool) {
	declared := fn
	if fn.Origin() != nil {
		declared = fn.Origin()
	}
	f, ok := declared.Object().(*types.Func)
	if !ok || fn.Prog.FuncValue(f.Origin()) != declared {
		return row, false
	}
	name, ok := l.config.Intrinsics[f.Origin()]
	if !ok {
		return mapping.Find(f.Origin())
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
	row, ok := l.row(c.fn)
	if !ok {
		return nil, false
	}
	result := substitute(c.fn.Signature.Results(), c.typeArgs)
	switch {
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
	return val{l.Emit(ir.Value{Op: ir.Builtin, Type: l.shape(result)[0], Args: operands, Aux: l.function(row)})}, true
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

func (l *Lowering) function(row mapping.Row) *ir.Function {
	intern := func(f ir.Function) *ir.Function {
		if l.functions[f] == nil {
			l.functions[f] = &f
		}
		return l.functions[f]
	}
	f := ir.Function{Name: row.Name, C: row.C, Bounds: row.Bounds}
	if l.config.FastMath && row.Fast != "" {
		f.C = row.Fast
	}
	if row.Single != "" && (row.SingleExact || l.config.FastMath) {
		f.Single = intern(ir.Function{Name: row.Name, C: row.Single})
	}
	return intern(f)
}
