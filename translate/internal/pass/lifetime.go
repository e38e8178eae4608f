package pass

import (
	"slices"
	"sync"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A Life says how the instances of an allocation overlap.
type Life struct {
	// Outlived says that an earlier instance may still be in use when its Alloc or Snapshot runs again.
	//
	//	loop:
	//		old ref = phi entry:nil loop:new
	//		new ref = alloc 1 [node]        // outlived: old is read after it
	//		x i64 = load old 0
	Outlived bool

	Framed bool // it is made in a routine, and no instance outlasts the call that made it
	Nested bool // it is framed, and an instance may be in use during a call that makes another
}

// Lives returns the life of each allocation. Of one that claims its memory, it tells only whether it is framed.
func Lives(f *ir.Func) map[*ir.Object]Life {
	t := newLifetimes(f, alias.Analyze(f))
	lives := map[*ir.Object]Life{}
	for o := range t.homes {
		lives[o] = Life{Framed: t.framed[o], Nested: t.framed[o] && t.allocs[o] != nil && t.nested(t.allocs[o])}
	}
	for _, o := range t.outlived() {
		life := lives[o]
		life.Outlived = true
		lives[o] = life
	}
	return lives
}

type lifetimes struct {
	*ir.Func
	flow  *ir.Flow
	calls *ir.CallGraph
	sets  *alias.Sets

	allocs   map[*ir.Object]*ir.Value
	homes    map[*ir.Object]*ir.Code // where each allocation is made, be it by an Alloc or a Claim
	copied   map[*ir.Object]bool
	framed   map[*ir.Object]bool
	carriers map[*ir.Object][]*ir.Value // values and stores that may hold a pointer to it
	users    map[*ir.Value][]*ir.Value

	// Answers that take a walk, and that many allocations ask for:
	across  map[[2]*ir.Value]bool
	reached map[*ir.Object]map[*ir.Object]bool
}

func newLifetimes(f *ir.Func, sets *alias.Sets) *lifetimes {
	t := &lifetimes{
		Func: f, flow: f.Flow(), calls: f.CallGraph(), sets: sets, allocs: map[*ir.Object]*ir.Value{}, copied: map[*ir.Object]bool{},
		carriers: map[*ir.Object][]*ir.Value{}, users: map[*ir.Value][]*ir.Value{}, homes: map[*ir.Object]*ir.Code{},
		across: map[[2]*ir.Value]bool{}, reached: map[*ir.Object]map[*ir.Object]bool{},
	}
	for v := range f.Values() {
		held := v
		switch v.Op {
		case ir.Snapshot:
			for _, o := range sets.Of(v.Args[0]) {
				t.copied[o] = true
			}
			fallthrough
		case ir.Alloc:
			t.allocs[v.Obj], t.homes[v.Obj] = v, t.calls.In(v)
		case ir.Store:
			held = v.Args[2]
			fallthrough
		default:
			for _, o := range sets.Of(held) {
				t.carriers[o] = append(t.carriers[o], v)
			}
		}
		for _, a := range v.Args {
			if isClaimed(a) {
				t.homes[a.Obj] = t.calls.In(v)
			}
			if len(sets.Of(a)) > 0 {
				t.users[a] = append(t.users[a], v)
			} else if a.Op == ir.Address { // comparisons share it, so it may be older than they are
				t.users[a.Args[0]] = append(t.users[a.Args[0]], v)
			}
		}
	}
	t.findFramed()
	return t
}

func (t *lifetimes) inLoop(v *ir.Value) bool {
	return t.flow.Loop(v.Block) != nil || t.flow.Irreducible
}

// outlived returns the objects that are, and drops their allocs. Such an object forgets nothing at its Alloc, so what
// it holds may be outlived too.
func (t *lifetimes) outlived() (objects []*ir.Object) {
	for found := t.outlivedSoFar(); found != nil; found = t.outlivedSoFar() {
		for _, o := range found {
			delete(t.allocs, o)
		}
		objects = append(objects, found...)
	}
	return objects
}

func (t *lifetimes) outlivedSoFar() (objects []*ir.Object) {
	for _, o := range t.Objects {
		alloc := t.allocs[o]
		switch {
		case alloc == nil || o.Elem == 0:
		case t.framed[o] || t.calls.In(alloc).Routine == ir.Main:
			if t.inLoop(alloc) && t.outlivedInLoop(alloc) {
				objects = append(objects, o)
			}
		case t.repeats(alloc) && t.outlivedByCalls(alloc):
			objects = append(objects, o)
		}
	}
	return objects
}

// outlivedInLoop looks at one run of the code that has alloc. What its callees do counts as done by the calls.
func (t *lifetimes) outlivedInLoop(alloc *ir.Value) bool {
	code, carriers := t.calls.In(alloc), t.carriers[alloc.Obj]
	after, reloads := map[*ir.Value]func(*ir.Value) bool{}, map[*ir.Object]bool{}
	reloaded := func(holder *ir.Object, made *ir.Value) bool { // many stores have the same holders
		if _, known := reloads[holder]; !known {
			loads := seenFrom(t.calls, code, slices.DeleteFunc(slices.Clone(carriers), func(load *ir.Value) bool {
				return !load.Op.IsLoad() || !slices.Contains(t.sets.Of(load.Args[0]), holder)
			}))
			if len(loads) > 0 && after[made] == nil {
				after[made] = t.following(made, alloc)
			}
			reloads[holder] = slices.ContainsFunc(loads, after[made])
		}
		return reloads[holder]
	}
	return slices.ContainsFunc(carriers, func(v *ir.Value) bool {
		if v.Op != ir.Store {
			// A value is live only where it dominates, which spares most of them the walk.
			return t.calls.In(v) == code && t.flow.Dominates(v.Block, alloc.Block) && t.liveAt(alloc, v, t.users[v])
		}
		return slices.ContainsFunc(t.sets.Of(v.Args[0]), func(holder *ir.Object) bool {
			made := t.allocs[holder]
			if made != nil && t.calls.In(made) != code {
				if t.framed[holder] && !code.Recursive() {
					return false // it ends within a call
				}
				made = nil
			}
			return t.copied[holder] || slices.ContainsFunc(seenFrom(t.calls, code, []*ir.Value{v}), func(store *ir.Value) bool {
				return t.heldAt(alloc, store, made, reloaded(holder, made))
			})
		})
	})
}

// liveAt reports whether v may be used after alloc, with no new definition of v between.
func (t *lifetimes) liveAt(alloc, v *ir.Value, users []*ir.Value) bool {
	after := t.following(v, alloc)
	blocks := sync.OnceValue(func() []bool { return t.reach(v, alloc.Block) }) // only a phi needs this second walk
	leaves := v.Block != alloc.Block || !after(v) || place(v) < place(alloc)
	return slices.ContainsFunc(users, func(u *ir.Value) bool {
		if u.Op != ir.Phi {
			return after(u)
		}
		for i, p := range u.Block.Preds {
			if u.Args[i] == v && leaves && (p == alloc.Block || blocks()[p.ID] && p != v.Block) {
				return true
			}
		}
		return false
	})
}

// heldAt reports whether a pointer that store wrote may be loaded after alloc, given whether any is loaded from the
// holder then. A fresh holder forgets it.
func (t *lifetimes) heldAt(alloc, store, holder *ir.Value, reloaded bool) bool {
	if holder != nil && store.Op == ir.Store && store.Args[0].Op == ir.Static { // it fills the instance that the holder's Alloc is about to begin
		if holder == alloc {
			return true
		}
		store = holder
	}
	// An old instance that points to itself is in use only if something else points to it.
	return holder != alloc && reloaded && t.following(holder, store)(alloc)
}

// Settle gives each allocation its one place, once [Lives] has found that enough. It also names the object of each
// access that can have only one, and records the targets of the others.
//
//	p ref = alloc n [buffer]              reserve n [buffer]
//	q ref = select c p nil         =>     q ref = select c &buffer nil
//	store q 0 1                           store &buffer 0 1
func Settle(f *ir.Func) {
	sets := alias.Analyze(f)
	recordTargets(f, sets)
	for v := range f.Values() {
		if v.Op.Accesses() {
			if targets := sets.Of(v.Args[0]); len(targets) == 1 {
				v.Args[0] = f.Ref(targets[0])
			}
		}
	}
	for _, b := range f.Blocks {
		for i, v := range b.Values {
			if v.Op == ir.Alloc {
				b.Values[i] = f.NewValue(ir.Value{Op: ir.Reserve, Obj: v.Obj, Args: v.Args, Block: b, Pos: v.Pos})
				v.Replace(f.Ref(v.Obj))
			}
		}
	}
	f.Resolve()
}
