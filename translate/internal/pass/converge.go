package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Converge has every item run the code from meet to the end of part, so that it may hold barriers. An item that would
// have gone past it, or faulted before it, comes to meet with zero for each phi there, and goes its way after part.
//
//	check p != nil                     way, n = 1, 0
//	if len(p.row) > 0 {                if p != nil { way = 2; if len(p.row) > 0 { way, n = 0, len(p.row) } }
//		shared(len(p.row))       =>    shared(n)
//		rest()                         if way == 1 { check p != nil }
//	}                                  if way == 0 { rest() }
//
// Neither block lies in a loop. Meet has one way in, and part one way out.
func Converge(f *ir.Func, meet, part *ir.Block) {
	b, earlier := &ir.Builder{Func: f}, leadingTo(meet)
	b.Rebuild(func(v *ir.Value) bool { return v.Op == ir.Check && earlier[v.Block] }, func(v *ir.Value) {
		passes, fails := b.Branch(v.Args[0])
		fails.Append(v)
		b.Block = passes
	})
	earlier = leadingTo(meet)
	way, r := f.NewPhi(meet, ir.I32, f.Const(ir.I32, 0)), newRepair(f)
	ways := []*ir.Block{f.SplitEdge(part, part.Succs[0])}
	for _, from := range slices.Clone(f.Blocks) {
		if !earlier[from] {
			continue
		}
		for _, v := range from.Values {
			r.define(v, from, v)
		}
		for _, to := range from.Succs {
			if earlier[to] || to == meet {
				continue
			}
			out := f.SplitEdge(from, to)
			ways = append(ways, f.SplitEdge(out, to))
			out.End()
			out.Link(meet)
			for _, phi := range meet.Phis() {
				phi.Args = append(phi.Args, f.Const(phi.Type, 0))
			}
			way.Args[len(way.Args)-1] = f.Const(ir.I32, int64(len(ways)-1))
		}
	}
	part.End()
	b.Block, b.Pos = part, nil
	for n, to := range ways[:len(ways)-1] {
		var taken *ir.Block
		taken, b.Block = b.Branch(b.Binary(ir.Eq, way, f.Const(ir.I32, int64(n))))
		taken.Link(to)
	}
	b.Block.Link(ways[len(ways)-1])
	r.finish()
}

// leadingTo returns the blocks from which there is a path to b.
func leadingTo(b *ir.Block) map[*ir.Block]bool {
	found := map[*ir.Block]bool{}
	for work := slices.Clone(b.Preds); len(work) > 0; work = work[1:] {
		if p := work[0]; !found[p] {
			found[p], work = true, append(work, p.Preds...)
		}
	}
	return found
}
