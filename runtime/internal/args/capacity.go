package args

import (
	"cmp"
	"slices"
	"sync"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A slice that a kernel may append to or store has Go's capacity, and its target and span include the spare elements.
// Those are not the launch's to claim: other goroutines may be using them, and only what the kernel changes comes back.

// clips are the capacities that stop short at an edge of kept memory, in one launch.
type clips struct {
	table *kept.Table // nil once the launch is collected, since it may then change

	mu    sync.Mutex
	found map[Header]int
}

// roomy returns the target of a slice whose node is Roomy.
func (m *Made) roomy(n *Node, h Header) Target {
	if m != nil && m.clips != nil && h.Cap > h.Len && n.Stride > 0 {
		h.Cap = m.clips.capacity(h, n.Stride)
	}
	return Target{Node: n, Data: h.Data, Len: h.Cap, Spare: h.Cap - h.Len}
}

func (c *clips) capacity(h Header, stride uintptr) int {
	start := uintptr(h.Data)
	end := start + uintptr(h.Cap)*stride
	if c.table != nil {
		for from, to := range c.table.Between(start, end) {
			if from <= start {
				from = to
			}
			end = min(end, from)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if n := max(h.Len, int((end-start)/stride)); n < h.Cap {
		c.found[h] = n
	}
	if n, ok := c.found[h]; ok {
		return n
	}
	return h.Cap
}

// Filled returns the span's memory without its spare capacity.
func (s *Span) Filled() region.Range {
	return region.Range{Ptr: s.Ptr, Size: s.Size - uintptr(s.Spare)*s.Stride}
}

// Appendable reports whether the kernel may write spare capacity of the span that is not kept.
func (s *Span) Appendable() bool { return s.Written && s.Spare > 0 && s.Size > 0 && s.Kept == nil }

// roomy reports whether any span may have spare capacity. A raw kernel's set has no layout.
func (s *Set) roomy() bool { return s.Layout != nil && s.Layout.roomy }

// Appends reports whether any span is [Span.Appendable].
func (s *Set) Appends() bool {
	for i := 0; s.roomy() && i < len(s.Spans); i++ {
		if s.Spans[i].Appendable() {
			return true
		}
	}
	return false
}

// SpareRanges returns the memory of those spans, in order.
func (s *Set) SpareRanges() (ranges []region.Range) {
	for i := 0; s.roomy() && i < len(s.Spans); i++ {
		if s.Spans[i].Appendable() {
			ranges = append(ranges, s.Spans[i].Range)
		}
	}
	slices.SortFunc(ranges, func(a, b region.Range) int { return cmp.Compare(a.Start(), b.Start()) })
	joined := ranges[:0]
	for _, r := range ranges {
		if n := len(joined) - 1; n >= 0 && joined[n].Overlaps(r) {
			joined[n] = joined[n].Union(r)
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

// Claims calls do for what each span that the kernel writes must claim. That is the spare capacity too where a
// package-level variable leads there, since a snapshot needs to know what is written.
func (s *Set) Claims(do func(*Span, region.Range)) {
	var variables region.Set
	for i := 0; s.roomy() && i < len(s.Spans); i++ {
		if span := &s.Spans[i]; span.Variable && span.Size > 0 {
			variables.Add(span.Range)
		}
	}
	for i := range s.Spans {
		span := &s.Spans[i]
		if !span.Written {
			continue
		}
		if span.Spare > 0 && variables.Overlaps(span.Range) {
			do(span, span.Range)
		} else if r := span.Filled(); r.Size > 0 {
			do(span, r)
		}
	}
}
