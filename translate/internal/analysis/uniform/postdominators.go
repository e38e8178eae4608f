package uniform

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Postdominators returns, for each block, the nearest that every path from it passes. Nil is the function's end.
// Paths that never end do not count. It is the algorithm of Cooper, Harvey and Kennedy on the reversed graph.
func Postdominators(f *ir.Func) map[*ir.Block]*ir.Block {
	rank := map[*ir.Block]int{}
	var order []*ir.Block
	var visit func(*ir.Block)
	visit = func(b *ir.Block) {
		if _, seen := rank[b]; !seen {
			rank[b] = 0
			for _, p := range b.Preds {
				visit(p)
			}
			order = append(order, b)
			rank[b] = len(order)
		}
	}
	for _, b := range f.Blocks {
		if len(b.Succs) == 0 {
			visit(b)
		}
	}
	rank[nil] = len(order) + 1
	after := map[*ir.Block]*ir.Block{}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(order) {
			var near *ir.Block
			first := true
			for _, s := range b.Succs {
				if _, done := after[s]; !done {
					continue
				}
				if first {
					near, first = s, false
				}
				for near != s {
					if rank[near] < rank[s] {
						near = after[near]
					} else {
						s = after[s]
					}
				}
			}
			if old, done := after[b]; !done || old != near {
				after[b], changed = near, true
			}
		}
	}
	return after
}
