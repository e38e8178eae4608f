package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A divergence is what may differ between items.
type divergence struct {
	source func(*ir.Value) bool
	values map[*ir.Value]bool
	blocks map[*ir.Block]bool // items may disagree on whether, or how often, it runs
	after  map[*ir.Block]*ir.Block
}

func (d *divergence) varies(v *ir.Value) bool { return d.values[v] || v.Op.IsLeaf() && d.source(v) }

// diverge finds what depends, through data or through branches, on the values that pass the test.
func diverge(f *ir.Func, source func(*ir.Value) bool) *divergence {
	f.Order()
	d := &divergence{source, map[*ir.Value]bool{}, map[*ir.Block]bool{}, postdominators(f)}
	split := map[*ir.Block]bool{}
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			joins := slices.ContainsFunc(b.Preds, func(p *ir.Block) bool { return d.blocks[p] || split[p] })
			for _, v := range b.Values {
				if !d.values[v] && (d.blocks[b] || v.Op == ir.Phi && joins || source(v) || slices.ContainsFunc(v.Args, d.varies)) {
					d.values[v], changed = true, true
				}
			}
			if b.Cond != nil && !split[b] && d.varies(b.Cond) {
				split[b], changed = true, true
				for inside := range ir.Reach(b, d.after[b]) {
					d.blocks[inside] = d.blocks[inside] || inside != d.after[b]
				}
			}
		}
	}
	return d
}

// postdominators returns, for each block, the nearest that every path from it passes. Nil is the function's end.
func postdominators(f *ir.Func) map[*ir.Block]*ir.Block {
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
