package lower

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// A watch follows a variable's address, and the pointers loaded through it, to see whether anything writes there.
type watch struct {
	l    *Lowering
	deep bool // the value points to memory that Go code could write

	// A pointer that goes where the watch cannot follow counts as a write, but not in the standard library, whose
	// tables are known to stay as they are.
	trusted bool
	seen    map[ssa.Value]bool
}

// changes reports whether anything but g's own initialiser may write it, or the memory behind it.
func (l *Lowering) changes(g *ssa.Global, deep bool) bool {
	w := watch{l, deep, l.config.Module(g.Pkg.Pkg) == "", map[ssa.Value]bool{}}
	for _, use := range l.usesOf(g) {
		if !initialises(use) && w.writes(use, g) {
			return true
		}
	}
	return false
}

// writableElsewhere reports whether a package that the kernel does not know may write g, perhaps before the kernel's
// own package can note its value. The standard library's variables and error sentinels are trusted.
func (l *Lowering) writableElsewhere(g *ssa.Global) bool {
	return token.IsExported(g.Name()) && g.Pkg.Pkg != l.config.Package && l.config.Module(g.Pkg.Pkg) != "" &&
		!types.Identical(element(g.Type()), types.Universe.Lookup("error").Type())
}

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

func (w *watch) follow(v ssa.Value) bool {
	if w.seen[v] || !refers(v.Type()) {
		return false
	}
	w.seen[v] = true
	for _, use := range *v.Referrers() {
		if w.writes(use, v) {
			return true
		}
	}
	return false
}

// refers reports whether memory can be written through a value of type t.
func refers(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() == types.UnsafePointer || u.Kind() == types.Uintptr
	case *types.Array:
		return refers(u.Elem())
	case *types.Struct:
		for f := range u.Fields() {
			if refers(f.Type()) {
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
		if a, ok := use.Addr.(*ssa.Alloc); ok && !w.seen[a] && !w.trusted {
			w.seen[a] = true
			w := watch{w.l, true, w.trusted, w.seen} // what is loaded from it is the pointer
			for _, r := range *a.Referrers() {
				if r != use && w.writes(r, a) {
					return true
				}
			}
			return false
		}
	case *ssa.UnOp:
		return w.deep && w.follow(use)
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
	case ssa.Value:
		return w.follow(use)
	case *ssa.DebugRef, *ssa.Panic:
		return false
	}
	return !w.trusted
}

func (w *watch) passed(call ssa.CallInstruction, v ssa.Value) bool {
	c := call.Common()
	if builtin, ok := c.Value.(*ssa.Builtin); ok {
		switch builtin.Name() {
		case "copy", "append", "clear":
			return c.Args[0] == v || refers(element(v.Type())) && !w.trusted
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
		return true
	}
	for i, a := range c.Args {
		if a == v && w.follow(fn.Params[i]) {
			return true
		}
	}
	return false
}
