package startup

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/layout"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// A watch does not follow strings, but with package unsafe their bytes can change. A string that was made over other
// memory is watched as that memory is. If a package writes through any view of a string, then all of its strings
// may change, but for the constants.

// isInert reports whether g is plain, and has no string over memory that other code could write.
func (p *pkg) isInert(g *ssa.Global) bool {
	return p.isPlain(g) && !slices.ContainsFunc(reachable(p.world.machine.Variable(g), p.owns)[1:], writable)
}

// holdsComputedString reports whether o may hold a string that is not a constant.
func holdsComputedString(o *eval.Object) bool {
	hasStrings := o.Kind > eval.Box || includes(o.Type, isString) // else its bytes are those of a slice
	return slices.ContainsFunc(o.Parts(), func(part *eval.Object) bool {
		return part.Kind == eval.Text && !part.Literal || hasStrings && part.Kind == eval.Memory && types.Identical(part.Type, types.Typ[types.Byte])
	})
}

func isString(t types.Type) bool { return types.Identical(t.Underlying(), types.Typ[types.String]) }

// findStringWriter returns a function that writes a string's bytes, or nil. It looks in the package, and in what that
// calls in others which import unsafe. The standard library writes none.
func (p *pkg) findStringWriter() *ssa.Function {
	if p.world.standard(p.Package) {
		return nil
	}
	w := p.newWatch(func(ssa.Instruction) bool { return true }, true)
	w.outer = map[*ssa.Function][]ssa.CallInstruction{}
	code := slices.Clone(p.functions)
	for i := 0; i < len(code); i++ {
		for instr := range instructions(code[i]) {
			call, ok := instr.(ssa.CallInstruction)
			if !ok || call.Common().StaticCallee() == nil {
				continue
			}
			fn := source(call.Common().StaticCallee())
			if fn.Pkg == nil || fn.Pkg == p.Package || p.world.standard(fn.Pkg) || !slices.Contains(fn.Pkg.Pkg.Imports(), types.Unsafe) {
				continue
			}
			if w.outer[fn] = append(w.outer[fn], call); w.first(fn) {
				eval.Build(fn)
				code = append(code, fn)
			}
		}
	}
	for _, fn := range code {
		for _, v := range stringViews(fn) {
			w.origin = fn
			w.add(fact{v: v})
		}
	}
	return w.writer
}

// stringViews returns the values by which fn may reach a string's bytes. If it casts a string's address, those are all
// the slices and pointers of numbers that it gets from a cast, or from a variable whose address it casts.
func stringViews(fn *ssa.Function) (views []ssa.Value) {
	var casts []ssa.Value
	header := false
	for instr := range instructions(fn) {
		switch v := instr.(type) {
		case *ssa.Call:
			if b, ok := v.Call.Value.(*ssa.Builtin); ok && b.Name() == "StringData" {
				views = append(views, v)
			}
		case *ssa.Convert:
			if isUnsafe(v.Type()) {
				header = header || isString(layout.Element(v.X.Type()))
			} else if isUnsafe(v.X.Type()) && pointsToNumbers(v.Type()) {
				casts = append(casts, v)
			}
		case *ssa.UnOp:
			if v.Op == token.MUL && pointsToNumbers(v.Type()) && isCast(v.X) && !storedBack(v) {
				casts = append(casts, v)
			}
		}
	}
	if header {
		views = append(views, casts...)
	}
	return views
}

func isUnsafe(t types.Type) bool {
	return types.Identical(t.Underlying(), types.Typ[types.UnsafePointer])
}

// isCast reports whether an address comes from an unsafe.Pointer, or becomes one.
func isCast(address ssa.Value) bool {
	converts := func(x any) bool { _, ok := x.(*ssa.Convert); return ok }
	if field, ok := address.(*ssa.FieldAddr); ok {
		return isCast(field.X)
	}
	return converts(address) || address.Referrers() != nil && slices.ContainsFunc(*address.Referrers(), func(use ssa.Instruction) bool { return converts(use) })
}

// storedBack reports whether a load only goes back to its variable, as that of a named result does in a return.
func storedBack(load *ssa.UnOp) bool {
	return !slices.ContainsFunc(*load.Referrers(), func(use ssa.Instruction) bool {
		store, ok := use.(*ssa.Store)
		return !ok || store.Addr != load.X
	})
}

func pointsToNumbers(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice:
		if a, ok := layout.Element(t).Underlying().(*types.Array); ok {
			t = a
		}
		b, ok := layout.Element(t).Underlying().(*types.Basic)
		return ok && b.Info()&types.IsNumeric != 0
	}
	return false
}
