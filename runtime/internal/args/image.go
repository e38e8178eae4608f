package args

import (
	"bytes"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
)

// An image is a copy of parts of the host's memory, which launches see in place of the original.
//
// A launcher compares the original with the image, and gives its launch what differs as changes. Those reach the copy
// when the launch's turn comes. So memory that stays the same is held once, however many launches wait.
type image struct {
	copies region.Tree[*rangeCopy]
	bytes  uintptr // of all the copies that it has had
	round  int     // counts the calls of rest
}

// A rangeCopy is the copy of one interval of addresses. It hides its pointers from the collector.
type rangeCopy struct {
	start, end uintptr // the copy has their alignment, up to 8
	round      int     // of its last use

	// Copy is what launches see. Latest is what that will be after all changes so far, and is the same memory until
	// there is one.
	copy, latest, spare []byte
}

func (s *rangeCopy) part(of []byte, r region.Range) []byte { return of[r.Start()-s.start:][:r.Size] }

// take returns where a launch will find the bytes that r has now, once it has applied c.
func (m *image) take(r region.Range, c *changes) unsafe.Pointer {
	s, ok := m.copies.First(r.Start(), r.End())
	if !ok || r.Start() < s.start || s.end < r.End() {
		s = m.cover(r)
	}
	if s.round != m.round { // no launch refers to it
		s.round, s.latest = m.round, s.copy
		copy(s.part(s.copy, r), r.Bytes())
	} else if !bytes.Equal(s.part(s.latest, r), r.Bytes()) {
		s.diff(r, c)
	}
	return unsafe.Pointer(&s.part(s.copy, r)[0])
}

// cover makes a rangeCopy for r, in place of those that it overlaps. If there are any, it leaves room on both sides, so
// that a slice that keeps growing or moving needs few copies.
func (m *image) cover(r region.Range) *rangeCopy {
	start, end := r.Start(), r.End()
	if _, overlaps := m.copies.First(start, end); overlaps {
		for old := range m.copies.Between(r.Start(), r.End()) {
			start, end = min(start, old.start), max(end, old.end)
		}
		room := min((end-start)/4, start, ^end)
		start, end = start-room, end+room
		for old := range m.copies.Between(start, end) {
			start, end = min(start, old.start), max(end, old.end)
			m.copies.Delete(old.start)
		}
	}
	words := region.Of(make([]uint64, (end-start+15)/8))
	s := &rangeCopy{start: start, end: end, round: m.round - 1, copy: words.Bytes()[start%8:][:end-start]}
	m.copies.Insert(start, end, s)
	m.bytes += words.Size + unsafe.Sizeof(*s)
	return s
}

// diffStep is how many bytes diff compares at a time.
const diffStep = 512

// diff adds to c the runs of r that differ from the rangeCopy's latest bytes.
func (s *rangeCopy) diff(r region.Range, c *changes) {
	if &s.latest[0] == &s.copy[0] {
		s.spare = append(s.spare[:0], s.copy...)
		s.latest = s.spare
	}
	now, latest := r.Bytes(), s.part(s.latest, r)
	differs := func(at int) bool {
		end := min(at+diffStep, len(now))
		return at < end && !bytes.Equal(now[at:end], latest[at:end])
	}
	for at := 0; at < len(now); at += diffStep {
		start := at
		for differs(at) {
			at += diffStep
		}
		end := min(at, len(now))
		for start < end && now[start] == latest[start] {
			start++
		}
		for start < end && now[end-1] == latest[end-1] {
			end--
		}
		if start < end {
			copy(latest[start:end], now[start:end])
			c.places, c.bytes = append(c.places, region.Of(s.part(s.copy, r)[start:end])), append(c.bytes, latest[start:end]...)
		}
	}
}

// maxIdleImage bounds the bytes that an image holds for the next launches, which then allocate nothing.
const maxIdleImage = 256 << 10

// rest notes that no launch refers to the image any more.
func (m *image) rest() {
	if m.round++; m.bytes > maxIdleImage {
		m.copies.Reset()
		m.bytes = 0
	}
}

// Changes are new bytes for some places in an image.
type changes struct {
	places []region.Range
	bytes  []byte // for each of the places in turn
}

func (c *changes) reset() { c.places, c.bytes = region.Empty(c.places), region.Empty(c.bytes) }
