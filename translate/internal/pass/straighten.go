package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// straighten joins blocks that follow each other, skips empty ones, and turns a branch to a panic into a check.
//
//		if bad goto fail else next
//	fail:                                       ok bool = not bad
//		check false {panic}              =>     check ok {panic}
//		return                                  store &a 0 1
//	next:
//		store &a 0 1
func straighten(f *ir.Func) (changed bool) {
	for _, b := range f.Blocks {
		for (len(b.Preds) > 0 || b == f.Blocks[0]) && (absorb(b) || skipEmpty(b) || branchToCheck(f, b)) {
			changed = true
		}
	}
	if changed {
		f.Order()
		f.Resolve()
	}
	return changed
}

// absorb appends to b its one successor, if nothing else leads there.
func absorb(b *ir.Block) bool {
	if len(b.Succs) != 1 || len(b.Succs[0].Preds) != 1 || b.Succs[0] == b {
		return false
	}
	s := b.Succs[0]
	for _, phi := range s.Phis() {
		phi.Replace(phi.Args[0])
	}
	b.Append(s.Values[len(s.Phis()):]...)
	s.Values, s.Preds = nil, nil
	s.MoveExit(b)
	return true
}

// skipEmpty sends an edge of b past a block that only jumps.
func skipEmpty(b *ir.Block) bool {
	for i, s := range b.Succs {
		if len(s.Values) > 0 || len(s.Succs) != 1 || len(s.Preds) != 1 || s.Succs[0] == s || s == b {
			continue
		}
		next := s.Succs[0]
		through := next.PredIndex(s)
		if direct := next.PredIndex(b); direct >= 0 {
			if slices.ContainsFunc(next.Phis(), func(phi *ir.Value) bool { return phi.Args[direct] != phi.Args[through] }) {
				continue
			}
			b.Take(1 - i)
			s.End()
			return true
		}
		b.Succs[i], next.Preds[through], s.Preds, s.Succs = next, b, nil, nil
		return true
	}
	return false
}

// branchToCheck lets the guard prove a user's own `if bad { panic(...) }`, as it does Go's checks.
func branchToCheck(f *ir.Func, b *ir.Block) bool {
	if b.Cond == nil {
		return false
	}
	for i, s := range b.Succs {
		if len(s.Values) != 1 || s.Values[0].Op != ir.Check || !s.Values[0].Args[0].Is(0) {
			continue
		}
		check := f.Duplicate(s.Values[0])
		if check.Args[0] = b.Cond.Current(); i == 0 {
			check.Args[0] = (&ir.Builder{Func: f, Block: b, Pos: check.Pos}).Not(check.Args[0])
		}
		b.Append(check)
		b.Take(1 - i)
		return true
	}
	return false
}
