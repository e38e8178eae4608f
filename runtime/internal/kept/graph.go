package kept

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
)

// A Graph is the addresses of a kept slice whose elements hold pointers, and of all that it reaches.
type Graph interface {
	// Room returns the size of its storage.
	Room() int

	// Offset returns where one of its addresses lies in the storage.
	Offset(address uintptr) int

	// Contains reports whether all of r is kept, in one piece.
	Contains(r region.Range) bool

	// Between yields, whole and in any order, the kept intervals that overlap those addresses, and reports whether yield
	// always returned true.
	Between(start, end uintptr, yield func(start, end uintptr) bool) bool
}

func overlaps(g Graph, start, end uintptr) bool {
	return !g.Between(start, end, func(_, _ uintptr) bool { return false })
}

// StandFor makes new memory, which has the room and the skew for it, stand for a slice and its graph, if it has one.
func (m *Memory) StandFor(g Graph, base, size uintptr) { m.Graph, m.Base, m.Size = g, base, size }

// ErrShared is the error for a graph that reaches other kept memory.
var ErrShared = errors.New("it reaches memory that another Keep holds; close that, or keep both with one Keep, as the fields of a struct")

// HasGraphs reports whether any graph is kept.
func (t *Table) HasGraphs() bool { return t.graphCount.Load() > 0 }

// IsEmpty reports whether nothing is kept.
func (t *Table) IsEmpty() bool {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.entries.IsEmpty()
}

// Graphs yields the kept graphs. The loop must not use the table.
func (t *Table) Graphs(yield func(Graph) bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	for _, e := range t.graphs {
		if !e.dead() && !yield(e.Graph) {
			return
		}
	}
}

// FindGraph returns the graph's memory that holds all of r, with a reference for the caller, or nil.
func (t *Table) FindGraph(r region.Range) *Memory {
	t.mu.RLock()
	defer t.mu.RUnlock()
	for _, e := range t.graphs {
		if e.Contains(r) && !e.dead() {
			e.Retain()
			return e.Memory
		}
	}
	return nil
}

// Between yields the kept intervals that overlap those addresses, some of them twice. The loop must not use the table.
func (t *Table) Between(start, end uintptr) func(yield func(start, end uintptr) bool) {
	return func(yield func(start, end uintptr) bool) {
		t.mu.RLock()
		defer t.mu.RUnlock()
		for e := range t.entries.Between(start, end) {
			if !e.dead() && !yield(e.Base, e.End()) {
				return
			}
		}
		for _, e := range t.graphs {
			if !e.dead() && !e.Graph.Between(start, end, yield) {
				return
			}
		}
	}
}

// shares reports whether a graph overlaps the memory of any entry but own.
func (t *Table) shares(g Graph, own *Entry) bool {
	for e := range t.entries.All() {
		if e == own || e.dead() {
			continue
		}
		if e.Graph == nil && overlaps(g, e.Base, e.End()) {
			return true
		}
		if e.Graph != nil {
			small, big := g, e.Graph
			if big.Room() < small.Room() {
				small, big = big, small
			}
			if !small.Between(0, ^uintptr(0), func(start, end uintptr) bool { return !overlaps(big, start, end) }) {
				return true
			}
		}
	}
	return false
}

// ErrGone is the error for memory that has left the table during a call.
var ErrGone = errors.New("the slice is no longer kept; another goroutine has closed it, or given it other links")

// Slice returns a pointer to the slice that some memory stands for, which keeps that alive.
func (t *Table) Slice(m *Memory) (unsafe.Pointer, error) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	e := t.entryOf(m)
	if e == nil {
		return nil, ErrGone
	}
	if e.within == nil {
		return unsafe.Add(nil, m.Base), nil
	}
	object := e.within.object()
	if object == nil {
		return nil, ErrGone
	}
	return unsafe.Add(unsafe.Pointer(object), m.Base-e.within.base), nil
}

func (t *Table) entryOf(m *Memory) *Entry {
	if i := slices.IndexFunc(t.graphs, func(e *Entry) bool { return e.Memory == m }); i >= 0 {
		return t.graphs[i]
	}
	return nil
}

// Replace puts m, another graph of the same slice, in the place of old. The table takes over a reference to it.
func (t *Table) Replace(old, m *Memory) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.entryOf(old)
	if e == nil {
		return ErrGone
	}
	if t.shares(m.Graph, e) {
		return ErrShared
	}
	e.Memory = m
	old.Release()
	return nil
}

// A mirror is the device's form of a graph's links, as some launches need them.
type mirror struct {
	key    any
	memory *Memory
}

// maxMirrors is how many a graph holds.
const maxMirrors = 8

// Mirror returns the memory that was given to AddMirror with that key, with a reference for the caller, or nil.
func (m *Memory) Mirror(key any) *Memory {
	m.mirrorsMu.Lock()
	defer m.mirrorsMu.Unlock()
	i := slices.IndexFunc(m.mirrors, func(known mirror) bool { return known.key == key })
	if i < 0 {
		return nil
	}
	found := m.mirrors[i]
	m.mirrors = append(slices.Delete(m.mirrors, i, i+1), found)
	found.memory.Retain()
	return found.memory
}

// AddMirror holds other memory for as long as m lives, or until it is the longest unused of many.
func (m *Memory) AddMirror(key any, memory *Memory) {
	m.mirrorsMu.Lock()
	defer m.mirrorsMu.Unlock()
	if memory.Retain(); len(m.mirrors) == maxMirrors {
		m.mirrors[0].memory.Release()
		m.mirrors = slices.Delete(m.mirrors, 0, 1)
	}
	m.mirrors = append(m.mirrors, mirror{key, memory})
}
