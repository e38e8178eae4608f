package loops

import "github.com/gokernel/gokernel/translate/internal/ir"

// TripCount returns how often a loop goes back to its head at most. It runs the part of the loop that depends on
// constants alone, and reports false if that has not left the loop after limit trips.
func TripCount(flow *ir.Flow, l *ir.Loop, limit int) (int, bool) {
	from, latch := Edges(flow, l)
	if from == nil {
		return 0, false
	}
	var known constants
	for trips := range limit + 1 {
		next := constants{}
		for _, phi := range l.Head.Phis() {
			if n, ok := known.of(phi.Args[l.Head.PredIndex(from)]); ok {
				next[phi] = n
			}
		}
		if known, from = next, latch; len(known) == 0 {
			break
		}
		for _, b := range l.Blocks {
			if !flow.Dominates(b, latch) {
				continue
			}
			for _, v := range b.Values {
				known.evaluate(v)
			}
			if b.Cond != nil {
				if truth, ok := known.of(b.Cond); ok && !flow.Contains(l, b.Succs[1-truth]) {
					return trips, true
				}
			}
		}
	}
	return 0, false
}

// constants holds the integers and bools that are known in one iteration.
type constants map[*ir.Value]int64

func (c constants) of(v *ir.Value) (int64, bool) {
	if v.Op == ir.Const {
		return v.Int, v.Type.IsInt() || v.Type == ir.Bool
	}
	n, ok := c[v]
	return n, ok
}

func (c constants) evaluate(v *ir.Value) {
	if v.Op < ir.Add || v.Op > ir.Convert || v.Op == ir.Select || v.Type.IsFloat() {
		return
	}
	x, ok := c.of(v.Args[0])
	y, both := c.of(v.Args[len(v.Args)-1])
	if ok = ok && both; ok && v.Op != ir.Convert {
		x, ok = ir.Evaluate(v.Op, v.Args[0].Type, x, y)
	}
	if ok {
		c[v] = v.Type.Wrap(x)
	}
}
