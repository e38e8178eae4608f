package hostmem

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A switch on the host's interface or function has no default, since a launch refuses any tag that is not listed. If all
// its cases do the same, or it has none, the passes remove it and its load:
//
//	if o.hook != nil { o.hook() }    // nothing is left, if no listed function has that signature
//
// The launch must still look at that link, so the graph remembers which links the switches were on.

// NoteSwitches hears of the Refs that f switches on, when no call is left that could add to what they may name.
func (g *Graph) NoteSwitches(f *ir.Func, refs []*ir.Value) {
	if !slices.ContainsFunc(g.nodes, func(n *Node) bool {
		return slices.ContainsFunc(n.links, func(k *Link) bool { return holdsCode(k.Type) })
	}) {
		return
	}
	g.tracers = map[*Link]*ir.Object{}
	sets := alias.Analyze(f)
	for k, tracer := range g.tracers {
		k.switched = k.switched || slices.ContainsFunc(refs, func(ref *ir.Value) bool { return slices.Contains(sets.Of(ref), tracer) })
	}
	g.tracers = nil
}

// trace adds an object that only k holds, while NoteSwitches asks where values come from.
func (g *Graph) trace(k *Link, objects []*ir.Object) []*ir.Object {
	if g.tracers == nil {
		return objects
	}
	if g.tracers[k] == nil {
		g.tracers[k] = g.unit.NewObject(ir.Object{Space: ir.Tag, Name: "tracer"})
	}
	return append(objects, g.tracers[k])
}

// keepSwitched describes the links that were switched on, and all that lead to them, as if the kernel still loaded them.
func (g *Graph) keepSwitched(use func(*Node) *format.Node) {
	leads := map[*Node]bool{}
	for known := -1; known != len(leads); {
		known = len(leads)
		for _, n := range g.nodes {
			for _, k := range n.links {
				if !k.switched && !leads[k.Target] && !slices.ContainsFunc(k.Cases, func(c *Case) bool { return leads[c.Target] }) {
					continue
				}
				described := use(n)
				described.Headers = described.Headers || k.Target == nil || !k.Target.direct
				leads[n], k.loaded = true, true
			}
		}
	}
}
