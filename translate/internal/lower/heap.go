package lower

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
)

// A placement says where an allocation lies.
//
//	          | fresh                                  | not fresh
//	private   | the next part of an array, with a bound | one array, with a bound
//	stack     | a new piece, until its routine ends     | one piece for each call of its routine, grown on demand
//	heap      | a new piece, until the item ends        | one piece, grown on demand
//	results   | a new piece, until the launch ends      |
type placement struct {
	where home
	fresh bool // an earlier instance may still be in use
}

type home uint8

const (
	private home = iota
	stack
	heap
	results
)

func (l *Lowering) placeOf(o *ir.Object) placement {
	if l.config.Hints.results[l.sites[o]] {
		return placement{results, true}
	}
	return l.config.Hints.places[l.sites[o]]
}

// PlaceByLife gives new memory each time to the allocations whose instances overlap. It reports whether there are
// any, and the kernel must be lowered again.
//
// One that an earlier lowering put on the stack must still be framed. In private memory, the passes may have removed a
// store that nothing reads, and with it the one use that came after the call.
func (l *Lowering) PlaceByLife(lives map[*ir.Object]pass.Life) (again bool) {
	l.lives = map[site]pass.Life{}
	for o, life := range lives {
		s := l.sites[o]
		if other, shared := l.lives[s]; shared {
			life = pass.Life{Outlived: life.Outlived || other.Outlived, Framed: life.Framed && other.Framed, Nested: life.Nested || other.Nested}
		}
		l.lives[s] = life
	}
	for s, life := range l.lives {
		p := placement{fresh: life.Outlived}
		switch {
		case l.config.Hints.places[s].where == stack && !life.Framed:
			p = placement{heap, true}
		case !life.Outlived && !life.Nested:
			continue
		case life.Framed:
			p.where = stack
		case s.routine != routineKey{}:
			p = placement{heap, true}
		}
		l.config.Hints.places[s], again = p, true
	}
	return again
}

// Evict takes allocations out of private memory, for the next lowering. Copies may do in place of new memory for every
// iteration, so those are tried first.
func (l *Lowering) Evict(objects []*ir.Object) {
	h := l.config.Hints
	if l.couldCarry && !h.carry && slices.ContainsFunc(objects, func(o *ir.Object) bool { return l.placeOf(o).fresh }) {
		h.carry = true
		clear(h.places)
		return
	}
	for _, o := range objects {
		p := placement{heap, l.placeOf(o).fresh}
		if l.lives[l.sites[o]].Framed {
			p.where = stack
		}
		h.places[l.sites[o]] = p
	}
}

// ForgetPlaces must follow any other change to what is lowered. New code may use an instance for longer, and
// [pass.Lives] no longer sees the overlaps of an allocation that has left private memory.
func (h *Hints) ForgetPlaces() { clear(h.places) }

// CanEvict reports whether o is an allocation, and not memory of the lowering's own.
func (l *Lowering) CanEvict(o *ir.Object) bool {
	_, ok := l.sites[o]
	return ok
}

// No heap is this large, and an amount up to it cannot overflow.
const maxClaim = 1 << 40

// claim returns room for n elements of o, outside private memory.
func (l *Lowering) claim(o *ir.Object, n *ir.Value) val {
	o.Space = ir.Heap
	p, area, fault := l.placeOf(o), ir.OnHeap, ir.OutOfMemory
	if p.where == stack {
		if area, fault = ir.OnStack, ir.OutOfStack; n.Op == ir.Const {
			fault = ir.StackOverflow
		}
	}
	if o.IsResult = p.where == results; o.IsResult {
		area, fault = ir.InResults, ir.OutOfResults
	}
	bytes := l.Binary(ir.Mul, l.Binary(ir.Min, n, l.Int(maxClaim/max(o.Elem, 1)+1)), l.Int(o.Elem))
	bytes = l.Binary(ir.And, l.Binary(ir.Add, bytes, l.Int(ir.ClaimAlignment-1)), l.Int(-ir.ClaimAlignment))
	if p.fresh {
		return val{l.Ref(o), l.Claim(area, bytes, fault)}
	}
	piece := l.cellFromStart(l.sites[o].routine, val{l.Int(0), l.Int(0)}) // its offset and bytes
	old := l.get(piece)
	at := l.choose(l.Binary(ir.Le, bytes, old[1]), func() val { return old[:1] }, func() val {
		room := l.Binary(ir.Max, bytes, l.Binary(ir.Add, old[1], old[1]))
		at := l.Claim(area, room, fault)
		l.set(piece, val{at, room})
		return val{at}
	})
	return val{l.Ref(o), at[0]}
}

// cellFromStart returns a cell that gets its first value where a routine begins.
func (l *Lowering) cellFromStart(key routineKey, v val) cell {
	first, current := l.Body(), l.Block
	if r := l.routines[key]; r != nil {
		first = r.enter.Block
	}
	l.Block = new(ir.Block)
	c := l.newCell(v)
	l.Block.Values, c.ref = l.Block.Values[1:], l.Ref(c.ref.Obj) // it needs no Alloc, since it is no site
	for _, store := range l.Block.Values {
		store.Args[0], store.Block = c.ref, first
	}
	at := 0
	if len(first.Values) > 0 && first.Values[0].Op == ir.Enter {
		at++
	}
	first.Values, l.Block = slices.Insert(slices.Clip(first.Values), at, l.Block.Values...), current
	return c
}

// usesStack reports whether a routine has allocations on the stack.
func (h *Hints) usesStack(key routineKey) bool {
	for s, p := range h.places {
		if s.routine == key && p.where == stack {
			return true
		}
	}
	return false
}
