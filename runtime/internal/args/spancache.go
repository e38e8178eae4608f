package args

import "slices"

// A SpanCache lets waiting launches share their spans. Without it, each launch that reaches one large table of
// strings or pointers would hold a span for every element. The zero value is ready.
type SpanCache struct {
	last    map[*Node][]Span // of the last launch of the node's kernel
	current map[*Node][]Span
}

// stowFrom is the number of spans from which sharing is worth its time.
const stowFrom = 64

// Stow sets aside the spans of the nodes that are not direct, until [Set.Unstow].
func (c *SpanCache) Stow(s *Set) {
	direct := len(s.Layout.Nodes)
	if len(s.Spans) < direct+stowFrom {
		return
	}
	if c.last == nil {
		c.last, c.current = map[*Node][]Span{}, map[*Node][]Span{}
	}
	for rest := s.Spans[direct:]; len(rest) > 0; {
		node, n := rest[0].Node, 1
		for n < len(rest) && rest[n].Node == node {
			n++
		}
		c.current[node], rest = append(c.current[node], rest[:n]...), rest[n:]
	}
	for node, spans := range c.current {
		if !slices.Equal(spans, c.last[node]) {
			c.last[node] = slices.Clone(spans)
		}
		s.stowed, c.current[node] = append(s.stowed, c.last[node]), spans[:0]
	}
	s.Spans, s.order, s.regions = slices.Clone(s.Spans[:direct]), nil, nil
}

// Reset lets go of all spans.
func (c *SpanCache) Reset() { *c = SpanCache{} }

// Unstow undoes [SpanCache.Stow], if that was done.
func (s *Set) Unstow() {
	for _, spans := range s.stowed {
		s.Spans = append(s.Spans, spans...)
	}
	s.stowed = nil
}
