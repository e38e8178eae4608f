package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A watch follows a variable's address, and the pointers loaded through it, to see whether anything writes there.
type watch struct {
	deep bool // the value points to memory that Go code could write

	// A pointer that goes where the watch cannot follow counts as a write, but not in the standard library, whose
	// tables are known to stay as they are.
	trusted bool
	checked bool // a launch will see what this code changes, so only a certain write counts
	code    bool // a function value counts as a pointer
	seen    map[sighting]bool
}

type sighting struct {
	v             ssa.Value
	deep, checked bool
}

func (l *Lowering) standard(g *ssa.Global) bool { return l.config.Module(g.Pkg.Pkg) == "" }

// changes reports whether anything but g's own initialiser may write it, or the memory behind it.
func (l *Lowering) changes(g *ssa.Global, deep bool) bool {
	// Nothing is written through a function value. But while a variable could as well be read at the launch, a use
	// of its functions on the host is reason enough: code that is out of sight, such as a test, may set the rest.
	needed := l.config.Hints.needed[g]
	w := watch{deep: deep, code: l.named(g) != nil && !needed, seen: map[sighting]bool{}}
	for _, use := range l.usesOf(g) {
		w.checked = needed && !l.runsEarly(use.Parent(), g.Pkg)
		w.trusted = w.checked || l.standard(g)
		if !initialises(use) && w.writes(use, g) {
			return true
		}
	}
	return false
}

// writableElsewhere reports whether a package that the kernel does not know may write g, perhaps before the kernel's
// own package can note its value. The standard library's variables and error sentinels are trusted.
func (l *Lowering) writableElsewhere(g *ssa.Global) bool {
	return token.IsExported(g.Name()) && g.Pkg.Pkg != l.config.Package && !l.standard(g) && !types.Identical(element(g.Type()), errorType)
}

var errorType = types.Universe.Lookup("error").Type()

// initialises reports whether a use of a variable is part of a package's own stores of initial values.
func initialises(use ssa.Instruction) bool {
	if use.Parent().Synthetic != "package initializer" {
		return false
	}
	switch use := use.(type) {
	case *ssa.Store:
		_, global := rootOf(use.Addr).(*ssa.Global)
		_, address := rootOf(use.Val).(*ssa.Global)
		return global && !address
	case *ssa.FieldAddr, *ssa.IndexAddr:
		v, _ := use.(ssa.Value)
		for _, r := range *v.Referrers() {
			if !initialises(r) {
				return false
			}
		}
		return true
	}
	return false
}

// rootOf returns the pointer from which an address is computed.
func rootOf(v ssa.Value) ssa.Value {
	switch v := v.(type) {
	case *ssa.FieldAddr:
		return rootOf(v.X)
	case *ssa.IndexAddr:
		return rootOf(v.X)
	}
	return v
}

// first notes v, and reports whether it is new.
func (w *watch) first(v ssa.Value) bool {
	s := sighting{v, w.deep, w.checked}
	seen := w.seen[s]
	w.seen[s] = true
	return !seen
}

func (w *watch) follow(v ssa.Value) bool {
	if !refers(v.Type(), w.code) || !w.first(v) {
		return false
	}
	for _, use := range *v.Referrers() {
		if w.writes(use, v) {
			return true
		}
	}
	return false
}

// refers reports whether memory can be written through a value of type t. With code, a function counts too.
func refers(t types.Type, code bool) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() == types.UnsafePointer || u.Kind() == types.Uintptr
	case *types.Signature:
		return code // the evaluator knows no closure that captures
	case *types.Array:
		return refers(u.Elem(), code)
	case *types.Struct:
		for f := range u.Fields() {
			if refers(f.Type(), code) {
				return true
			}
		}
		return false
	}
	return true
}

func (w *watch) writes(use ssa.Instruction, v ssa.Value) bool {
	switch use := use.(type) {
	case *ssa.Store:
		if use.Addr == v {
			return true
		}
		// A local variable that is set once is followed like the value itself.
		if a, ok := use.Addr.(*ssa.Alloc); ok && !w.trusted {
			local := *w
			local.deep = true // what is loaded from it is the pointer
			return !local.first(a) || slices.ContainsFunc(*a.Referrers(), func(r ssa.Instruction) bool { return r != use && local.writes(r, a) })
		}
	case *ssa.UnOp:
		return (w.deep || use.Op != token.MUL) && w.follow(use)
	case ssa.CallInstruction:
		return w.passed(use, v)
	case *ssa.MakeClosure:
		fn, _ := use.Fn.(*ssa.Function)
		for i, bound := range use.Bindings {
			if bound == v && w.follow(fn.FreeVars[i]) {
				return true
			}
		}
		return false
	case *ssa.Panic:
		// Whoever recovers has the pointer. An error is trusted, as an exported one is.
		return !w.trusted && !isError(use.X)
	case *ssa.DebugRef:
		return false
	}
	if result, ok := use.(ssa.Value); ok && derives(use) {
		return w.follow(result)
	}
	return !w.trusted
}

// derives reports whether all that instr does with its operands is to compute its result from them.
func derives(instr ssa.Instruction) bool {
	switch instr.(type) {
	case *ssa.BinOp, *ssa.UnOp, *ssa.Phi, *ssa.Extract, *ssa.Range, *ssa.Next, *ssa.Lookup,
		*ssa.Field, *ssa.FieldAddr, *ssa.Index, *ssa.IndexAddr, *ssa.Slice,
		*ssa.ChangeType, *ssa.Convert, *ssa.MultiConvert, *ssa.SliceToArrayPointer,
		*ssa.MakeInterface, *ssa.ChangeInterface, *ssa.TypeAssert:
		return true
	}
	return false
}

// isError reports whether v is an error that has been converted to another interface.
func isError(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.MakeInterface:
		return types.AssignableTo(v.X.Type(), errorType)
	case *ssa.ChangeInterface:
		return types.AssignableTo(v.X.Type(), errorType)
	}
	return false
}

func (w *watch) passed(call ssa.CallInstruction, v ssa.Value) bool {
	c := call.Common()
	if builtin, ok := c.Value.(*ssa.Builtin); ok {
		switch builtin.Name() {
		case "copy", "append", "clear":
			return c.Args[0] == v || refers(element(v.Type()), w.code) && !w.trusted
		case "len", "cap", "print", "println":
			return false
		}
		return !w.trusted
	}
	fn := c.StaticCallee()
	if fn == nil {
		return !w.trusted
	}
	if fn.Pkg != nil {
		fn.Pkg.Build()
	}
	if len(fn.Blocks) == 0 || len(fn.Params) != len(c.Args) {
		return !w.checked
	}
	for i, a := range c.Args {
		if a == v && w.follow(fn.Params[i]) {
			return true
		}
	}
	return false
}
