package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/survey"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
)

// separateSums takes apart a sum of terms that each go with one dimension of the range, if its order is free. A block
// of items then keeps a sum for each row and each column, and none for each pair.
//
//	for k := range n { total += a[y][k] + b[x][k] }    =>    for k := range n { first += a[y][k]; second += b[x][k] }
//	                                                         total = first + second
func separateSums(k Kernel) (changed bool) {
	if !survey.Dims(k.Func)[1] {
		return false
	}
	k.Note = func(*ir.Pos, string) {}
	s := newScheduler(k)
	s.separateLoops()
	for _, l := range s.innermost() {
		if l == nil || l.Parent != nil {
			continue
		}
		d := s.dependences(l, nil, true)
		for _, phi := range l.carried {
			if term := l.soleTerm(phi); term != nil && term.Op == ir.Add && (k.FastMath || phi.Type.IsInt()) {
				x, y := d.of(term.Args[0])&^onIteration, d.of(term.Args[1])&^onIteration
				if x == onFirst && y == onSecond || x == onSecond && y == onFirst {
					s.sumApart(l, phi, term)
					changed = true
				}
			}
		}
		if changed { // what is known of the later loops may no longer hold
			break
		}
	}
	pass.Tidy(k.Func)
	return changed
}

// soleTerm returns what every iteration adds to a carried value, if nothing else in the loop sees that.
func (l *loop) soleTerm(phi *ir.Value) *ir.Value {
	next := l.next(phi)
	at := slices.Index(next.Args, phi)
	if next.Op != ir.Add || at < 0 || slices.ContainsFunc(l.values(), func(v *ir.Value) bool {
		return v != next && slices.Contains(v.Args, phi) || v != phi && slices.Contains(v.Args, next)
	}) || l.last(phi) != next && slices.Contains(l.results, next) {
		return nil
	}
	return next.Args[1-at]
}

// sumApart gives the term's second operand a sum of its own.
func (s *scheduler) sumApart(l *loop, phi, term *ir.Value) {
	next, zero := l.next(phi), s.identity(ir.Add, phi.Type)
	other := s.NewPhi(l.Head, phi.Type, zero, zero)
	s.Block, s.Pos = l.latch, next.Pos
	other.Args[l.Head.PredIndex(l.latch)] = s.Binary(ir.Add, other, term.Args[1])
	next.Args, next.NoWrap = values{phi, term.Args[0]}, false
	s.Block = l.after
	last := l.last(phi)
	total := s.Binary(ir.Add, last, l.last(other))
	for v := range s.Values() {
		for i, a := range v.Args {
			if a == last && v != total && !l.holds(v) {
				v.Args[i] = total
			}
		}
	}
}
