package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// JoinLatches gives a loop with a counter one way back to its head. A range loop whose body ends in an if, or has a
// continue, comes with several, and could then be neither counted nor unrolled.
//
//	head:                                          head:
//		i i64 = phi entry:0 body:j then:j    =>        i i64 = phi entry:0 latch:j
//		s i64 = phi entry:0 body:s then:t              s i64 = phi entry:0 latch:u
//	                                               latch:
//	                                                   u i64 = phi body:s then:t
func JoinLatches(f *ir.Func) (changed bool) {
	flow := f.Flow()
	for _, l := range flow.Loops {
		head := l.Head
		latches := slices.DeleteFunc(slices.Clone(head.Preds), func(p *ir.Block) bool { return !flow.Dominates(head, p) })
		counts := func(phi *ir.Value) bool {
			next := phi.Args[head.PredIndex(latches[0])]
			return next.Op == ir.Add && next.Args[0] == phi &&
				!slices.ContainsFunc(latches, func(p *ir.Block) bool { return phi.Args[head.PredIndex(p)] != next })
		}
		if len(latches) > 1 && slices.ContainsFunc(head.Phis(), counts) {
			joinEdges(f, latches, head)
			changed = true
		}
	}
	f.Order()
	return changed
}

// joinEdges sends the edges from some blocks to next through a new one, which it returns.
func joinEdges(f *ir.Func, blocks []*ir.Block, next *ir.Block) *ir.Block {
	join := f.NewBlock()
	var phis []*ir.Value
	for _, phi := range next.Phis() {
		phis = append(phis, f.NewPhi(join, phi.Type))
	}
	for _, b := range blocks {
		if edge := next.PredIndex(b); edge >= 0 {
			for i, phi := range next.Phis() {
				phis[i].Args = append(phis[i].Args, phi.Args[edge])
			}
			b.Redirect(next, join)
		}
	}
	join.Link(next)
	for i, phi := range next.Phis() {
		phi.Args, phis[i].Targets = append(phi.Args, phis[i]), phi.Targets
	}
	return join
}
