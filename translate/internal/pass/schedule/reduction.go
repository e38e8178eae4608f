package schedule

import (
	"math"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A reduction is carried values that threads may compute apart, each over some iterations, and then merge.
type reduction struct {
	phis []int // among the loop's carried values

	// It is one value and an operation that may be reordered, or else the first extreme and what goes with it:
	//
	//	if v > best { best, where = v, i }
	op   ir.Op
	wins *ir.Value // compares the first phi with a candidate
}

// identity returns the value that an operation leaves the other operand alone with.
func (b *builder) identity(op ir.Op, t ir.Type) *ir.Value {
	least, most := int64(0), int64(-1)
	if t.IsSigned() {
		least = -1 << (t.Bits() - 1)
		most = ^least
	}
	switch {
	case t.IsFloat() && op == ir.Add:
		return b.Float(t, math.Copysign(0, -1))
	case t.IsFloat() && op == ir.Min:
		return b.Float(t, math.Inf(1))
	case t.IsFloat() && op == ir.Max:
		return b.Float(t, math.Inf(-1))
	case t.IsFloat():
		return b.Float(t, 1)
	case op == ir.Mul:
		return b.Const(t, 1)
	case op == ir.And:
		return b.Const(t, -1)
	case op == ir.Min:
		return b.Const(t, most)
	case op == ir.Max:
		return b.Const(t, least)
	}
	return b.Const(t, 0)
}

// dependents returns the loop's values that depend on what it carries.
func (l *loop) dependents() map[*ir.Value]bool {
	found := map[*ir.Value]bool{}
	for _, v := range l.values() {
		if slices.Contains(l.carried, v) || v.Block != l.Head || v.Op != ir.Phi {
			found[v] = slices.Contains(l.carried, v) || slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return found[a] })
		}
	}
	return found
}

// reductions returns the loop's carried values as reductions, or reports false. Nothing else may depend on them.
func (s *scheduler) reductions(l *loop, dependent map[*ir.Value]bool) (list []reduction, ok bool) {
	explained := map[*ir.Value]bool{}
	for i, phi := range l.carried {
		if r, ok := l.extreme(i, dependent, explained); ok {
			list = append(list, r)
		} else if op, ok := accumulates(l, phi, dependent, explained); ok {
			if phi.Type.IsFloat() && (op == ir.Add || op == ir.Mul) && !s.FastMath {
				s.Note(l.next(phi).Pos, "this float "+map[ir.Op]string{ir.Add: "sum", ir.Mul: "product"}[op]+" must keep its order; fastmath would lift that")
				return nil, false
			}
			list = append(list, reduction{phis: []int{i}, op: op})
		}
	}
	return list, !slices.ContainsFunc(l.values(), func(v *ir.Value) bool { return dependent[v] && !explained[v] })
}

// accumulates returns the one operation by which terms are combined with a phi, perhaps under conditions.
func accumulates(l *loop, phi *ir.Value, dependent, explained map[*ir.Value]bool) (op ir.Op, ok bool) {
	chain := map[*ir.Value]bool{phi: true}
	for _, v := range l.values() {
		if v.Op == ir.Phi && v.Block == l.Head || !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return chain[a] }) {
			continue
		}
		chain[v] = true
		switch v.Op {
		case ir.Phi, ir.Select:
			arms := v.Args
			if v.Op == ir.Select {
				arms = arms[1:]
			}
			if v.Op == ir.Select && dependent[v.Args[0]] || slices.ContainsFunc(arms, func(a *ir.Value) bool { return !chain[a] }) {
				return 0, false
			}
		case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Min, ir.Max:
			own := v.Op
			if own == ir.Sub && chain[v.Args[0]] {
				own = ir.Add
			}
			if own == ir.Sub || dependent[v.Args[0]] && dependent[v.Args[1]] || op != 0 && op != own {
				return 0, false
			}
			op = own
		default:
			return 0, false
		}
	}
	// Another phi may not take its next value from this chain.
	if op == 0 || slices.ContainsFunc(l.carried, func(p *ir.Value) bool { return chain[l.next(p)] != (p == phi) }) {
		return 0, false
	}
	for v := range chain {
		explained[v] = true
	}
	return op, true
}

// extreme returns the reduction in which carried value number i is the best so far, if it is.
func (l *loop) extreme(i int, dependent, explained map[*ir.Value]bool) (r reduction, ok bool) {
	best, all := l.carried[i], l.values()
	at := slices.IndexFunc(all, func(v *ir.Value) bool { return (v.Op == ir.Lt || v.Op == ir.Le) && slices.Contains(v.Args, best) })
	if at < 0 {
		return r, false
	}
	r.wins, r.phis = all[at], []int{i}
	side := slices.Index(r.wins.Args, best)
	candidate := r.wins.Args[1-side]
	takes := func(phi *ir.Value) bool {
		next := l.next(phi)
		return next.Op == ir.Select && next.Args[0] == r.wins && !dependent[next.Args[1]] && next.Args[2] == phi
	}
	next := l.next(best)
	// The simplifier has made an integer's choice a Min or a Max.
	if dependent[candidate] || (!takes(best) || next.Args[1] != candidate) &&
		(next.Op != []ir.Op{ir.Max, ir.Min}[side] || !best.Type.IsInt() || !slices.Contains(next.Args, best) || !slices.Contains(next.Args, candidate)) {
		return r, false
	}
	for j, phi := range l.carried {
		if j != i && takes(phi) {
			r.phis = append(r.phis, j)
		}
	}
	explained[r.wins] = true
	for _, j := range r.phis {
		explained[l.carried[j]], explained[l.next(l.carried[j])] = true, true
	}
	return r, true
}

// beats returns whether a candidate takes the place of the best so far.
func (b *builder) beats(l *loop, r reduction, best, candidate *ir.Value) *ir.Value {
	if r.wins.Args[0] == l.carried[r.phis[0]] {
		return b.Binary(r.wins.Op, best, candidate)
	}
	return b.Binary(r.wins.Op, candidate, best)
}
