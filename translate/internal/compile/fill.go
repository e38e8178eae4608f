package compile

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
)

// fills returns the slices that need no upload, since every item writes its own element whole and none reads any.
func (c *compilation) fills(v *variant) (list []format.Fill) {
	type target struct {
		obj  *ir.Object
		dims int64
	}
	written := map[target]map[int64]int64{} // sizes, by offset in the element
	for _, store := range pass.CertainStores(c.f) {
		offset, at := store.Args[1], int64(0)
		if offset.Op == ir.Elem && offset.Args[1].Op == ir.Const {
			offset, at = offset.Args[0], offset.Args[1].Int*offset.Int
		}
		o := store.Args[0].Object()
		if o == nil || offset.Op != ir.Elem || !offset.Args[0].Is(0) || offset.Int != o.Elem || at < 0 || at >= o.Elem {
			continue
		}
		t := target{o, c.ownElement(offset.Args[1])}
		if written[t] == nil {
			written[t] = map[int64]int64{}
		}
		written[t][at] = store.Args[2].Type.Size()
	}
	for i, o := range c.memory.Objects {
		for dims := int64(1); dims <= 2; dims++ {
			var bytes int64
			for _, size := range written[target{o, dims}] {
				bytes += size
			}
			if node := c.memory.Nodes[i]; bytes > 0 && bytes == o.Elem && node.Direct && !node.Read {
				list = append(list, format.Fill{Node: i, Count: v.guard.Items(v.Func, dims)})
			}
		}
	}
	return list
}

// ownElement returns 1 if index is X, 2 if it is Y × the grid's width + X, and otherwise 0.
func (c *compilation) ownElement(index *ir.Value) int64 {
	x, y := c.f.Leaf(ir.GlobalID, ir.I64, 0), c.f.Leaf(ir.GlobalID, ir.I64, 1)
	if index == x {
		return 1
	}
	if index.Op != ir.Add || !slices.Contains(index.Args, x) {
		return 0
	}
	row := index.Args[1-slices.Index(index.Args, x)]
	if row.Op == ir.Mul && slices.Contains(row.Args, y) && slices.Contains(row.Args, c.f.Input(ir.I64, format.Input{Kind: format.GridSize})) {
		return 2
	}
	return 0
}
