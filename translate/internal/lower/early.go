package lower

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A launcher notes the value of a built-in variable in an initialiser of its own, and each launch compares with that.
// So the launch sees every change, except by code that may run before the note.

// earlyCode is the functions of a package that may run before a launcher notes its variables. It is an
// over-approximation.
type earlyCode struct {
	pkg       *ssa.Package
	inits     bool // the init functions count: in the launcher's own package they run after the note
	functions map[*ssa.Function]bool
	types     map[types.Type]bool

	// Functions that are only values, and methods behind interfaces, count once any such value may be called.
	values  []*ssa.Function
	dynamic bool
}

func (l *Lowering) runsEarly(fn *ssa.Function, pkg *ssa.Package) bool {
	if l.constants.early[pkg] == nil {
		e := &earlyCode{pkg: pkg, inits: pkg.Pkg != l.config.Package, functions: map[*ssa.Function]bool{}, types: map[types.Type]bool{}}
		e.function(pkg.Func("init"))
		for i := 0; e.dynamic && i < len(e.values); i++ {
			e.function(e.values[i])
		}
		l.constants.early[pkg] = e.functions
	}
	return l.constants.early[pkg][fn]
}

func (e *earlyCode) function(fn *ssa.Function) {
	if fn == nil || e.functions[fn] || fn.Pkg != nil && fn.Pkg != e.pkg || !e.inits && fn.Parent() == nil && strings.HasPrefix(fn.Name(), "init#") {
		return
	}
	e.functions[fn] = true
	if fn.Origin() != nil {
		e.dynamic = true // it may call the methods of its type arguments
		for _, t := range fn.TypeArgs() {
			e.methods(t)
		}
		e.function(fn.Origin())
		return
	}
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			e.instruction(instr)
		}
	}
}

func (e *earlyCode) instruction(instr ssa.Instruction) {
	for _, operand := range instr.Operands(nil) {
		if fn, ok := (*operand).(*ssa.Function); ok {
			e.values = append(e.values, fn)
		}
	}
	pointer := func(v ssa.Value) bool { return refers(v.Type(), true) }
	literal := instr.Parent() == e.pkg.Func("init") // it fills only the package's own variables
	switch instr := instr.(type) {
	case *ssa.MakeInterface:
		e.methods(instr.X.Type())
	case ssa.CallInstruction:
		c := instr.Common()
		fn := c.StaticCallee()
		if _, builtin := c.Value.(*ssa.Builtin); fn == nil && !builtin {
			e.dynamic = true
		} else if fn == nil || fn.Pkg != e.pkg {
			e.dynamic = e.dynamic || slices.ContainsFunc(c.Args, pointer)
		}
		e.function(fn)
	case *ssa.Store:
		e.dynamic = e.dynamic || !literal && pointer(instr.Val)
	case *ssa.MapUpdate, *ssa.Send, *ssa.Select, *ssa.Panic:
		e.dynamic = e.dynamic || !literal
	}
}

// methods adds those of t and of its parts, which reflection can reach.
func (e *earlyCode) methods(t types.Type) {
	if t = types.Unalias(t); e.types[t] {
		return
	}
	e.types[t] = true
	switch t := t.(type) {
	case *types.Named:
		for m := range t.Origin().Methods() {
			e.values = append(e.values, e.pkg.Prog.FuncValue(m))
		}
		e.methods(t.Underlying())
	case *types.Struct:
		for f := range t.Fields() {
			e.methods(f.Type())
		}
	case *types.Map:
		e.methods(t.Key())
		e.methods(t.Elem())
	case interface{ Elem() types.Type }:
		e.methods(t.Elem())
	}
}
