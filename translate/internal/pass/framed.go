package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// This file holds the part of the lifetime analysis that concerns allocations in routines.

// findFramed finds the objects that end with the call that made them. A pointer outlasts a call only if the routine
// returns it, or stores it where its parameters lead or where other items can see it.
func (t *lifetimes) findFramed() {
	t.framed = map[*ir.Object]bool{}
	if !t.HasRoutines() {
		return
	}
	shared := map[*ir.Object]bool{}
	for _, o := range t.Objects {
		if isShared(o) {
			t.sets.Reach(shared, []*ir.Object{o})
		}
	}
	returned, passed := map[*ir.Code]map[*ir.Object]bool{}, map[*ir.Code]map[*ir.Object]bool{}
	for _, c := range t.calls.Codes {
		returned[c], passed[c] = t.reachedBy(c.Exits), t.reachedBy(c.Callers)
	}
	// A recursive routine may be passed an object of its own. That is still framed if only framed objects hold it, and
	// each gets it from the call that made the holder.
	var doubtful []*ir.Object
	for o, c := range t.homes {
		if t.framed[o] = c.Routine != ir.Main && !returned[c][o] && !shared[o]; t.framed[o] && passed[c][o] {
			doubtful = append(doubtful, o)
		}
	}
	for changed := true; changed; {
		changed = false
		for _, o := range doubtful {
			if t.framed[o] && (t.copiedHolder(o) || slices.ContainsFunc(t.carriers[o], t.storesOutsideFrame)) {
				t.framed[o], changed = false, true
			}
		}
	}
}

// copiedHolder reports whether a snapshot may take a pointer to o out of the object that holds it.
func (t *lifetimes) copiedHolder(o *ir.Object) bool {
	return slices.ContainsFunc(t.carriers[o], func(v *ir.Value) bool {
		return v.Op == ir.Store && slices.ContainsFunc(t.sets.Of(v.Args[0]), func(holder *ir.Object) bool { return t.copied[holder] })
	})
}

func (t *lifetimes) storesOutsideFrame(v *ir.Value) bool {
	if v.Op != ir.Store {
		return false
	}
	holder := v.Args[0].Object()
	return !t.framed[holder] || t.homes[holder] != t.calls.In(v)
}

// reachedBy returns the objects to which the arguments of these values lead.
func (t *lifetimes) reachedBy(values []*ir.Value) map[*ir.Object]bool {
	reached := map[*ir.Object]bool{}
	for _, v := range values {
		for _, a := range v.Args {
			t.sets.Reach(reached, t.sets.Of(a))
		}
	}
	return reached
}

// reachedFrom returns o, and the objects to which it leads.
func (t *lifetimes) reachedFrom(o *ir.Object) map[*ir.Object]bool {
	if t.reached[o] == nil {
		t.reached[o] = map[*ir.Object]bool{}
		t.sets.Reach(t.reached[o], []*ir.Object{o})
	}
	return t.reached[o]
}

// repeats reports whether an item may run v more than once.
func (t *lifetimes) repeats(v *ir.Value) bool {
	c := t.calls.In(v)
	return t.inLoop(v) || c.Recursive() || len(c.Callers) > 1 || len(c.Callers) == 1 && t.repeats(c.Callers[0])
}

// outlivedByCalls is for an object that may outlast its call. One place does if no memory holds a pointer to it, and
// no value does when alloc runs, or a call that leads there.
func (t *lifetimes) outlivedByCalls(alloc *ir.Value) bool {
	home := t.calls.In(alloc)
	return slices.ContainsFunc(append(t.carriers[alloc.Obj], alloc), func(v *ir.Value) bool {
		code := t.calls.In(v)
		return v.Op == ir.Store || code == home && v != alloc && t.liveAt(alloc, v, t.users[v]) ||
			slices.ContainsFunc(code.Calls, func(call *ir.Value) bool { return t.calls.Runs(call, home) && t.liveAcross(call, v) })
	})
}

// nested reports whether something that leads to alloc's instance goes into, or across, a call that may run alloc.
func (t *lifetimes) nested(alloc *ir.Value) bool {
	code := t.calls.In(alloc)
	if !code.Recursive() || alloc.Obj.Elem == 0 {
		return false
	}
	after := t.following(nil, alloc)
	again := slices.DeleteFunc(slices.Clone(code.Calls), func(call *ir.Value) bool { return !t.calls.Runs(call, code) || !after(call) })
	switch {
	case len(again) == 0:
		return false
	case t.reachedBy(again)[alloc.Obj]:
		return true
	}
	for v := range t.users {
		if t.calls.In(v) != code && (!isClaimed(v) || t.homes[v.Obj] != code) {
			continue
		}
		if slices.ContainsFunc(t.sets.Of(v), func(o *ir.Object) bool { return t.reachedFrom(o)[alloc.Obj] }) &&
			slices.ContainsFunc(again, func(call *ir.Value) bool { return t.liveAcross(call, v) }) {
			return true
		}
	}
	return false
}

// isClaimed reports whether v names an object on the stack or the heap. Such a name is used only in the call that made
// the instance.
func isClaimed(v *ir.Value) bool { return v.Op == ir.Static && v.Obj.Space == ir.Heap }

// liveAcross reports whether v may be used after a call, with the value that it had before.
func (t *lifetimes) liveAcross(call, v *ir.Value) bool {
	live, known := t.across[[2]*ir.Value{call, v}]
	switch {
	case known:
		return live
	case v.Op.IsLeaf():
		live = slices.ContainsFunc(t.users[v], t.following(nil, call))
	case v.Op == ir.Result && v.Args[0] == call || !t.flow.Dominates(v.Block, call.Block):
		return false
	default:
		live = t.liveAt(call, v, t.users[v])
	}
	t.across[[2]*ir.Value{call, v}] = live
	return live
}

// seenFrom returns those of the values that are in code, and its calls during which any of them may run.
func seenFrom(g *ir.CallGraph, code *ir.Code, values []*ir.Value) (seen []*ir.Value) {
	var homes []*ir.Code
	for _, v := range values {
		if g.In(v) == code {
			seen = append(seen, v)
		}
		if !slices.Contains(homes, g.In(v)) {
			homes = append(homes, g.In(v))
		}
	}
	for _, call := range code.Calls {
		if slices.ContainsFunc(homes, func(home *ir.Code) bool { return g.Runs(call, home) }) {
			seen = append(seen, call)
		}
	}
	return seen
}
