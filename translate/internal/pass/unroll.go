package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Drivers unroll loops themselves. It is worth doing first where it turns an array into values, or lines up accesses.
const (
	maxTurns     = 64
	maxUnrolled  = 6000 // values from a loop that indexes private or constant memory
	maxPlainSize = 400  // from any other
	maxGrown     = 30_000
)

// Unroll writes out the innermost loops that make a small, constant number of turns.
func Unroll(f *ir.Func) (changed bool) {
	flow, r, size := f.Flow(), newRepair(f), f.Size()
	if flow.Irreducible {
		return false
	}
	for _, l := range flow.Loops {
		if l.Inner || loopHas(l, isBarrier) {
			continue
		}
		body, limit := 0, maxPlainSize
		for _, b := range l.Blocks {
			body += len(b.Values)
			for _, v := range b.Values {
				if o := accessed(v); o != nil && (o.Space == ir.Private || o.Space == ir.Constant) && v.Args[1].Op != ir.Const {
					limit = maxUnrolled
				}
			}
		}
		if n := turns(flow, l); n >= 0 && (n <= 1 || n*body <= limit) && size+n*body <= maxGrown {
			size += n * body
			for range n + 1 {
				peel(f, r, l)
			}
			changed = true
		}
	}
	if changed {
		r.finish()
	}
	return changed
}

func accessed(v *ir.Value) *ir.Object {
	if v.Op.Accesses() {
		return v.Args[0].Object()
	}
	return nil
}

// turns returns how often the loop goes back to its head at most, or -1. It runs the loop's constant part.
func turns(flow *ir.Flow, l *ir.Loop) int {
	head := l.Head
	latch := slices.IndexFunc(head.Preds, func(p *ir.Block) bool { return flow.Contains(l, p) })
	if len(head.Preds) != 2 {
		return -1
	}
	known := map[*ir.Value]int64{}
	value := func(v *ir.Value) (int64, bool) {
		n, ok := known[v]
		if v.Op == ir.Const {
			return v.Int, v.Type.IsInt() || v.Type == ir.Bool
		}
		return n, ok
	}
	for turn, edge := 0, 1-latch; turn <= maxTurns; turn, edge = turn+1, latch {
		next := map[*ir.Value]int64{}
		for _, phi := range head.Phis() {
			if n, ok := value(phi.Args[edge]); ok {
				next[phi] = n
			}
		}
		if known = next; len(known) == 0 {
			break
		}
		for _, b := range l.Blocks {
			if !flow.Dominates(b, head.Preds[latch]) {
				continue
			}
			for _, v := range b.Values {
				if n, ok := evaluate(v, value); ok {
					known[v] = n
				}
			}
			if b.Cond != nil {
				if truth, ok := value(b.Cond); ok && !flow.Contains(l, b.Succs[1-truth]) {
					return turn
				}
			}
		}
	}
	return -1
}

func evaluate(v *ir.Value, value func(*ir.Value) (int64, bool)) (int64, bool) {
	if v.Op < ir.Add || v.Op > ir.Convert || v.Op == ir.Select || v.Type.IsFloat() {
		return 0, false
	}
	x, ok := value(v.Args[0])
	y, both := value(v.Args[len(v.Args)-1])
	if ok = ok && both; ok && v.Op != ir.Convert {
		x, ok = ir.Evaluate(v.Op, v.Args[0].Type, x, y)
	}
	return v.Type.Wrap(x), ok
}

// copyLoop clones a loop, joins the clone's exits to the original's, and tells r of its values.
func copyLoop(f *ir.Func, r repair, l *ir.Loop) ir.Copy {
	c := f.CloneBlocks(l.Blocks)
	for _, b := range l.Blocks {
		for _, s := range b.Succs {
			if c.Blocks[s] == nil {
				s.Preds = append(s.Preds, c.Blocks[b])
				for _, phi := range s.Phis() {
					phi.Args = append(phi.Args, c.Of(phi.Args[s.PredIndex(b)]))
				}
			}
		}
		for _, v := range b.Values {
			r.define(v, c.Blocks[b], c.Of(v))
		}
	}
	return c
}

// peel puts a copy of one turn before a loop that has one way in and one way back.
func peel(f *ir.Func, r repair, l *ir.Loop) ir.Copy {
	c, head := copyLoop(f, r, l), l.Head
	in := slices.IndexFunc(head.Preds, func(p *ir.Block) bool { return c.Blocks[p] == nil })
	first, before, latch := c.Blocks[head], head.Preds[in], c.Blocks[head.Preds[1-in]]
	before.Succs[slices.Index(before.Succs, head)] = first
	for i, phi := range head.Phis() {
		phi.Args[in] = first.Values[i].Args[1-in]
	}
	first.DropPred(latch)
	latch.Succs[slices.Index(latch.Succs, first)] = head
	head.Preds[in] = latch
	return c
}
