package lower

import (
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A package-level variable that holds interfaces or functions is built in where it can be, since its calls are then
// static. Otherwise the launch brings it, as it would an argument.

// betterAtLaunch reports whether the launch should bring a variable although its initial value, o, is known: the
// variable may change, or starts with nothing in it. A launch cannot bring a function literal, so one of those keeps it built in.
func (l *Lowering) betterAtLaunch(g *ssa.Global, o *ir.Object) bool {
	if l.standard(g) || !l.config.Hints.needed[g] && len(o.Refs) > 0 {
		return false
	}
	parts := []*ir.Object{o}
	seen := map[*ir.Object]bool{o: true}
	for i := 0; i < len(parts); i++ {
		if c, ok := l.closures[parts[i]]; ok && !source.Plain(c.fn) {
			return false
		}
		for _, at := range slices.Sorted(maps.Keys(parts[i].Refs)) {
			if next := parts[i].Refs[at]; next != nil && !seen[next] {
				parts, seen[next] = append(parts, next), true
			}
		}
	}
	for _, part := range parts {
		if isTypeTag(part) {
			l.mentions(part.Go)
		}
	}
	return true
}

// bringVariables adds to the hints the variables that the launch must bring, to be rid of these refusals: their
// initial values are not known, or are compared with the host's pointers. It reports whether any is new.
func (l *Lowering) bringVariables(refusals []ir.Refusal) (more bool) {
	bring := func(g *ssa.Global, why string) {
		if l.named(g) != nil && !l.config.Hints.atLaunch[g] && slices.ContainsFunc(refusals, func(r ir.Refusal) bool { return r.Why == why }) {
			l.config.Hints.atLaunch[g], more = true, true
		}
	}
	for g, o := range l.constants.unknown {
		bring(g, o.ReadOnly.Why)
	}
	for g := range l.constants.objects {
		bring(g, noHostAddress(qualified(g)))
	}
	return more
}
