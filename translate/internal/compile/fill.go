package compile

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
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
	forms := affine.Analysis{}
	written := map[target]map[int64]int64{} // sizes, by offset in the element
	for _, store := range survey.CertainStores(f) {
		o := store.Accessed()
		if o == nil {
			continue
		}
		own, at, ok := layoutOf(forms.Of(store.Args[1]), o.Elem)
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
		var bytes int64 // where memory keeps its types, stores at different offsets do not overlap
		for _, size := range written[t] {
			bytes += size
		}
		i := slices.Index(c.memory.Objects, t.obj)
		if i >= 0 && !t.obj.Untyped && bytes == t.obj.Elem && c.memory.Nodes[i].Direct && !c.memory.Nodes[i].Read {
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

// layoutOf reads an offset as a byte of the item's own element, whose index is X, or one coordinate plus the other
// times an input.
func layoutOf(offset affine.Polynomial, elem int64) (own layout, at int64, ok bool) {
	var places []int64
	var across *ir.Value
	for _, t := range offset {
		place := slices.IndexFunc(t.Factors, func(v *ir.Value) bool { return v.Op == ir.GlobalID })
		switch {
		case len(t.Factors) == 0:
			at = t.Times
		case t.Times != elem || place < 0:
			return own, 0, false
		case len(t.Factors) == 1:
			places = append(places, t.Factors[0].Int)
		case len(t.Factors) == 2 && t.Factors[1-place].Op == ir.Input && across == nil:
			across, own.row = t.Factors[place], t.Factors[1-place]
		default:
			return own, 0, false
		}
	}
	if len(places) != 1 || at < 0 || at >= elem {
		return own, 0, false
	}
	own.along = places[0]
	return own, at, across == nil && own.along == 0 || across != nil && own.along+across.Int == 1
}
