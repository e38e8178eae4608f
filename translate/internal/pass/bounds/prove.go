package bounds

import (
	"slices"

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
		t := p.Holds(v.Args[0], true, p.Before(v))
		ofByte := !t.Always().Within(ranges.Natural) && spansByte(v.Args[0], map[*ir.Value]bool{})
		if ofByte && g.ChecksBytes || !passable(t, v.Args[0]) {
			continue
		}
		p.require(t, ranges.Natural, p.Before(v))
		proved[v], g.TrustsBytes = true, g.TrustsBytes || ofByte
	}
	g.Proved += len(proved)
	removeChecks(f, proved)
}

// spansByte reports whether v is computed from a loaded byte that no mask, shift, remainder or minimum has bounded.
func spansByte(v *ir.Value, seen map[*ir.Value]bool) bool {
	if seen[v] {
		return false
	}
	seen[v] = true
	operands := v.Args
	switch {
	case v.Op == ir.Load:
		return v.Type.IsInt() && v.Type.Size() == 1
	case v.Op == ir.Select:
		operands = operands[1:]
	case v.Type.IsInt() && (v.Op == ir.And || v.Op == ir.Shr || v.Op == ir.Rem || v.Op == ir.Min), v.Op != ir.Phi && !v.Op.IsPure():
		return false
	}
	return slices.ContainsFunc(operands, func(a *ir.Value) bool { return spansByte(a, seen) })
}
