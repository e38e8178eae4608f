package kept

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/gokernel/gokernel/internal/region"
)

// ErrPartly is the error for a range that has both kept bytes and others.
var ErrPartly = errors.New("it is only partly kept; keep all of it with one Keep, or pass a part that is")

// A Table is one device's kept memory. Its zero value is empty, and it is safe for concurrent use.
type Table struct {
	mu      sync.RWMutex
	entries []*Entry // sorted and disjoint
}

// An Entry is a Memory in a table, which owns one reference to it.
type Entry struct {
	*Memory
	table   *Table
	holders int

	// The collector reuses addresses before it runs cleanups, so only a weak pointer tells that they still belong
	// to the slice. Memory outside Go's heap has neither.
	collected bool
	slice     weak.Pointer[byte]
	cleanup   runtime.Cleanup
}

func (e *Entry) dead() bool { return e.collected && e.slice.Value() == nil }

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
	for _, e := range t.entries[region.Search(t.entries, r.Start()):] {
		switch {
		case e.Base >= r.End():
			return nil, nil
		case e.dead():
		case e.Contains(r):
			return e, nil
		default:
			return nil, ErrPartly
		}
	}
	return nil, nil
}

// Hold adds a holder to the entry for r. If there is none, create makes its memory, and the caller must make that
// ready.
func (t *Table) Hold(r region.Range, create func() (*Memory, error)) (e *Entry, created bool, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e, err = t.find(r); err != nil {
		return nil, false, err
	}
	if e != nil && Closed(e.ready) && e.err != nil {
		t.remove(e) // it never reached the device, so this is another try
	} else if e != nil {
		e.holders++
		return e, false, nil
	}
	m, err := create()
	if err != nil {
		return nil, false, err
	}
	i := region.Search(t.entries, r.Start())
	for i < len(t.entries) && t.entries[i].Base < r.End() {
		t.remove(t.entries[i]) // it is dead, and its cleanup has yet to run
	}
	e = &Entry{Memory: m, table: t, holders: 1}
	e.follow((*byte)(r.Ptr))
	t.entries = slices.Insert(t.entries, i, e)
	return e, true, nil
}

// follow ties the entry's life to the allocation around p, if that is in Go's heap.
func (e *Entry) follow(p *byte) {
	// Go has no other way to ask: outside its heap AddCleanup panics, where weak.Make would end the process.
	defer func() { _ = recover() }()
	e.cleanup = runtime.AddCleanup(p, (*Entry).Forget, e)
	if e.cleanup != (runtime.Cleanup{}) {
		e.collected, e.slice = true, weak.Make(p)
	}
}

// Close drops a holder, and the entry with the last.
func (e *Entry) Close() {
	e.table.mu.Lock()
	defer e.table.mu.Unlock()
	if e.holders--; e.holders == 0 {
		e.table.remove(e)
	}
}

// Forget removes the entry, whoever holds it.
func (e *Entry) Forget() {
	e.table.mu.Lock()
	defer e.table.mu.Unlock()
	e.table.remove(e)
}

func (t *Table) remove(e *Entry) {
	if i := region.Search(t.entries, e.Base); i < len(t.entries) && t.entries[i] == e {
		t.entries = slices.Delete(t.entries, i, i+1)
		if slice := e.slice.Value(); slice != nil {
			e.cleanup.Stop()
			runtime.KeepAlive(slice)
		}
		e.Release()
	}
}

// Collect runs the collector, which cannot see how much device memory a slice holds, and frees that of dead slices.
func (t *Table) Collect() {
	runtime.GC()
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range slices.Clone(t.entries) {
		if e.dead() {
			t.remove(e)
		}
	}
}
