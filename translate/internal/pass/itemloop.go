package pass

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

func gridSize(b *ir.Builder, dim int) *ir.Value {
	return b.Convert(ir.I32, b.Input(ir.I64, format.Input{Kind: format.GridSize, Dim: dim}))
}

// loopOverItems emits a copy of single, in a loop over those of the thread's items that are in range. The first
// always is.
func loopOverItems(b *ir.Builder, single *ir.Func, per [3]int) {
	var places, ends [3]*ir.Value
	for dim, n := range per {
		if n > 1 {
			places[dim] = b.Leaf(ir.GlobalID, ir.I32, int64(dim))
			ends[dim] = b.Binary(ir.Min, b.Emit(plus(b.Func, places[dim], n)), gridSize(b, dim))
			ends[dim].Name = "end"
		}
	}
	for dim, first := range slices.Backward(places[:]) {
		if first != nil {
			head := b.NewBlock()
			b.Block.Link(head)
			places[dim], b.Block = b.NewPhi(head, ir.I32, first), head
			places[dim].Name = "xyz"[dim : dim+1]
		}
	}
	copies := b.CloneBlocks(single.Blocks).Blocks
	b.Block.Link(copies[single.Blocks[0]])
	b.Block = b.NewBlock()
	for _, original := range single.Blocks {
		if original.Succs == nil {
			copies[original].Link(b.Block)
		}
		for _, v := range copies[original].Values {
			for i, a := range v.Args {
				if a.Op == ir.GlobalID && places[a.Int] != nil {
					v.Args[i] = places[a.Int]
				}
			}
		}
	}
	for dim, place := range places {
		if place != nil {
			next := b.Emit(plus(b.Func, place, 1))
			again, done := b.Branch(b.Binary(ir.Lt, next, ends[dim]))
			again.Link(place.Block)
			place.Args, b.Block = append(place.Args, next), done
		}
	}
}
