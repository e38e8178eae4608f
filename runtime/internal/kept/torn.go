package kept

import (
	"errors"
	"iter"
	"slices"

	"github.com/gokernel/gokernel/internal/region"
)

// An interval is a part of a memory's storage, by offsets.
type interval struct{ start, end int }

// ErrTorn is the error for using what a Put has left half done.
var ErrTorn = errors.New("a cancelled Wait cut short a Put of this memory; call runtime.Put again")

// Tear notes that a Put to the storage at that offset was given up, so that nothing reads a mix of old and new.
func (m *Memory) Tear(offset int, size uintptr) {
	m.changeTorn(func(torn []interval) []interval {
		return append(slices.Clone(torn), interval{offset, offset + int(size)})
	})
}

// TearRuns is Tear for many offsets and sizes.
func (m *Memory) TearRuns(runs iter.Seq2[int, int]) {
	m.changeTorn(func(torn []interval) []interval {
		torn = slices.Clone(torn)
		for offset, size := range runs {
			torn = append(torn, interval{offset, offset + size})
		}
		return torn
	})
}

// Rewrite notes that a Put to the storage at that offset is on its way.
func (m *Memory) Rewrite(offset int, size uintptr) {
	start, end := offset, offset+int(size)
	if !m.tornBetween(start, end) {
		return
	}
	m.changeTorn(func(torn []interval) (left []interval) {
		for _, s := range torn {
			left = append(left, interval{s.start, min(s.end, start)}, interval{max(s.start, end), s.end})
		}
		return slices.DeleteFunc(left, func(s interval) bool { return s.start >= s.end })
	})
}

// Torn reports whether a byte of r is torn.
func (m *Memory) Torn(r region.Range) bool {
	return m.TornAnywhere() && m.tornBetween(m.Offset(r.Start()), m.Offset(r.Start())+int(r.Size))
}

// TornAnywhere reports whether any byte is torn.
func (m *Memory) TornAnywhere() bool { return m.tornBetween(0, m.Room()) }

func (m *Memory) tornBetween(start, end int) bool {
	torn := m.torn.Load()
	return torn != nil && slices.ContainsFunc(*torn, func(s interval) bool { return s.start < end && start < s.end })
}

func (m *Memory) changeTorn(change func([]interval) []interval) {
	for {
		var torn []interval
		old := m.torn.Load()
		if old != nil {
			torn = *old
		}
		if torn = change(torn); m.torn.CompareAndSwap(old, &torn) {
			return
		}
	}
}
