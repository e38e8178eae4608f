package opencl

import (
	"errors"
	"math/bits"
	"sync"

	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

const (
	minCell = 128
	maxCell = 4 << 10

	// A shelf's first cells have a buffer each. So a queue that keeps little holds no slab, and its raw kernels need
	// no copies.
	loneCells = 64
)

// A shelf holds one stream's small kept slices. When they are many they share slabs, since a buffer costs a driver far
// more host memory than such a slice has. It needs no closing: a slab goes back to the pool with its last cell.
type shelf struct {
	device *Device

	mu    sync.Mutex
	cells int             // in use
	open  map[int][]*slab // those with a free cell, by the size of their cells
}

// A slab is a block that is cut into cells of one size.
type slab struct {
	shelf    *shelf
	block    *block
	cellSize int
	used     int
	free     []int32 // offsets
	index    int     // in the shelf's list, while it has a free cell
}

// A cell is the storage of one kept slice. It is aligned like the start of a buffer.
type cell struct {
	slab   *slab
	offset int
}

// allocate is [Device.allocate] for kept memory. Commands may be using other parts of the storage's block.
func (s *shelf) allocate(size int, relieve func() error, stop <-chan struct{}) (kept.Storage, error) {
	d := s.device
	cellSize := 1 << bits.Len(uint(max(size, minCell, int(d.alignment))-1))
	if cellSize > maxCell || d.exact {
		b, err := d.allocate(size, relieve, stop)
		if err != nil {
			return nil, err
		}
		return b, nil
	}
	c, many := s.take(cellSize)
	if c != nil {
		return c, nil
	}
	if many {
		b, err := d.allocate(slabSize, relieve, stop)
		if err == nil {
			return s.add(b, cellSize, slabSize/cellSize), nil
		}
		if !errors.Is(err, device.ErrOutOfMemory) {
			return nil, err
		}
		if c, _ = s.take(cellSize); c != nil { // the search for memory has freed it
			return c, nil
		}
	}
	b, err := d.allocate(size, relieve, stop)
	if err != nil {
		return nil, err
	}
	return s.add(b, cellSize, 1), nil
}

// take returns a free cell, or else nil and whether so many are in use that a slab pays.
func (s *shelf) take(cellSize int) (c *cell, many bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	open := s.open[cellSize]
	if len(open) == 0 {
		return nil, s.cells >= loneCells
	}
	l := open[len(open)-1]
	last := len(l.free) - 1
	c = &cell{l, int(l.free[last])}
	if l.free = l.free[:last]; last == 0 {
		s.unlist(l)
	}
	l.used++
	s.cells++
	return c, true
}

// add cuts b into n cells, and returns the first.
func (s *shelf) add(b *block, cellSize, n int) *cell {
	l := &slab{shelf: s, block: b, cellSize: cellSize, used: 1, free: make([]int32, n-1)}
	for i := range l.free {
		l.free[i] = int32((n - 1 - i) * cellSize)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cells++; n > 1 {
		s.list(l)
	}
	return &cell{l, 0}
}

// Free implements [kept.Storage]. No command may still use the cell.
func (c *cell) Free() {
	if l := c.slab; l.shelf.put(c) {
		l.block.Free()
	}
}

// put takes c back, and reports whether its slab is now empty, and off the shelf.
func (s *shelf) put(c *cell) (empty bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := c.slab
	l.used--
	s.cells--
	switch listed := len(l.free) > 0; {
	case l.used > 0:
		if l.free = append(l.free, int32(c.offset)); !listed {
			s.list(l)
		}
	case listed:
		s.unlist(l)
	}
	return l.used == 0
}

func (s *shelf) list(l *slab) {
	if s.open == nil {
		s.open = map[int][]*slab{}
	}
	l.index = len(s.open[l.cellSize])
	s.open[l.cellSize] = append(s.open[l.cellSize], l)
}

func (s *shelf) unlist(l *slab) {
	open := s.open[l.cellSize]
	last := len(open) - 1
	open[last].index = l.index
	open[l.index] = open[last]
	open[last] = nil
	s.open[l.cellSize] = open[:last]
}
