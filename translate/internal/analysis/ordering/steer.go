package ordering

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// steered returns the accesses that depend on an atomic's result for their address, or for running at all. The result
// may travel through memory, as when one item tells its group.
func (s *search) steered(atomic *ir.Value) (list []*ir.Value) {
	holders := map[*ir.Object]bool{}
	var d *uniform.Divergence
	for known := -1; known < len(holders); {
		known = len(holders)
		d = uniform.Analyze(s.Func, func(v *ir.Value) bool { return v == atomic || s.reads(v, holders) })
		s.noteWrites(holders, func(v *ir.Value) bool { return v != atomic && d.Varies(v) })
	}
	// What follows a wait is steered by it, though every item gets there. So is what follows a test that may panic,
	// unless the result is a counter's, where those are the checks of an index.
	flow, waited := s.Flow(), map[*ir.Block]bool{}
	for _, b := range s.Blocks {
		l := flow.Loop(b)
		waits := l != nil && b.Cond != nil && d.Varies(b.Cond) &&
			flow.Leaves(l, b)
		tests := !counts(atomic) && slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.Check && d.Varies(v.Args[0]) })
		if waited[b] = waited[b] || tests; waits || tests {
			for after := range ir.Reach(b, nil) {
				waited[after] = true
			}
		}
	}
	for _, v := range s.accesses {
		if d.Divergent(v.Block) || waited[v.Block] || d.Varies(v.Args[0]) || d.Varies(v.Args[1]) {
			list = append(list, v)
		}
	}
	return list
}

// counts reports whether v adds to an integer atomically. To add 0 is to load.
func counts(v *ir.Value) bool {
	return v.Op == ir.Atomic && v.Int == ir.AtomicAdd && v.Type.IsInt() && !v.Args[2].Is(0)
}

// claims returns the numbers that are computed from the results of the counters that pass the test. Each
// addition gives another result, so these are taken to index places that no other item has.
func (s *search) claims(counter func(*ir.Value) bool) map[*ir.Value]bool {
	claimed, holders := map[*ir.Value]bool{}, map[*ir.Object]bool{}
	for known := -1; known < len(claimed)+len(holders); {
		known = len(claimed) + len(holders)
		for v := range s.Values() {
			computed := (v.Op.IsPure() || v.Op == ir.Phi) && v.Type.IsInt() && slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return claimed[a] })
			if computed || counts(v) && counter(v) || v.Op.IsLoad() && s.reads(v, holders) {
				claimed[v] = true
			}
		}
		// Only what an item or its group keeps for itself: an argument holds other numbers too.
		s.noteWrites(holders, func(v *ir.Value) bool {
			return v.Op == ir.Store && claimed[v.Args[2]] && !slices.ContainsFunc(s.objects(v), func(o *ir.Object) bool { return o.Space == ir.Global })
		})
	}
	return claimed
}

// reads reports whether v is a value from one of the objects.
func (s *search) reads(v *ir.Value, objects map[*ir.Object]bool) bool {
	return v.Op.Accesses() && v.Type != ir.Void && slices.ContainsFunc(s.objects(v), func(o *ir.Object) bool { return objects[o] })
}

// noteWrites adds the objects that are written by the values that pass the test.
func (s *search) noteWrites(objects map[*ir.Object]bool, test func(*ir.Value) bool) {
	for v := range s.Values() {
		if v.Writes() && test(v) {
			for _, o := range s.objects(v) {
				objects[o] = true
			}
		}
	}
}
