package ordering

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// sequenced returns the atomics that must not pass an earlier atomic on another address, since a load could tell:
//
//	sum.Add(v)        a, then b
//	n := done.Add(1)  b, and x in another item
//	s := sum.Load()   y: if n counts that item, s has its v
//
// That takes a cycle, as in Shasha and Snir, "Efficient and Correct Execution of Parallel Programs that Share Memory".
// One item runs x and then the load y, another runs a and then b, and y conflicts with a, and b with x. Each pair lies
// in one iteration of any loop, or a counter and a flag to stop by would cost a fence in each.
func (s *search) sequenced() (list []*ir.Value) {
	atomics := slices.DeleteFunc(slices.Clone(s.accesses), func(v *ir.Value) bool { return v.Op != ir.Atomic })
	loads := slices.DeleteFunc(slices.Clone(atomics), func(v *ir.Value) bool { return v.Int != ir.AtomicLoad || s.uses[v.ID] == 0 })
	if len(loads) == 0 {
		return nil
	}
	later, found := s.successors(atomics), map[*ir.Value]bool{}
	conflict := func(x, y *ir.Value) bool {
		return (x.Writes() && s.uses[y.ID] > 0 || y.Writes() && s.uses[x.ID] > 0) && s.overlap(x, y)
	}
	for _, y := range loads {
		seconds := map[*ir.Value]bool{} // each b
		for _, a := range atomics {
			if conflict(y, a) {
				for b := range later[a] {
					seconds[b] = true
				}
			}
		}
		for b := range seconds {
			if slices.ContainsFunc(atomics, func(x *ir.Value) bool { return later[x][y] && conflict(b, x) }) {
				found[y], found[b] = true, true
			}
		}
	}
	return slices.DeleteFunc(atomics, func(v *ir.Value) bool { return !found[v] })
}

// successors returns, for each of the atomics, those on another address that can follow it without a back edge.
func (s *search) successors(atomics []*ir.Value) map[*ir.Value]map[*ir.Value]bool {
	flow, later := s.Flow(), map[*ir.Value]map[*ir.Value]bool{}
	for i, x := range atomics {
		after := map[*ir.Block]bool{}
		for _, b := range s.Blocks {
			after[b] = slices.ContainsFunc(b.Preds, func(p *ir.Block) bool { return flow.Before(p, b) && (after[p] || p == x.Block) })
		}
		later[x] = map[*ir.Value]bool{}
		for j, y := range atomics {
			if (after[y.Block] || y.Block == x.Block && j > i) && !slices.Equal(x.Args[:2], y.Args[:2]) {
				later[x][y] = true
			}
		}
	}
	return later
}
