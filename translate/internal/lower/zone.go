package lower

import (
	"go/token"

	"golang.org/x/tools/go/ssa"
)

// comparesZone lowers package time's tests for its two private Locations, to which the host's times point.
//
// A test for the local one only leads to loading it, which the runtime has done. A Time holds nil in place of the one
// for UTC, so that == holds, and the host's address for that is in time.UTC.
func (l *Lowering) comparesZone(v *ssa.BinOp) (val, bool) {
	g, ok := v.Y.(*ssa.Global)
	if !ok || v.Op != token.EQL || g.Pkg.Pkg.Path() != "time" {
		return nil, false
	}
	switch t, zone := l.typeOf(g), l.value(v.X); {
	case g.Name() == "localLoc":
		return val{l.Bool(false)}, true
	case g.Name() == "utcLoc" && v.Parent().Name() == "setLoc":
		return l.choose(l.equal(t, zone, l.value(g)), func() val { return val{l.Bool(true)} }, func() val {
			return val{l.equal(t, zone, l.load(l.value(g.Pkg.Var("UTC")), t))}
		}), true
	}
	return nil, false
}
