// Package ordering finds the atomic operations that order other accesses, as a lock does and a counter does not.
//
// In Go, an item that observes another's atomic operation sees all that the other did before it. A kernel can rely on
// that only if an atomic's result steers an access, by deciding whether it happens or where, and if that access
// conflicts with one that comes before some item's atomic write. So a counter orders nothing if its result is unused,
// only stored, or the index of a place that it claims.
//
// Go's atomics also have one order for all items, which an atomic load can observe without steering anything.
package ordering

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

type search struct {
	*ir.Func
	sets     *alias.Sets
	disjoint bool
	uses     []int
	accesses []*ir.Value // of memory that items share
}

// Find returns the acquires, which no later access may pass, and the releases, which may pass no earlier one.
// Disjoint says that no written argument overlaps another.
func Find(f *ir.Func, disjoint bool) (acquires, releases []*ir.Value) {
	if !f.Has(ir.Atomic) {
		return nil, nil
	}
	s := &search{Func: f, sets: alias.Analyze(f), disjoint: disjoint, uses: f.Uses()}
	for v := range f.Values() {
		if v.Op.Accesses() && slices.ContainsFunc(s.objects(v), func(o *ir.Object) bool {
			return isShared(o) && (v.Op != ir.LoadHeader || o.IsResult || o.Host != nil && o.Host.Changes(v.Header()))
		}) {
			s.accesses = append(s.accesses, v)
		}
	}
	acquires, releases = s.handovers()
	for _, v := range s.sequenced() {
		if !slices.Contains(releases, v) {
			releases = append(releases, v)
		}
	}
	return acquires, releases
}

// handovers returns the atomics whose results steer an access, and the atomic writes that those may observe. It returns
// none if no conflict depends on them.
func (s *search) handovers() (acquires, releases []*ir.Value) {
	steered := map[*ir.Value][]*ir.Value{}
	for _, v := range s.accesses {
		if v.Op == ir.Atomic && s.uses[v.ID] > 0 {
			if steered[v] = s.steered(v); steered[v] != nil {
				acquires = append(acquires, v)
			}
		}
	}
	for _, v := range s.accesses {
		if v.Op == ir.Atomic && v.Writes() && slices.ContainsFunc(acquires, func(a *ir.Value) bool { return s.overlap(a, v) }) {
			releases = append(releases, v)
		}
	}
	earlier := s.before(releases)
	if !slices.ContainsFunc(acquires, func(a *ir.Value) bool { return s.orders(a, earlier, steered[a]) }) {
		return nil, nil
	}
	return acquires, releases
}

// Possible reports whether f's atomics order anything when its arguments overlap.
func Possible(f *ir.Func) bool {
	acquires, releases := Find(f, false)
	return acquires != nil || releases != nil
}

func (s *search) objects(access *ir.Value) alias.Set { return s.sets.Of(access.Args[0]) }

func isShared(o *ir.Object) bool {
	return o.Space == ir.Local || o.IsResult || o.Space == ir.Global && !o.Host.Fixed()
}

// overlap reports whether two accesses may touch the same shared object.
func (s *search) overlap(x, y *ir.Value) bool {
	return slices.ContainsFunc(s.objects(x), func(a *ir.Object) bool {
		return isShared(a) && slices.ContainsFunc(s.objects(y), func(b *ir.Object) bool {
			if a == b {
				return mayMeet(x, y)
			}
			return !s.disjoint && a.Space == ir.Global && b.Space == ir.Global && isShared(b)
		})
	})
}

// mayMeet reports whether two accesses to one object may touch the same field.
func mayMeet(x, y *ir.Value) bool {
	scalar := func(v *ir.Value) bool { return v.Op == ir.Load || v.Op == ir.Store || v.Op == ir.Atomic }
	return !scalar(x) || !scalar(y) || offsets(x.Args[1]).Meets(offsets(y.Args[1]))
}

func offsets(v *ir.Value) ir.Offsets {
	switch {
	case v.Op == ir.Const:
		return ir.Offsets{At: v.Int}
	case v.Op != ir.Elem:
		return ir.Offsets{Step: 1}
	case v.Args[1].Op != ir.Const:
		return offsets(v.Args[0]).Plus(v.Int)
	}
	base := offsets(v.Args[0])
	return ir.Offsets{At: base.At + v.Args[1].Int*v.Int, Step: base.Step}
}

// before returns the accesses after which one of the releases can run.
func (s *search) before(releases []*ir.Value) (list []*ir.Value) {
	leads := map[*ir.Block]bool{} // a release can follow its end
	var mark func(*ir.Block)
	mark = func(b *ir.Block) {
		for _, p := range b.Preds {
			if !leads[p] {
				leads[p] = true
				mark(p)
			}
		}
	}
	for _, r := range releases {
		mark(r.Block)
	}
	for _, v := range s.accesses {
		rest := v.Block.Values[slices.Index(v.Block.Values, v)+1:]
		if leads[v.Block] || slices.ContainsFunc(releases, func(r *ir.Value) bool { return slices.Contains(rest, r) }) {
			list = append(list, v)
		}
	}
	return list
}

// orders reports whether an access that an atomic steers conflicts with an earlier one.
func (s *search) orders(atomic *ir.Value, earlier, steered []*ir.Value) bool {
	// Another amount may count something else in the same word, such as the items that are done.
	claimed := s.claims(func(v *ir.Value) bool { return counts(atomic) && slices.Equal(v.Args, atomic.Args) })
	// Several counters may fill one slice, as from its two ends.
	filled := s.claims(func(*ir.Value) bool { return counts(atomic) })
	apart := func(x, y *ir.Value) bool {
		return claimed[x.Args[1]] && claimed[y.Args[1]] || x.Op == ir.Store && y.Op == ir.Store && filled[x.Args[1]] && filled[y.Args[1]]
	}
	// Atomics on one address are in order without help.
	own := func(v *ir.Value) bool { return v.Op == ir.Atomic && slices.Equal(v.Args[:2], atomic.Args[:2]) }
	return slices.ContainsFunc(steered, func(y *ir.Value) bool {
		return !own(y) && slices.ContainsFunc(earlier, func(x *ir.Value) bool {
			return !own(x) && (x.Writes() || y.Writes()) && s.overlap(x, y) && !s.commute(x, y) && (x.Args[0] != y.Args[0] || !apart(x, y))
		})
	})
}

// commute reports whether two accesses are updates whose order nothing can tell, or one counter's.
func (s *search) commute(x, y *ir.Value) bool {
	return x == y && counts(x) ||
		x.Op == ir.Atomic && y.Op == ir.Atomic && x.Int == y.Int && x.Int >= ir.AtomicAdd && s.uses[x.ID]+s.uses[y.ID] == 0
}
