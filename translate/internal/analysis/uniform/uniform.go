// Package uniform finds what may differ between items, and so what is the same for all of them.
//
//	small bool = lt globalid0 n     // varies with a source
//	if small goto then else join
//	then:                           // divergent: only some items come here
//		goto join
//	join:                           // the postdominator, which is not divergent
//		x i64 = phi entry:0 then:1  // varies with the way that an item came
//		y i64 = add n 1             // uniform
package uniform

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A Divergence is the result of the analysis.
type Divergence struct {
	source func(*ir.Value) bool
	values map[*ir.Value]bool
	blocks map[*ir.Block]bool
	after  map[*ir.Block]*ir.Block
}

// Varies reports whether v may differ between items, or is computed by only some of them.
func (d *Divergence) Varies(v *ir.Value) bool { return d.values[v] || v.Op.IsLeaf() && d.source(v) }

// Divergent reports whether items may disagree on whether, or how often, b runs.
func (d *Divergence) Divergent(b *ir.Block) bool { return d.blocks[b] }

// Postdominator returns b's entry in [Postdominators].
func (d *Divergence) Postdominator(b *ir.Block) *ir.Block { return d.after[b] }

// Analyze finds what depends, through data or through branches, on the values that pass the test.
func Analyze(f *ir.Func, source func(*ir.Value) bool) *Divergence {
	f.Order()
	d := &Divergence{source, map[*ir.Value]bool{}, map[*ir.Block]bool{}, Postdominators(f)}
	split := map[*ir.Block]bool{}
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			joins := slices.ContainsFunc(b.Preds, func(p *ir.Block) bool { return d.blocks[p] || split[p] })
			for _, v := range b.Values {
				if !d.values[v] && (d.blocks[b] || v.Op == ir.Phi && joins || source(v) || slices.ContainsFunc(v.Args, d.Varies)) {
					d.values[v], changed = true, true
				}
			}
			if b.Cond != nil && !split[b] && d.Varies(b.Cond) {
				split[b], changed = true, true
				join := d.join(b)
				for inside := range ir.Reach(b, join) {
					d.blocks[inside] = d.blocks[inside] || inside != join
				}
			}
		}
	}
	return d
}

// join returns where the items that part at b are all together again, or nil. They never are if some can enter a loop
// with no way out, which is what remains of one whose check must fail in the end.
func (d *Divergence) join(b *ir.Block) *ir.Block {
	for inside := range ir.Reach(b, d.after[b]) {
		if _, ends := d.after[inside]; !ends {
			return nil
		}
	}
	return d.after[b]
}
