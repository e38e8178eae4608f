package bounds

import (
	"github.com/gokernel/gokernel/translate/internal/analysis/ranges"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Prove removes the checks that a launch can be expected to pass, and adds them to the guard.
//
//	ok bool = lt globalid0 n   // the guard requires that the grid's size is at most n
//	check ok                   // removed
//
// One failed requirement costs a launch the whole variant, so a check stays unless some launch is found that passes it.
func (g *Guard) Prove(f *ir.Func) {
	p := g.prover(f)
	proved := map[*ir.Value]bool{}
	for v := range f.Values() {
		if v.Op != ir.Check || g.full() {
			continue
		}
		if t := p.Holds(v.Args[0], true, p.Before(v)); passable(t, v.Args[0]) {
			p.require(t, ranges.Natural, p.Before(v))
			proved[v] = true
		}
	}
	g.Proved += len(proved)
	removeChecks(f, proved)
}
