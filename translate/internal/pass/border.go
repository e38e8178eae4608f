package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A stencil treats the items at a border apart, and such a branch would keep a thread's items from being interleaved.
// But it depends only on an item's place. So a thread tests once that all its items are inside, and then runs a body
// without the branch. The few other threads run their items one by one, in the kernel as it was.
//
//	edge bool = eq globalid0 0                     inside bool = none of the thread's items is at 0
//	if edge goto copy else average           =>    if inside goto average else plain

// A border is a condition, in no block, that holds for the items inside it.
type border struct {
	inside *ir.Value
	along  [2]bool // it may differ between a thread's items in these dimensions
}

// findBorders returns the branches at borders that cross one of those dimensions, with the successor that is inside.
func findBorders(f *ir.Func, along [2]bool) (borders []border, taken map[*ir.Block]int) {
	flow, taken := f.Flow(), map[*ir.Block]int{}
	reached := map[*ir.Block]bool{f.Blocks[0]: true}
	for _, b := range f.Blocks {
		if !reached[b] {
			continue
		}
		onward := b.Succs
		if side := busierSide(f, flow, b); side >= 0 {
			c := placeCopier{f: f, copies: map[*ir.Value]*ir.Value{}}
			cond := c.of(b.Cond)
			if crosses := [2]bool{c.along[0] && along[0], c.along[1] && along[1]}; cond != nil && crosses != [2]bool{} {
				if side == 1 {
					cond = f.NewValue(ir.Value{Op: ir.Not, Type: ir.Bool, Args: []*ir.Value{cond}})
				}
				borders, taken[b], onward = append(borders, border{cond, crosses}), side, b.Succs[side:side+1]
			}
		}
		for _, s := range onward {
			reached[s] = true
		}
	}
	return borders, taken
}

// busierSide returns the successor of a branch that alone leads to more accesses, if most items may go there, or -1.
func busierSide(f *ir.Func, flow *ir.Flow, b *ir.Block) int {
	if b.Cond == nil || flow.Loop(b) != nil {
		return -1
	}
	var accesses [2]int
	for v := range f.Values() {
		for i, s := range b.Succs {
			if v.Op.Accesses() && len(s.Preds) == 1 && flow.Dominates(s, v.Block) {
				accesses[i]++
			}
		}
	}
	switch {
	case accesses[0] > accesses[1] && b.Cond.Op != ir.Eq:
		return 0
	case accesses[1] > accesses[0] && b.Cond.Op != ir.Ne:
		return 1
	}
	return -1
}

// A placeCopier copies a value that any thread can compute for an item, before that item starts.
type placeCopier struct {
	f      *ir.Func
	copies map[*ir.Value]*ir.Value
	along  [2]bool // the coordinates that it has met
}

// of returns nil if v is not such a value, or if it repeats every few items, as the colour of a chessboard does.
func (c *placeCopier) of(v *ir.Value) *ir.Value {
	if v.Op == ir.GlobalID && v.Int < 2 {
		c.along[v.Int] = true
	}
	w, ok := c.copies[v]
	switch {
	case v.Op.IsLeaf():
		return v
	case ok || !v.CanSpeculate() || len(c.copies) > tuning.BorderSize:
		return w
	case (v.Op == ir.Rem || v.Op == ir.And) && v.Args[1].Op == ir.Const && v.Args[1].Int < tuning.BorderPeriod-1:
		return nil
	}
	w, c.copies[v] = c.f.Duplicate(v), nil
	// What made it so may have been a branch or a check, but for a shift by a count that the guard computes.
	w.NoWrap = w.NoWrap && v.Op == ir.Shr && v.Args[1].Op == ir.Computed
	for i, a := range v.Args {
		if w.Args[i] = c.of(a); w.Args[i] == nil {
			return nil
		}
	}
	c.copies[v] = w
	return w
}

// allInside emits whether all of a thread's items are inside the borders.
func allInside(b *ir.Builder, borders []border, per [3]int) *ir.Value {
	all := b.Bool(true)
	for _, edge := range borders {
		for _, it := range itemsOf([2]int(per[:2])) {
			if it[0] > 0 && !edge.along[0] || it[1] > 0 && !edge.along[1] {
				continue
			}
			copies := map[*ir.Value]*ir.Value{}
			var emit func(v *ir.Value) *ir.Value
			emit = func(v *ir.Value) *ir.Value {
				switch {
				case v.Op == ir.GlobalID && v.Int < 2:
					return b.Emit(plus(b.Func, v, it[v.Int]))
				case v.Op.IsLeaf():
					return v
				case copies[v] == nil:
					w := *v
					w.Args = slices.Clone(v.Args)
					for i, a := range w.Args {
						w.Args[i] = emit(a)
					}
					copies[v] = b.Emit(w)
				}
				return copies[v]
			}
			all = b.Binary(ir.And, all, emit(edge.inside))
		}
	}
	return all
}
