// Package alias finds the objects that each pointer may name.
//
// The analysis is Andersen's: it ignores the order of operations, and tells an object's fields apart by offset.
// Whatever it cannot account for names [Unknown]. So an empty set means nil, or code that no item reaches.
package alias

import (
	"encoding/binary"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A Set is objects in order of ID. Nil is never among them.
type Set = []*ir.Object

// Unknown stands in a set for all that pending code may make or hand back: new objects, and those that [Sets.Escapes].
var Unknown = &ir.Object{Space: ir.Opaque, Name: "unknown", ReadOnly: ir.Reason{
	Why: "gokernel lost track of a pointer, which is a bug to report", Does: "follows it",
}}

// Sets is the result of the analysis.
type Sets struct {
	of      []pointer // by ID
	cells   map[*ir.Object][]*cell
	copies  map[*ir.Object]Set // a snapshot's sources
	host    []*hostCell
	escaped map[*ir.Object]bool
	pending bool
	changed bool

	calls, exits map[*ir.Routine][]*ir.Value
}

// A pointer is what is known of a Ref, an offset or a Ptr, which is both.
type pointer struct {
	objects Set
	offsets ir.Offsets
	placed  bool // it has offsets; until then no item is known to compute it
}

// A cell is the pointers that are stored at some offsets of an object.
type cell struct {
	at    ir.Offsets
	holds pointer
}

var unknown = pointer{Set{Unknown}, anywhere, true}

// Analyze analyses f.
func Analyze(f *ir.Func) *Sets {
	s := &Sets{
		of: make([]pointer, f.NumValues()), cells: map[*ir.Object][]*cell{}, copies: map[*ir.Object]Set{},
		escaped: map[*ir.Object]bool{Unknown: true}, pending: f.Has(ir.Pending),
	}
	s.findCalls(f)
	values := s.relevant(f)
	for s.changed = true; s.changed; {
		s.changed = false
		for _, v := range values {
			s.visit(v)
		}
		s.spreadEscapes()
	}
	return s
}

func isPointer(v *ir.Value) bool { return v.Type == ir.Ref || v.Type == ir.Ptr }

// Of returns the objects that v may name, which are none unless it is a Ref or a Ptr.
func (s *Sets) Of(v *ir.Value) Set {
	switch {
	case !isPointer(v):
		return nil
	case v.Op.IsLeaf():
		return v.Targets
	case v.ID < len(s.of):
		return s.of[v.ID].objects
	}
	return Set{Unknown} // it was made after the analysis
}

// Escapes reports whether pending code may read or write o.
func (s *Sets) Escapes(o *ir.Object) bool { return s.escaped[o] }

// grow returns the union of two sets. Most often that is the first, which one pass over both shows.
func (s *Sets) grow(set, more Set) Set {
	i := 0
	for _, o := range more {
		for i < len(set) && set[i] != o && set[i].ID < o.ID {
			i++
		}
		if i > 0 && (i == len(set) || set[i] != o) && set[i-1].ID >= o.ID { // the host's objects come in any order
			i, _ = slices.BinarySearchFunc(set, o, func(a, b *ir.Object) int { return a.ID - b.ID })
		}
		if i == len(set) || set[i] != o {
			set, s.changed = slices.Insert(set, i, o), true
		}
	}
	return set
}

func (s *Sets) merge(into *pointer, p pointer) {
	into.objects = s.grow(into.objects, p.objects)
	if into.placed {
		p.offsets = into.offsets.Join(p.offsets)
	}
	if p.placed && (!into.placed || into.offsets != p.offsets) {
		into.offsets, into.placed, s.changed = p.offsets, true, true
	}
}

func (s *Sets) visit(v *ir.Value) {
	add := func(p pointer) {
		if v.Targets != nil && slices.ContainsFunc(p.objects, func(o *ir.Object) bool { return !slices.Contains(v.Targets, o) }) {
			p.objects = slices.DeleteFunc(slices.Clone(p.objects), func(o *ir.Object) bool { return !slices.Contains(v.Targets, o) })
		}
		s.merge(&s.of[v.ID], p)
	}
	switch v.Op {
	case ir.Alloc:
		add(pointer{objects: Set{v.Obj}})
	case ir.Snapshot:
		add(pointer{objects: Set{v.Obj}})
		s.copies[v.Obj] = s.grow(s.copies[v.Obj], s.Of(v.Args[0]))
	case ir.Only:
		filter, _ := v.Aux.(*ir.Filter)
		add(pointer{objects: slices.DeleteFunc(slices.Clone(s.Of(v.Args[0])), func(o *ir.Object) bool { return o != Unknown && !filter.Accepts(o) })})
	case ir.Load, ir.LoadHeader:
		header, _ := v.Aux.(*ir.Header)
		if at := s.pointer(v.Args[1]); at.placed {
			for _, o := range slices.Clone(s.Of(v.Args[0])) {
				s.read(o, at.offsets, header, add, nil)
			}
		}
	case ir.Store:
		if at := s.pointer(v.Args[1]); at.placed {
			for _, o := range s.Of(v.Args[0]) {
				s.merge(&s.cell(o, at.offsets).holds, s.pointer(v.Args[2]))
			}
		}
		if s.StoresInHost(v) {
			s.merge(&s.hostCell(v.Header()).holds, s.pointer(v.Args[2]))
		}
	case ir.Pending, ir.Exit: // pending code may yet call the routine
		for _, a := range v.Args {
			s.merge(&s.cell(Unknown, anywhere).holds, pointer{objects: s.Of(a)})
		}
	case ir.Phi, ir.Select, ir.Param, ir.Result:
		for _, a := range s.alternatives(v) {
			if a != v {
				add(s.pointer(a))
			}
		}
		if v.Op == ir.Param && s.pending || v.Op == ir.Result && v.Args[0].Op == ir.Pending {
			add(unknown)
		}
	case ir.Pack:
		if p := s.pointer(v.Args[1]); !v.Args[0].Is(0) {
			add(pointer{s.Of(v.Args[0]), p.offsets, p.placed})
		}
	case ir.RefOf:
		add(pointer{objects: s.Of(v.Args[0])})
	case ir.OffsetOf, ir.Elem, ir.Start, ir.Claim:
		add(s.offset(v))
	case ir.Unknown: // it follows a refusal, so no item computes it
	default:
		add(unknown)
	}
}

func (s *Sets) findCalls(f *ir.Func) {
	if !f.HasRoutines() {
		return
	}
	s.calls, s.exits = map[*ir.Routine][]*ir.Value{}, map[*ir.Routine][]*ir.Value{}
	for v := range f.Values() {
		if r := v.Routine(); v.Op == ir.Call {
			s.calls[r] = append(s.calls[r], v)
		} else if v.Op == ir.Exit {
			s.exits[r] = append(s.exits[r], v)
		}
	}
}

// alternatives returns the values of which v is one. All calls of a routine count alike.
func (s *Sets) alternatives(v *ir.Value) (values []*ir.Value) {
	var lists []*ir.Value
	switch v.Op {
	case ir.Select:
		return v.Args[1:]
	case ir.Param:
		lists = s.calls[v.Args[0].Routine()]
	case ir.Result:
		lists = s.exits[v.Args[0].Routine()]
	default:
		return v.Args
	}
	for _, list := range lists {
		values = append(values, list.Args[v.Int])
	}
	return values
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

func (s *Sets) read(o *ir.Object, at ir.Offsets, header *ir.Header, add func(pointer), seen map[*ir.Object]bool) {
	if s.escaped[o] || s.pending && o.Space == ir.Local { // pending code may ask for the same local memory
		add(unknown)
	}
	if o == Unknown {
		return
	}
	if o.Host != nil {
		// A pointer of the host's points to the start of an element.
		add(pointer{objects: o.Host.Follow(header, header.Start(at)), placed: true})
		if o.Host.Changes(header) {
			if add(s.hostCell(header).holds); s.pending {
				add(unknown)
			}
		}
	}
	for offset, target := range o.Refs {
		if at.Meets(ir.Offsets{At: offset}) {
			add(pointer{Set{target}, ir.Offsets{At: int64(binary.LittleEndian.Uint64(o.Data[offset:]))}, true})
		}
	}
	for _, c := range s.cells[o] {
		if at.Meets(c.at) {
			add(c.holds)
		}
	}
	for _, source := range s.copies[o] {
		if seen == nil {
			seen = map[*ir.Object]bool{}
		}
		if !seen[source] {
			seen[source] = true
			s.read(source, anywhere, header, add, seen)
		}
	}
}

// spreadEscapes marks the memory that pending code can write, which is what it can reach from its operands.
func (s *Sets) spreadEscapes() {
	if !s.pending {
		return
	}
	reached := map[*ir.Object]bool{}
	s.Reach(reached, Set{Unknown})
	for _, c := range s.host {
		s.Reach(reached, c.holds.objects)
	}
	for o := range reached {
		if o.Space < ir.Constant && !s.escaped[o] {
			s.escaped[o], s.changed = true, true
		}
	}
}

// Reach adds to reached the objects of set, and all to which they may hold pointers, the host's memory aside.
func (s *Sets) Reach(reached map[*ir.Object]bool, set Set) {
	for _, o := range set {
		if !reached[o] {
			reached[o] = true
			s.Reach(reached, s.copies[o])
			for _, c := range s.cells[o] {
				s.Reach(reached, c.holds.objects)
			}
		}
	}
}
