package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Outlived returns the objects of which an earlier instance may still be in use when its Alloc or Snapshot runs again.
//
//	loop:
//		old ref = phi entry:nil loop:new
//		new ref = alloc 1 [node]        // outlived: old is read after it
//		x i64 = load old 0
func Outlived(f *ir.Func) []*ir.Object { return outlived(f, alias.Analyze(f)) }

func outlived(f *ir.Func, sets *alias.Sets) (objects []*ir.Object) {
	flow := f.Flow()
	allocs, copied := map[*ir.Object]*ir.Value{}, map[*ir.Object]bool{}
	carriers := map[*ir.Object][]*ir.Value{} // values and stores that may hold a pointer to it
	users := map[*ir.Value][]*ir.Value{}
	for v := range f.Values() {
		held := v
		switch v.Op {
		case ir.Snapshot:
			for _, o := range sets.Of(v.Args[0]) {
				copied[o] = true
			}
			fallthrough
		case ir.Alloc:
			allocs[v.Obj] = v
		case ir.Store:
			held = v.Args[2]
			fallthrough
		default:
			for _, o := range sets.Of(held) {
				carriers[o] = append(carriers[o], v)
			}
		}
		for _, a := range v.Args {
			if len(sets.Of(a)) > 0 {
				users[a] = append(users[a], v)
			} else if a.Op == ir.Address { // comparisons share it, so it may be older than they are
				users[a.Args[0]] = append(users[a.Args[0]], v)
			}
		}
	}
	for _, o := range f.Objects {
		alloc := allocs[o]
		if alloc == nil || o.Elem == 0 || flow.Loop(alloc.Block) == nil && !flow.Irreducible {
			continue
		}
		if slices.ContainsFunc(carriers[o], func(v *ir.Value) bool {
			if v.Op != ir.Store {
				return liveAt(alloc, v, users[v])
			}
			return slices.ContainsFunc(sets.Of(v.Args[0]), func(holder *ir.Object) bool {
				return copied[holder] || heldAt(alloc, v, allocs[holder], func(load *ir.Value) bool {
					return load.Op.IsLoad() && slices.Contains(sets.Of(load.Args[0]), holder)
				}, carriers[o])
			})
		}) {
			objects = append(objects, o)
		}
	}
	return objects
}

// liveAt reports whether v may be used after alloc, with no new definition of v between.
func liveAt(alloc, v *ir.Value, users []*ir.Value) bool {
	after := following(alloc, v)
	blocks := ir.Reach(alloc.Block, v.Block)
	leaves := v.Block != alloc.Block || !after(v) || slices.Index(v.Block.Values, v) < slices.Index(v.Block.Values, alloc)
	return slices.ContainsFunc(users, func(u *ir.Value) bool {
		if u.Op != ir.Phi {
			return after(u)
		}
		for i, p := range u.Block.Preds {
			if u.Args[i] == v && leaves && (p == alloc.Block || blocks[p] && p != v.Block) {
				return true
			}
		}
		return false
	})
}

// heldAt reports whether a pointer that store wrote may be loaded after alloc. A fresh holder forgets it.
func heldAt(alloc, store, holder *ir.Value, loadsHolder func(*ir.Value) bool, carriers []*ir.Value) bool {
	if holder != nil && store.Args[0].Op == ir.Static { // it fills the instance that the holder's Alloc is about to begin
		if holder == alloc {
			return true
		}
		store = holder
	}
	if holder == alloc || !following(store, holder)(alloc) {
		return false // an old instance that points to itself is in use only if something else points to it
	}
	after := following(alloc, holder)
	return slices.ContainsFunc(carriers, func(v *ir.Value) bool { return loadsHolder(v) && after(v) })
}

// Settle gives each allocation its one place, once Outlived has found none. It also names the object of each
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
