package engine

import (
	"errors"
	"slices"
	"sync"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A writerTable knows what each queue will have written by its next Wait.
type writerTable struct {
	mu     sync.Mutex
	claims []*region.Set // those that are not empty; only its own queue changes each
	graphs []graphClaim
}

// A graphClaim says that a queue, which is known by its set, writes some or all of a graph.
type graphClaim struct {
	own    *region.Set
	memory *kept.Memory
	all    bool
}

func (t *writerTable) claimGraph(c graphClaim) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if slices.ContainsFunc(t.graphs, func(other graphClaim) bool {
		return other.own != c.own && other.memory == c.memory && (c.all || other.all)
	}) {
		return errTwoWriters
	}
	if !slices.Contains(t.graphs, c) {
		t.graphs = append(t.graphs, c)
	}
	return nil
}

func (t *writerTable) releaseGraphs(own *region.Set) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.graphs = slices.DeleteFunc(t.graphs, func(c graphClaim) bool { return c.own == own })
}

// hostWriters is the table of host memory. Each device has another, for what is kept on it.
var hostWriters writerTable

var errTwoWriters = errors.New("another queue is writing the same memory; wait for it first, or give each queue its own part")

// claim adds ranges to a queue's own set, unless another queue's overlaps them.
func (t *writerTable) claim(own *region.Set, ranges ...region.Range) error {
	if !slices.ContainsFunc(ranges, func(r region.Range) bool { return !own.Contains(r) }) {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, other := range t.claims {
		if other != own && slices.ContainsFunc(ranges, other.Overlaps) {
			return errTwoWriters
		}
	}
	if own.IsEmpty() {
		t.claims = append(t.claims, own)
	}
	own.Add(ranges...)
	return nil
}

// claimed reports whether any queue is writing a byte of r.
func (t *writerTable) claimed(r region.Range) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.claims, func(s *region.Set) bool { return s.Overlaps(r) })
}

func (t *writerTable) release(own *region.Set) {
	if own.IsEmpty() {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.claims = slices.DeleteFunc(t.claims, func(s *region.Set) bool { return s == own })
	own.Reset()
}
