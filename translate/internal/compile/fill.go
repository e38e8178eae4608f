package compile

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/analysis/survey"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A fill is a slice that needs no upload, since every item writes its own element whole and none reads any.
type fill struct {
	node int
	layout
}

// countFills has the variant's guard count the elements that a launch fills.
func (j *job) countFills() {
	for _, fill := range j.fills {
		j.Fills = append(j.Fills, format.Fill{Node: fill.node, Count: j.guard.Items(j.Func, fill.along, fill.row)})
	}
}

func (c *compilation) findFills(f *ir.Func) (list []fill) {
	type target struct {
		obj *ir.Object
		layout
	}
	var targets []target
	written := map[target]map[int64]int64{} // sizes, by offset in the element
	for _, store := range survey.CertainStores(f) {
		offset, at := store.Args[1], int64(0)
		if offset.Op == ir.Elem && offset.Args[1].Op == ir.Const {
			offset, at = offset.Args[0], offset.Args[1].Int*offset.Int
		}
		o := store.Args[0].Object()
		if o == nil || offset.Op != ir.Elem || !offset.Args[0].Is(0) || offset.Int != o.Elem || at < 0 || at >= o.Elem {
			continue
		}
		own, ok := ownElement(f, offset.Args[1])
		if !ok {
			continue
		}
		t := target{o, own}
		if written[t] == nil {
			written[t], targets = map[int64]int64{}, append(targets, t)
		}
		written[t][at] = store.Args[2].Type.Size()
	}
	for _, t := range targets {
		var bytes int64 // memory keeps Go's types, so stores at different offsets do not overlap
		for _, size := range written[t] {
			bytes += size
		}
		i := slices.Index(c.memory.Objects, t.obj)
		if i >= 0 && bytes == t.obj.Elem && c.memory.Nodes[i].Direct && !c.memory.Nodes[i].Read {
			list = append(list, fill{i, t.layout})
		}
	}
	return list
}

// A layout says how items are spread over a slice: neighbours along one dimension are adjacent, and those along the
// other, if there is a row, are that far apart.
type layout struct {
	along int64
	row   *ir.Value
}

// ownElement returns the layout of an index that is X, or one coordinate plus the other times an input.
func ownElement(f *ir.Func, index *ir.Value) (layout, bool) {
	place := func(dim int64) *ir.Value { return f.Leaf(ir.GlobalID, ir.I64, dim) }
	other := func(v *ir.Value, op ir.Op, operand *ir.Value) *ir.Value {
		if v == nil || v.Op != op || !slices.Contains(v.Args, operand) {
			return nil
		}
		return v.Args[1-slices.Index(v.Args, operand)]
	}
	for along := range int64(2) {
		if row := other(other(index, ir.Add, place(along)), ir.Mul, place(1-along)); row != nil && row.Op == ir.Input {
			return layout{along, row}, true
		}
	}
	return layout{}, index == place(0)
}
