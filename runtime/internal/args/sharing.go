package args

import (
	"slices"

	"github.com/gokernel/gokernel/internal/region"
)

// What lies behind the starts of a graph's bundle has no spans, so no region shows that a launch reaches it twice.

// MayOverlapInGraph reports whether the launch writes in a kept graph, and may reach some of its memory in two ways.
func (s *Set) MayOverlapInGraph() bool {
	return slices.ContainsFunc(s.Bundles, func(b Bundle) bool {
		return b.Written && (GraphOf(b.Kept).shared || s.entries[slices.Index(s.graphs, b.Kept)] > 1 && !s.sideBySide(&b))
	})
}

// sideBySide reports whether all that the launch has of a graph is separate tables of rows. A row has no links, so no
// table lies behind another.
func (s *Set) sideBySide(b *Bundle) bool {
	for i, t := range b.Starts {
		if !t.Node.Direct || slices.ContainsFunc(b.Starts[:i], func(u Target) bool { return u.Range().Overlaps(t.Range()) }) {
			return false
		}
		for row := range t.Node.targets {
			if region.HasPointers(row.Type) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(s.Spans, func(span Span) bool { return span.Kept == b.Kept && !span.Bundled })
}

// hasIdentity reports whether the kernel may compare the addresses of n's elements, of which each graph has a copy.
func (n *Node) hasIdentity() bool { return n.addressed && slices.Contains(constantTypes, n.Type) }

// comparesCopies reports whether the kernel may compare a graph's copy of a constant with the same from elsewhere.
func (s *Set) comparesCopies() bool {
	var found *Graph
	bundles := 0
	for _, b := range s.Bundles {
		if slices.ContainsFunc(b.Starts, func(t Target) bool { return t.Node.identities }) {
			if bundles++; b.Kept != nil {
				found = GraphOf(b.Kept)
			}
		}
	}
	return found != nil && (bundles > 1 || slices.ContainsFunc(s.Spans, func(span Span) bool {
		return span.Size > 0 && span.Kept == nil && span.hasIdentity() && found.offsetOf(span.Range) >= 0
	}))
}
