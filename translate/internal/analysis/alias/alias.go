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

// Unknown stands in a set for all that pending code may make or hand back: new objects, and those that [Sets.Escapes].
var Unknown = &ir.Object{Space: ir.Opaque, Name: "unknown", ReadOnly: ir.Reason{
	Why: "gokernel lost track of a pointer, which is a bug to report", Does: "follows it",
}}

// Sets is the result of the analysis.
type Sets struct {
	of      []pointer // by ID
	visited []moment  // by ID: the first that the value's last visit did not see
	memory  []*memory // by ID
	host    []*hostCell
	pending bool
	now     moment
	sweeps  int // over all values, so far
	pool    pool

	calls, exits map[*ir.Routine][]*ir.Value
}

// A moment counts the changes so far. A visit skips the operands that are no newer than the last.
type moment int32

// A pointer is what is known of a Ref, an offset or a Ptr, which is both.
type pointer struct {
	objects Set
	offsets ir.Offsets
	placed  bool // it has offsets; until then no item is known to compute it
	changed moment
}

// A memory is what is known of an object's contents.
type memory struct {
	cells     []*cell
	constants []cell  // what loads have found among its Refs
	copies    pointer // a snapshot's sources
	escaped   bool
	changed   moment
}

// A cell is the pointers that are stored at some offsets of an object.
type cell struct {
	at    ir.Offsets
	holds pointer
}

var unknown = pointer{objects: Set{Unknown}, offsets: anywhere, placed: true}

// Analyze analyses f.
func Analyze(f *ir.Func) *Sets {
	s := &Sets{of: make([]pointer, f.NumValues()), visited: make([]moment, f.NumValues()), pending: f.Has(ir.Pending)}
	s.in(Unknown).escaped = true
	s.findCalls(f)
	values := s.relevant(f)
	for before := moment(-1); before != s.now; {
		before = s.now
		s.sweeps++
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
func (s *Sets) Escapes(o *ir.Object) bool { return s.in(o).escaped }

func (s *Sets) in(o *ir.Object) *memory {
	for o.ID >= len(s.memory) {
		s.memory = append(s.memory, new(memory))
	}
	return s.memory[o.ID]
}

func (s *Sets) tick() moment {
	s.now++
	return s.now
}

// merge reports whether p has added anything.
func (s *Sets) merge(into *pointer, p pointer) bool {
	before := *into
	if into.objects = s.pool.union(into.objects, p.objects); p.placed && !into.placed {
		into.offsets, into.placed = p.offsets, true
	} else if p.placed && into.offsets != p.offsets {
		into.offsets = into.offsets.Join(p.offsets)
	}
	if len(into.objects) == len(before.objects) && into.offsets == before.offsets && into.placed == before.placed {
		return false
	}
	into.changed = s.tick()
	return true
}

func (s *Sets) store(o *ir.Object, at ir.Offsets, p pointer) {
	m := s.in(o)
	i := slices.IndexFunc(m.cells, func(c *cell) bool { return c.at == at })
	if i < 0 {
		i, m.cells = len(m.cells), append(m.cells, &cell{at: at})
	}
	if s.merge(&m.cells[i].holds, p) {
		m.changed = s.now
	}
}

func (s *Sets) visit(v *ir.Value) {
	since := s.visited[v.ID]
	s.visited[v.ID] = s.now + 1
	isNew := func(a *ir.Value) bool { return s.of[a.ID].changed >= since }
	add := func(p pointer) {
		if v.Targets != nil && !includes(v.Targets, p.objects) {
			p.objects = subset(p.objects, func(o *ir.Object) bool { return slices.Contains(v.Targets, o) })
		}
		s.merge(&s.of[v.ID], p)
	}
	if v.Op != ir.Param && v.Op != ir.Result && !v.Op.IsLoad() && since > 0 && !slices.ContainsFunc(v.Args, isNew) {
		return
	}
	switch v.Op {
	case ir.Alloc:
		add(pointer{objects: Set{v.Obj}})
	case ir.Snapshot:
		add(pointer{objects: Set{v.Obj}})
		s.merge(&s.in(v.Obj).copies, pointer{objects: s.Of(v.Args[0])})
	case ir.Only:
		filter, _ := v.Aux.(*ir.Filter)
		add(pointer{objects: subset(s.Of(v.Args[0]), func(o *ir.Object) bool { return o == Unknown || filter.Accepts(o) })})
	case ir.Load, ir.LoadHeader:
		if slices.ContainsFunc(v.Args, isNew) {
			since = 0
		}
		switch from, at := s.Of(v.Args[0]), s.pointer(v.Args[1]); {
		case !at.placed:
		case len(from) < large:
			s.readAll(from, at.offsets, v.Header(), since, add)
		default:
			if holds := s.shared(from, at.offsets, v.Header()); holds.changed >= since {
				add(holds)
			}
		}
	case ir.Store:
		if at := s.pointer(v.Args[1]); at.placed {
			for _, o := range s.Of(v.Args[0]) {
				s.store(o, at.offsets, s.pointer(v.Args[2]))
			}
		}
		if s.StoresInHost(v) {
			s.merge(&s.hostCell(v.Header()).holds, s.pointer(v.Args[2]))
		}
	case ir.Pending, ir.Exit: // pending code may yet call the routine
		for _, a := range v.Args {
			s.store(Unknown, anywhere, pointer{objects: s.Of(a)})
		}
	case ir.Phi, ir.Select, ir.Param, ir.Result:
		s.alternatives(v, func(a *ir.Value) {
			if a != v && isNew(a) {
				add(s.pointer(a))
			}
		})
		if v.Op == ir.Param && s.pending || v.Op == ir.Result && v.Args[0].Op == ir.Pending {
			add(unknown)
		}
	case ir.Pack:
		if p := s.pointer(v.Args[1]); !v.Args[0].Is(0) {
			add(pointer{objects: s.Of(v.Args[0]), offsets: p.offsets, placed: p.placed})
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

// alternatives visits the values of which v is one. All calls of a routine count alike.
func (s *Sets) alternatives(v *ir.Value, visit func(*ir.Value)) {
	var lists, values []*ir.Value
	switch v.Op {
	case ir.Select:
		values = v.Args[1:]
	case ir.Param:
		lists = s.calls[v.Args[0].Routine()]
	case ir.Result:
		lists = s.exits[v.Args[0].Routine()]
	default:
		values = v.Args
	}
	for _, a := range values {
		visit(a)
	}
	for _, list := range lists {
		visit(list.Args[v.Int])
	}
}

// readAll adds the pointers at those offsets of the objects. It may skip those that were there before that moment.
func (s *Sets) readAll(from Set, at ir.Offsets, header *ir.Header, since moment, add func(pointer)) {
	for _, o := range from {
		// What the host's memory and a copy hold depends on other objects too.
		if m := s.in(o); m.changed >= since || m.copies.objects != nil || o.Host != nil {
			s.read(o, at, header, since, add)
		}
	}
}

func (s *Sets) read(o *ir.Object, at ir.Offsets, header *ir.Header, since moment, add func(pointer)) {
	m := s.in(o)
	if m.escaped || s.pending && o.Space == ir.Local { // pending code may ask for the same local memory
		add(unknown)
	}
	if o == Unknown {
		return
	}
	if o.Host != nil {
		// A pointer of the host's points to the start of an element.
		add(pointer{objects: setOf(o.Host.Follow(header, header.Start(at))), placed: true})
		if o.Host.Changes(header) {
			if add(s.hostCell(header).holds); s.pending {
				add(unknown)
			}
		}
	}
	if len(o.Refs) > 0 {
		add(s.constant(o, at))
	}
	for _, c := range m.cells {
		if c.holds.changed >= since && at.Meets(c.at) {
			add(c.holds)
		}
	}
	if m.copies.objects != nil {
		add(s.shared(m.copies.objects, anywhere, header))
	}
}

// shared returns what a load finds, as far as is known. The loads that ask the same share the work, which is done
// once in a sweep, and a copy of itself finds what has been found so far.
func (s *Sets) shared(from Set, at ir.Offsets, header *ir.Header) pointer {
	r := s.pool.reading(from, at, header)
	if since := r.visited; r.sweep < s.sweeps {
		r.visited, r.sweep = s.now+1, s.sweeps
		s.readAll(from, at, header, since, func(p pointer) { s.merge(&r.holds, p) })
	}
	return r.holds
}

// constant returns the pointers at those offsets of a constant.
func (s *Sets) constant(o *ir.Object, at ir.Offsets) pointer {
	m := s.in(o)
	i := slices.IndexFunc(m.constants, func(c cell) bool { return c.at == at })
	if i >= 0 {
		return m.constants[i].holds
	}
	var p pointer
	for offset, target := range o.Refs {
		if at.Meets(ir.Offsets{At: offset}) {
			into := ir.Offsets{At: int64(binary.LittleEndian.Uint64(o.Data[offset:]))}
			if p.placed {
				into = into.Join(p.offsets)
			}
			p = pointer{objects: append(p.objects, target), offsets: into, placed: true}
		}
	}
	p.objects = setOf(p.objects)
	m.constants = append(m.constants, cell{at, p})
	return p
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
		if m := s.in(o); o.Space < ir.Constant && !m.escaped {
			m.escaped, m.changed = true, s.tick()
		}
	}
}

// Reach adds to reached the objects of set, and all to which they may hold pointers, the host's memory aside.
func (s *Sets) Reach(reached map[*ir.Object]bool, set Set) {
	followed := map[identity]bool{}
	var follow func(Set)
	follow = func(set Set) {
		if len(set) >= large {
			if followed[identify(set)] {
				return
			}
			followed[identify(set)] = true
		}
		for _, o := range set {
			if !reached[o] {
				reached[o] = true
				follow(s.in(o).copies.objects)
				for _, c := range s.in(o).cells {
					follow(c.holds.objects)
				}
			}
		}
	}
	follow(set)
}
