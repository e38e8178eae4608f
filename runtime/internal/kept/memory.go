// Package kept knows which host addresses stand for memory that stays on a device.
package kept

import (
	"bytes"
	"context"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/channel"
)

// Storage is a device's own form of a Memory.
type Storage interface{ Free() }

// A Memory is a kept or scratch slice on a device. It holds no pointer to the slice, so the collector can free that.
type Memory struct {
	Base, Size uintptr
	Storage    Storage // nil until the device allocates it
	Graph      Graph   // nil unless the elements hold pointers

	refs  atomic.Int64
	ready chan struct{} // closed once the first contents are on the device, or err is set
	err   error
	busy  atomic.Pointer[chan struct{}]
	torn  atomic.Pointer[[]interval] // see Tear

	edition atomic.Uint64

	agreedMu sync.Mutex
	agreed   []byte // see Watch

	mirrorsMu sync.Mutex
	mirrors   []mirror // the last used is last
}

// New returns memory with one reference, that nothing can use before [Memory.Ready].
func New(base, size uintptr) *Memory {
	m := &Memory{Base: base, Size: size, ready: make(chan struct{})}
	m.refs.Store(1)
	m.Revise()
	return m
}

var editions atomic.Uint64

// Edition returns a number for the memory's contents, which no other memory has had.
func (m *Memory) Edition() uint64 { return m.edition.Load() }

// Revise gives the memory a new edition, for a command that writes it.
func (m *Memory) Revise() { m.edition.Store(editions.Add(1)) }

// End returns the address after the last byte.
func (m *Memory) End() uintptr { return m.Base + m.Size }

// Contains reports whether m stands for all of r.
func (m *Memory) Contains(r region.Range) bool {
	return m.Base <= r.Start() && r.End() <= m.End() || m.Graph != nil && m.Graph.Contains(r)
}

// Offset returns where a host address lies in the storage, which gives it the same alignment up to 8.
func (m *Memory) Offset(address uintptr) int {
	if m.Graph != nil {
		return m.Graph.Offset(address)
	}
	return int(address - m.Base&^7)
}

// Skew returns where the contents start in the storage.
func (m *Memory) Skew() int {
	if m.Graph != nil {
		return 0
	}
	return m.Offset(m.Base)
}

// Room returns the size of the storage.
func (m *Memory) Room() int {
	if m.Graph != nil {
		return m.Graph.Room()
	}
	return m.Offset(m.End())
}

// Retain adds a reference.
func (m *Memory) Retain() { m.refs.Add(1) }

// Release drops a reference, and frees the storage with the last.
func (m *Memory) Release() {
	if m.refs.Add(-1) > 0 {
		return
	}
	if m.Storage != nil {
		m.Storage.Free()
	}
	for _, known := range m.mirrors {
		known.memory.Release()
	}
}

// Ready lets queues use the memory, or fail with err.
func (m *Memory) Ready(err error) {
	m.err = err
	close(m.ready)
}

// Delay makes queues wait for done, while abandoned work may still write the memory. It returns what they waited
// for until now, which the caller must wait for before it closes done.
func (m *Memory) Delay(done chan struct{}) <-chan struct{} {
	if before := m.busy.Swap(&done); before != nil {
		return *before
	}
	return m.ready
}

// Idle reports whether [Memory.Await] would return nil at once.
func (m *Memory) Idle() bool {
	busy := m.busy.Load()
	return channel.Closed(m.ready) && m.err == nil && (busy == nil || channel.Closed(*busy))
}

// Err returns why the memory never reached the device. It waits until that is known.
func (m *Memory) Err() error {
	<-m.ready
	return m.err
}

// Await waits until the memory can be used. It returns [context.Canceled] if stop is closed first.
func (m *Memory) Await(stop <-chan struct{}) error {
	if m.Idle() {
		return nil
	}
	last := m.ready
	if busy := m.busy.Load(); busy != nil {
		last = *busy
	}
	select {
	case <-last:
		return m.Err()
	case <-stop:
		return context.Canceled
	}
}

// Watch starts a copy of what the host held when it last agreed with the device. It starts as zeros.
func (m *Memory) Watch() {
	m.agreedMu.Lock()
	defer m.agreedMu.Unlock()
	m.agreed = make([]byte, m.Room())
}

// Agree notes that the host and the device have just exchanged r.
func (m *Memory) Agree(r region.Range) {
	m.agreedMu.Lock()
	defer m.agreedMu.Unlock()
	if m.agreed != nil {
		copy(m.agreed[m.Offset(r.Start()):], r.Bytes())
	}
}

// Changed reports whether the memory is watched, and the host has changed r since it last agreed with the device.
func (m *Memory) Changed(r region.Range) bool {
	m.agreedMu.Lock()
	defer m.agreedMu.Unlock()
	return m.agreed != nil && !bytes.Equal(m.agreed[m.Offset(r.Start()):][:r.Size], r.Bytes())
}
