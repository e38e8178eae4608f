package kept

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/channel"
)

// ErrPartly is the error for a range that has both kept bytes and others.
var ErrPartly = errors.New("it is only partly kept; keep all of it with one Keep, or pass a part that is")

// A Table is one device's kept memory. Its zero value is empty, and it is safe for concurrent use.
type Table struct {
	mu          sync.RWMutex
	entries     region.Tree[*Entry]
	allocations map[uintptr]*allocation // by their addresses
	unwatched   []*allocation
	graphs      []*Entry // these entries have more memory than their slices
	graphCount  atomic.Int64
}

// An Entry is a Memory in a table, which owns one reference to it.
type Entry struct {
	*Memory
	table   *Table
	holders int
	within  *allocation // nil outside Go's heap
}

func (e *Entry) dead() bool { return e.within != nil && e.within.dead() }

// Find returns the memory that holds all of r, with a reference for the caller, or nil if no byte of r is kept.
func (t *Table) Find(r region.Range) (*Memory, error) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	e, err := t.find(r)
	if e == nil {
		return nil, err
	}
	e.Retain()
	return e.Memory, nil
}

// Overlaps reports whether any byte of r is kept.
func (t *Table) Overlaps(r region.Range) bool {
	t.mu.RLock()
	defer t.mu.RUnlock()
	e, err := t.find(r)
	return e != nil || err != nil
}

func (t *Table) find(r region.Range) (*Entry, error) {
	for e := range t.entries.Between(r.Start(), r.End()) {
		switch {
		case e.dead():
		case e.Contains(r):
			return e, nil
		default:
			return nil, ErrPartly
		}
	}
	for _, e := range t.graphs {
		switch {
		case !overlaps(e.Graph, r.Start(), r.End()) || e.dead():
		case e.Contains(r):
			return e, nil
		default:
			return nil, ErrPartly
		}
	}
	return nil, nil
}

// HoldKnown adds a holder to the entry for r, and returns nil if there is none.
func (t *Table) HoldKnown(r region.Range) (*Entry, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.holdKnown(r)
}

func (t *Table) holdKnown(r region.Range) (*Entry, error) {
	e, err := t.find(r)
	if e == nil {
		return nil, err
	}
	if e.failed() {
		t.remove(e) // it never reached the device, so this is another try
		return nil, nil
	}
	e.holders++
	return e, nil
}

// Hold adds a holder to the entry for r. If there is none, create makes its memory, and the caller must make that
// ready. G is the graph of r, or nil.
func (t *Table) Hold(r region.Range, g Graph, create func() (*Memory, error)) (e *Entry, created bool, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e, err = t.holdKnown(r); e != nil || err != nil {
		return e, false, err
	}
	if g != nil && t.shares(g, nil) {
		return nil, false, ErrShared
	}
	m, err := create()
	if err != nil {
		return nil, false, err
	}
	for dead := range t.entries.Between(r.Start(), r.End()) {
		t.remove(dead) // its cleanup has yet to run
	}
	e = &Entry{Memory: m, table: t, holders: 1, within: t.follow(r)}
	if g != nil {
		t.graphs = append(t.graphs, e)
		t.graphCount.Add(1)
	}
	t.entries.Insert(r.Start(), r.End(), e)
	return e, true, nil
}

// Close drops a holder, and the entry with the last.
func (e *Entry) Close() {
	e.table.mu.Lock()
	defer e.table.mu.Unlock()
	if e.holders--; e.holders == 0 {
		e.table.remove(e)
	}
}

func (t *Table) remove(e *Entry) {
	if current, _ := t.entries.First(e.Base, e.End()); current == e {
		t.entries.Delete(e.Base)
		if i := slices.Index(t.graphs, e); i >= 0 {
			t.graphs = slices.Delete(t.graphs, i, i+1)
			t.graphCount.Add(-1)
		}
		t.unfollow(e.within)
		e.Release()
	}
}

// Collect runs the collector, which cannot see how much device memory a slice holds, and frees that of dead slices.
func (t *Table) Collect() {
	t.watchAll()
	runtime.GC()
	t.mu.Lock()
	defer t.mu.Unlock()
	for e := range t.entries.All() {
		if e.dead() {
			t.remove(e)
		}
	}
}

// failed reports whether the entry's Keep has ended in an error.
func (e *Entry) failed() bool { return channel.Closed(e.ready) && e.err != nil }
