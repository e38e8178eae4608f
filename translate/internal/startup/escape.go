package startup

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/layout"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

type escaped struct {
	t       types.Type
	path    *path
	asError bool
}

// escape hands a value of type t to code that may do all that its type allows.
func (w *watch) escape(t types.Type, p *path) { w.release(t, p, false) }

// publish is escape for a result, a panic's value, an exported variable or what is logged, which no other package
// is asked to write.
func (w *watch) publish(t types.Type, p *path) { w.release(t, p, true) }

// release lets a value out. Other packages are trusted to leave an error as it is, if they get it as one: published,
// or in an interface that is or was one of errors. The target of errors.As or of a decoder is neither.
func (w *watch) release(t types.Type, p *path, asError bool) {
	isError := types.AssignableTo(t, errorType)
	if asError = asError || isError && types.IsInterface(t); !refers(t) || !w.first(escaped{t, p, asError}) {
		return
	}
	if w.escapes = true; w.trusted {
		return
	}
	if p == nil && isError && asError {
		w.errorsComeBack()
		return
	}
	if _, parameter := types.Unalias(t).(*types.TypeParam); parameter || p.length() > 2*maxPath {
		w.writes(false)
		return
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		w.release(u.Elem(), p, asError)
	case *types.Tuple:
		for i := range u.Len() {
			if inner, watched := p.part(inPart, i); watched {
				w.release(u.At(i).Type(), inner, asError)
			}
		}
	case *types.Struct:
		for i := range u.NumFields() {
			if inner, watched := p.part(inField, i); watched && refers(u.Field(i).Type()) {
				w.escapeField(u, i, inner, asError)
			}
		}
	case *types.Interface:
		w.eachHeld(t, p, func(held types.Type, inner *path) {
			w.escapeHeld(held, inner, asError || p.starts(inBox) && p.wasError)
		})
	case *types.Signature:
		if u.Params().Len() == 0 && w.hasMemo() { // what a closure captures is watched from the start
			w.release(u.Results(), p, asError)
		}
	case interface{ Elem() types.Type }:
		if m, ok := u.(*types.Map); ok && p != nil {
			w.release(m.Key(), p.loaded(), asError)
		}
		if p != nil {
			w.release(u.Elem(), p.loaded(), asError)
		} else if s, ok := u.Elem().Underlying().(*types.Struct); !ok || s.NumFields() > 0 || isMap(t) {
			w.writes(false)
		}
	default:
		w.writes(false)
	}
}

// errorsComeBack follows the package's own uses of any pointer to an error like one of those watched, which may have
// come from an assertion, from errors.As or as a receiver.
func (w *watch) errorsComeBack() {
	if !w.first(errorType) {
		return
	}
	for _, use := range w.pkg.errorUses() {
		pointer := *use.Operands(nil)[0]
		held := func(o *eval.Object) bool {
			return o.Kind == eval.Memory && includes(o.Type, func(t types.Type) bool { return sameNamed(t, layout.Element(pointer.Type())) })
		}
		if slices.ContainsFunc(w.objects, held) && !isFresh(pointer) {
			w.from(use, func() { w.use(use, fact{v: pointer}) })
		}
	}
}

// sameNamed reports whether two types are one named type, or instances of one.
func sameNamed(t, u types.Type) bool {
	a, _ := types.Unalias(t).(*types.Named)
	b, _ := types.Unalias(u).(*types.Named)
	return a != nil && b != nil && a.Obj() == b.Obj()
}

func isMap(t types.Type) bool {
	_, ok := t.Underlying().(*types.Map)
	return ok
}

// escapeField follows an unexported field from wherever its package selects it.
func (w *watch) escapeField(s *types.Struct, i int, p *path, asError bool) {
	f := s.Field(i)
	if f.Exported() || f.Embedded() {
		w.release(f.Type(), p, asError)
	}
	if f.Exported() {
		return
	}
	owner := w.pkg.world.pkg(w.pkg.Prog.Package(f.Pkg()))
	if len(owner.Func("init").Blocks) == 0 || owner.hides && w.pkg.world.standard(owner.Package) {
		w.writes(false) // its code is out of sight
	}
	for _, v := range slices.Concat(owner.fields[fieldOf(s, i)], owner.fields[field{}]) {
		if madeHere(*v.(ssa.Instruction).Operands(nil)[0], i, map[ssa.Value]bool{}) {
			continue
		}
		w.from(v.(ssa.Instruction), func() {
			if _, address := v.(*ssa.FieldAddr); address {
				w.add(fact{v: v, path: w.paths.behind(p)})
			} else {
				w.add(fact{v: v, path: p})
			}
		})
	}
}

// madeHere reports whether a struct, or a local variable that holds one, gets field i only from stores that the watch
// follows by itself: it comes from a literal, by way of local variables and results alone.
func madeHere(v ssa.Value, i int, seen map[ssa.Value]bool) bool {
	if seen[v] {
		return true
	}
	seen[v] = true
	foreign := func(v ssa.Value) bool {
		_, isStruct := v.Type().Underlying().(*types.Struct)
		return !isStruct || !madeHere(v, i, seen)
	}
	result := func(v ssa.Value, n int) bool {
		call, ok := v.(*ssa.Call)
		if !ok || call.Call.StaticCallee() == nil || call.Call.StaticCallee().Pkg != call.Parent().Pkg || generic(call.Parent()) {
			return false
		}
		blocks := call.Call.StaticCallee().Blocks
		return len(blocks) > 0 && !slices.ContainsFunc(blocks, func(b *ssa.BasicBlock) bool {
			r, ok := b.Instrs[len(b.Instrs)-1].(*ssa.Return)
			return ok && foreign(r.Results[n])
		})
	}
	switch v := v.(type) {
	case *ssa.Const:
		return true
	case *ssa.Phi:
		return !slices.ContainsFunc(v.Edges, foreign)
	case *ssa.Call:
		return result(v, 0)
	case *ssa.Extract:
		return result(v.Tuple, v.Index)
	case *ssa.UnOp:
		_, local := v.X.(*ssa.Alloc)
		_, isStruct := v.Type().Underlying().(*types.Struct)
		return local && isStruct && madeHere(v.X, i, seen)
	case *ssa.Alloc:
		return !slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
			switch use := use.(type) {
			case *ssa.UnOp:
				return false
			case *ssa.Store:
				return use.Addr != v || foreign(use.Val)
			case *ssa.FieldAddr:
				return use.Field == i && slices.ContainsFunc(*use.Referrers(), func(next ssa.Instruction) bool {
					store, stores := next.(*ssa.Store)
					_, loads := next.(*ssa.UnOp)
					return !loads && (!stores || store.Addr != use)
				})
			}
			return true
		})
	}
	return false
}

// escapeHeld lets out an interface that holds a t. If other packages cannot name that, they can only call its methods.
func (w *watch) escapeHeld(t types.Type, p *path, asError bool) {
	var named *types.Named
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok && p == nil && !types.AssignableTo(t, errorType) {
		named, _ = types.Unalias(pointer.Elem()).(*types.Named)
	}
	if named == nil || named.Obj().Exported() || includesExported(named) {
		w.release(t, p, asError)
		return
	}
	for m := range w.pkg.Prog.MethodSets.MethodSet(t).Methods() {
		w.method(nil, t, m.Obj().(*types.Func), nil, nil)
	}
	for _, a := range w.pkg.world.pkg(w.pkg.Prog.Package(named.Obj().Pkg())).asserts {
		if types.Identical(a.AssertedType, t) || generic(a.Parent()) && !types.IsInterface(a.AssertedType) {
			w.from(a, func() { w.add(fact{v: a}) })
		}
	}
}

// includesExported reports whether reflection can set a part of a t.
func includesExported(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return !ok || slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return f.Exported() || f.Embedded() && includesExported(f.Type()) })
}
