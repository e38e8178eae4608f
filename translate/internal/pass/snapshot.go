package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// ForwardSnapshots reads the original in place of each copy that cannot be told from it: the copy is not written,
// and the original is not written before the copy's last read. It reports whether it removed any.
//
//	s ref = snapshot &a at 1 [copy]
//	first i64 = start s                 =>     x i64 = load &a at
//	x i64 = load s first
func ForwardSnapshots(f *ir.Func) (changed bool) {
	if !f.Has(ir.Snapshot) {
		return false
	}
	sets := alias.Analyze(f)
	lives := newLifetimes(f, sets)
	lasting := lives.outlived()
	users, writers := map[*ir.Object][]*ir.Value{}, map[*ir.Object][]*ir.Value{}
	distinct := map[*ir.Object]bool{}        // it is written, or its address is compared
	filters := map[*ir.Object][]*ir.Filter{} // that let it pass
	var snapshots, starts, barriers []*ir.Value
	for v := range f.Values() {
		switch v.Op {
		case ir.Snapshot:
			snapshots = append(snapshots, v)
			fallthrough
		case ir.Alloc:
			writers[v.Obj] = append(writers[v.Obj], v)
		case ir.Start:
			starts = append(starts, v)
		case ir.Barrier, ir.Atomic:
			barriers = append(barriers, v)
		case ir.Only:
			for _, o := range sets.Of(v) {
				filters[o] = append(filters[o], v.Aux.(*ir.Filter))
			}
		default:
		}
		for i, a := range v.Args {
			for _, o := range sets.Of(a) {
				users[o] = append(users[o], v)
				if v.Writes() && i == 0 {
					writers[memoryOf(o)] = append(writers[memoryOf(o)], v)
					distinct[o] = true
				}
			}
		}
		for _, a := range v.Args {
			// Which of two is first only tells a copy which way to run.
			if a.Op == ir.Address && (v.Op != ir.Lt || v.Args[0].Op != v.Args[1].Op || a.Aux == ir.AsNumber) {
				sets.Reach(distinct, sets.Of(a.Args[0]))
			}
		}
	}
	// At a barrier or a lock, an item sees the writes of the others, whatever path they took.
	for o := range writers {
		if o == allGlobal || o.Space == ir.Local {
			writers[o] = append(writers[o], barriers...)
		}
	}
	// One of a chain of copies goes in each round, since that changes who reads the others.
	touched := map[*ir.Object]bool{}
	for _, s := range snapshots {
		sources, end := sets.Of(s.Args[0]), s
		if slices.Contains(lasting, s.Obj) {
			end = nil
		}
		code := lives.calls.In(s)
		changes := func(o *ir.Object) bool {
			if slices.ContainsFunc(filters[s.Obj], func(f *ir.Filter) bool { return !f.Accepts(o) }) {
				return true
			}
			if all := writers[memoryOf(o)]; !touched[o] && len(all) > 0 && (o.Host == nil || !o.Host.Fixed()) {
				return code.Routine != ir.Main && !lives.framed[s.Obj] ||
					lives.writtenBetween(s, end, seenFrom(lives.calls, code, all), seenFrom(lives.calls, code, users[s.Obj]))
			}
			return touched[o]
		}
		if distinct[s.Obj] || touched[s.Obj] || slices.ContainsFunc(sources, changes) || mayBeNil(s, users[s.Obj]) {
			continue
		}
		touched[s.Obj], changed = true, true
		for _, o := range sources {
			touched[o] = o.Space == ir.Private // only that can be a copy itself
		}
		for _, start := range starts {
			if start.Args[0] == s {
				start.Replace(s.Args[1])
			}
		}
		s.Replace(s.Args[0])
	}
	f.Resolve()
	return changed
}

// allGlobal stands for every argument, since any two may overlap.
var allGlobal = new(ir.Object)

func memoryOf(o *ir.Object) *ir.Object {
	if o.Space == ir.Global {
		return allGlobal
	}
	return o
}

// mayBeNil reports whether a test for nil could tell a copy of no bytes from its original.
func mayBeNil(s *ir.Value, users []*ir.Value) bool {
	return (s.Args[2].Op != ir.Const || s.Args[2].Is(0)) && slices.ContainsFunc(users, func(v *ir.Value) bool { return v.Op.IsCompare() })
}

// writtenBetween reports whether a writer can run after the snapshot and before a use of it. The copy's life is
// over at end, if that is not nil.
func (t *lifetimes) writtenBetween(s, end *ir.Value, writers, users []*ir.Value) bool {
	after := t.following(s, s)
	later := slices.DeleteFunc(slices.Clone(writers), func(w *ir.Value) bool { return !after(w) })
	return slices.ContainsFunc(users, t.following(end, later...)) ||
		slices.ContainsFunc(later, func(w *ir.Value) bool { return w.Op == ir.Call && slices.Contains(users, w) })
}
