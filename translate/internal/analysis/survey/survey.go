// Package survey answers questions about a whole function: what it names, what it asks of its launch, and how it
// uses memory.
package survey

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Accessed returns the objects that f may load or store.
func Accessed(f *ir.Func) map[*ir.Object]bool {
	sets, objects := alias.Analyze(f), map[*ir.Object]bool{}
	for v := range f.Values() {
		if v.Op.Accesses() {
			for _, o := range sets.Of(v.Args[0]) {
				objects[o] = true
			}
		}
	}
	return objects
}

// Named returns the objects that f names, and those to which they point from the start.
func Named(f *ir.Func) map[*ir.Object]bool {
	named := map[*ir.Object]bool{}
	var add func(*ir.Object)
	add = func(o *ir.Object) {
		if o != nil && !named[o] {
			named[o] = true
			for _, target := range o.Refs {
				add(target)
			}
		}
	}
	f.MapLeaves(func(v *ir.Value) *ir.Value {
		add(v.Obj)
		return v
	})
	return named
}

// SeesGroup reports whether an item's result can depend on its group.
func SeesGroup(f *ir.Func) bool {
	sees := f.Has(ir.Barrier) || f.Has(ir.Reserve)
	f.MapLeaves(func(v *ir.Value) *ir.Value {
		sees = sees || v.Op == ir.LocalID || v.Op == ir.GroupID || v.Op == ir.Static && v.Obj.Space == ir.Local ||
			v.Op == ir.Input && f.Inputs[v.Int].Kind == format.GroupSize
		return v
	})
	return sees
}

// Dims returns the dimensions in which f asks for an item's place.
func Dims(f *ir.Func) (dims [3]bool) {
	f.MapLeaves(func(v *ir.Value) *ir.Value {
		if v.Op == ir.GlobalID {
			dims[v.Int] = true
		}
		return v
	})
	return dims
}

// CertainStores returns the stores that every item makes, unless it faults.
func CertainStores(f *ir.Func) (stores []*ir.Value) {
	f.Order()
	after := uniform.Postdominators(f)
	for b := f.Body(); b != nil; b = after[b] {
		for _, v := range b.Values {
			if v.Op == ir.Store {
				stores = append(stores, v)
			}
		}
	}
	return stores
}

// LoopsOverArguments reports whether a loop of f reads or writes an argument.
func LoopsOverArguments(f *ir.Func) bool {
	return slices.ContainsFunc(f.Flow().Loops, func(l *ir.Loop) bool { return loops.Has(l, onArgument) })
}

// onArgument reports whether v accesses an argument that is known by name.
func onArgument(v *ir.Value) bool { return v.Accessed() != nil && v.Accessed().Space == ir.Global }
