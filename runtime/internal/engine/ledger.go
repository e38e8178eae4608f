package engine

import (
	"errors"
	"slices"
	"sync"

	"github.com/gokernel/gokernel/internal/region"
)

// A ledger knows what each queue will have written by its next Wait.
type ledger struct {
	mu     sync.Mutex
	claims []*region.Set // those that are not empty; only its own queue changes each
}

// hostWriters is the ledger of host memory. Each device has another, for what is kept on it.
var hostWriters ledger

var errTwoWriters = errors.New("another queue is writing the same memory; wait for it first, or give each queue its own part")

// claim adds ranges to a queue's own set, unless another queue's overlaps them.
func (l *ledger) claim(own *region.Set, ranges ...region.Range) error {
	if !slices.ContainsFunc(ranges, func(r region.Range) bool { return !own.Contains(r) }) {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, other := range l.claims {
		if other != own && slices.ContainsFunc(ranges, other.Overlaps) {
			return errTwoWriters
		}
	}
	if own.IsEmpty() {
		l.claims = append(l.claims, own)
	}
	own.Add(ranges...)
	return nil
}

// claimed reports whether any queue is writing a byte of r.
func (l *ledger) claimed(r region.Range) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.claims, func(s *region.Set) bool { return s.Overlaps(r) })
}

func (l *ledger) release(own *region.Set) {
	if own.IsEmpty() {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.claims = slices.DeleteFunc(l.claims, func(s *region.Set) bool { return s == own })
	own.Reset()
}
