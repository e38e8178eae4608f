package args

import "slices"

// A SpanCache lets waiting launches share their spans. Without it, each launch that reaches one large table of
// strings or pointers would hold a span for every element. The zero value is ready.
type SpanCache struct {
	last    map[*Node][]Span // of the last launch of the node's kernel
	current map[*Node][]Span
}

// packFrom is the number of spans from which sharing is worth its time.
const packFrom = 64

// Pack sets aside the spans of the nodes that are not direct, until [Set.Unpack].
func (c *SpanCache) Pack(s *Set) {
	direct := len(s.Layout.Nodes)
	if len(s.Spans) < direct+packFrom {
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
		s.packed, c.current[node] = append(s.packed, c.last[node]), spans[:0]
	}
	s.Spans, s.order, s.regions = slices.Clone(s.Spans[:direct]), nil, nil
}

// Reset lets go of all spans.
func (c *SpanCache) Reset() { *c = SpanCache{} }

// Unpack undoes [SpanCache.Pack], if that was done.
func (s *Set) Unpack() {
	for _, spans := range s.packed {
		s.Spans = append(s.Spans, spans...)
	}
	s.packed = nil
}
