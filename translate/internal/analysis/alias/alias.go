// Package alias finds the objects that each Ref may name.
//
// The analysis is Andersen's: it ignores the order of operations, and tells an object's fields apart by offset.
// While code is pending its sets may still grow, except for objects that the pending code cannot reach.
package alias

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A Set is objects in order of ID. Nil is never among them.
type Set = []*ir.Object

// Sets is the result of the analysis.
type Sets struct {
	of      []Set
	cells   map[*ir.Object][]*cell
	copies  map[*ir.Object]Set // a snapshot's sources
	changed bool
}

type cell struct {
	at    ir.Offsets
	holds Set
}

// Analyze analyses f.
func Analyze(f *ir.Func) *Sets {
	s := &Sets{of: make([]Set, f.NumValues()), cells: map[*ir.Object][]*cell{}, copies: map[*ir.Object]Set{}}
	var pointers []*ir.Value
	for v := range f.Values() {
		if v.Type == ir.Ref || v.Type == ir.Ptr || v.Op == ir.Store && v.Args[2].Type == ir.Ptr {
			pointers = append(pointers, v)
		}
	}
	for s.changed = true; s.changed; {
		s.changed = false
		for _, v := range pointers {
			s.visit(v)
		}
	}
	return s
}

// Of returns the objects that a Ref or Ptr may name. It knows nothing of values made after the analysis.
func (s *Sets) Of(v *ir.Value) Set {
	switch {
	case v.Op.IsLeaf():
		return v.Targets
	case v.ID < len(s.of):
		return s.of[v.ID]
	}
	return nil
}

func (s *Sets) grow(set Set, more ...*ir.Object) Set {
	for _, o := range more {
		if i, found := slices.BinarySearchFunc(set, o, func(a, b *ir.Object) int { return a.ID - b.ID }); !found {
			set, s.changed = slices.Insert(set, i, o), true
		}
	}
	return set
}

func (s *Sets) visit(v *ir.Value) {
	add := func(more ...*ir.Object) { s.of[v.ID] = s.grow(s.of[v.ID], more...) }
	switch v.Op {
	case ir.Alloc:
		add(v.Obj)
	case ir.Snapshot:
		add(v.Obj)
		s.copies[v.Obj] = s.grow(s.copies[v.Obj], s.Of(v.Args[0])...)
	case ir.Only:
		filter, _ := v.Aux.(*ir.Filter)
		for _, o := range s.Of(v.Args[0]) {
			if filter.Accepts(o) {
				add(o)
			}
		}
	case ir.Load, ir.LoadHeader:
		header, _ := v.Aux.(*ir.Header)
		for _, o := range slices.Clone(s.Of(v.Args[0])) {
			s.read(o, s.Offsets(v.Args[1]), header, add, map[*ir.Object]bool{})
		}
	case ir.Store:
		for _, o := range s.Of(v.Args[0]) {
			c := s.cell(o, s.Offsets(v.Args[1]))
			c.holds = s.grow(c.holds, s.Of(v.Args[2])...)
		}
	case ir.Result:
	default:
		for _, a := range v.Args {
			if a != v {
				add(s.Of(a)...)
			}
		}
	}
}

func (s *Sets) cell(o *ir.Object, at ir.Offsets) *cell {
	for _, c := range s.cells[o] {
		if c.at == at {
			return c
		}
	}
	s.cells[o] = append(s.cells[o], &cell{at: at})
	return s.cells[o][len(s.cells[o])-1]
}

func (s *Sets) read(o *ir.Object, at ir.Offsets, header *ir.Header, add func(...*ir.Object), seen map[*ir.Object]bool) {
	if o.Host != nil {
		add(o.Host.Follow(header.Go, ir.Offsets{At: at.At - 8*header.Word, Step: at.Step})...)
	}
	for offset, target := range o.Refs {
		if at.Meets(ir.Offsets{At: offset}) {
			add(target)
		}
	}
	for _, c := range s.cells[o] {
		if at.Meets(c.at) {
			add(c.holds...)
		}
	}
	for _, source := range s.copies[o] {
		if !seen[source] {
			seen[source] = true
			s.read(source, ir.Offsets{Step: 1}, header, add, seen)
		}
	}
}

// Offsets returns the values that an offset may have, counted from the start of an element of its object.
func (s *Sets) Offsets(v *ir.Value) ir.Offsets {
	switch v.Op {
	case ir.Const:
		return ir.Offsets{At: v.Int}
	case ir.Start:
		return ir.Offsets{}
	case ir.Elem:
		at := s.Offsets(v.Args[0])
		if index := v.Args[1]; index.Op == ir.Const {
			return ir.Offsets{At: at.At + index.Int*v.Int, Step: at.Step}.Plus(0)
		}
		return at.Plus(v.Int)
	case ir.OffsetOf:
		// A pointer of the host's points to the start of an element.
		if load := v.Args[0]; load.Op.IsLoad() &&
			!slices.ContainsFunc(s.Of(load.Args[0]), func(o *ir.Object) bool { return o.Space != ir.Global }) {
			return ir.Offsets{}
		}
	default:
	}
	return ir.Offsets{Step: 1}
}

// Reach adds to reached the objects of set, and all to which they may hold pointers, the host's memory aside.
func (s *Sets) Reach(reached map[*ir.Object]bool, set Set) {
	for _, o := range set {
		if !reached[o] {
			reached[o] = true
			s.Reach(reached, s.copies[o])
			for _, c := range s.cells[o] {
				s.Reach(reached, c.holds)
			}
		}
	}
}
