package quirk

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Mesa's optimiser, which all of rusticl's devices share, counts the iterations before each way out of a loop. In
// version 25.0, it forgets an exit whose counter has an unknown start or step. If it can count another, it takes the
// forgotten one for unreachable, and deletes it:
//
//	for v := start; v > 6 && n != 90; v-- { n++ }
//
// It deletes nothing unless it can count some exit. So each that it might count is hidden.

// Uncounted is a macro that gives a condition back. The runtime defines GO_MESA.
var Uncounted = helper("go_uncounted", `// Mesa deletes some exits of a loop if it can count the iterations before another. This it cannot count.
#ifdef GO_MESA
#define $name(c) ((c) != !get_work_dim())
#else
#define $name(c) (c)
#endif
`)

// CountableExits returns the conditions, of branches and of checks, that must be [Uncounted].
func CountableExits(f *ir.Func) map[*ir.Value]bool {
	flow, exits := f.Flow(), map[*ir.Value]bool{}
	for _, l := range flow.Loops {
		ways := waysOut(flow, l)
		if len(ways) < 2 && !loops.Has(l, func(v *ir.Value) bool { return v.Op == ir.Call }) { // a callee may fault
			continue
		}
		counts := map[*ir.Value]bool{}
		for v := range f.Values() {
			if flow.Contains(l, v.Block) {
				counts[v] = v.Op == ir.Phi && v.Block == l.Head || followsCounters(v, counts)
			}
		}
		for _, c := range ways {
			if counts[c] && (!c.Op.IsCompare() || !slices.ContainsFunc(c.Args, comesFromTheHost)) {
				exits[c] = true
			}
		}
	}
	return exits
}

// waysOut returns the conditions that can end l.
func waysOut(flow *ir.Flow, l *ir.Loop) (conditions []*ir.Value) {
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if v.Op == ir.Check {
				conditions = append(conditions, v.Args[0])
			}
		}
		if b.Cond != nil && flow.Leaves(l, b) {
			conditions = append(conditions, b.Cond)
		}
	}
	return conditions
}

// comesFromTheHost reports whether v is a parameter or a load from a buffer, of which a driver knows nothing.
func comesFromTheHost(v *ir.Value) bool {
	for v.Op == ir.Convert {
		v = v.Args[0]
	}
	return v.Op == ir.Input || v.Op == ir.Computed ||
		v.Op.IsLoad() && !slices.ContainsFunc(v.Args[0].Targets, func(o *ir.Object) bool { return o.Space != ir.Global })
}
