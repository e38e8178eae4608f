package kept

import (
	"errors"
	"slices"

	"github.com/gokernel/gokernel/internal/region"
)

// A stretch is a part of a memory's storage, by offsets.
type stretch struct{ start, end int }

// ErrTorn is the error for using what a Put has left half done.
var ErrTorn = errors.New("a cancelled Wait cut short a Put of this memory; call runtime.Put again")

// Tear notes that a Put to the storage at that offset was given up, so that nothing reads a mix of old and new.
func (m *Memory) Tear(offset int, size uintptr) {
	m.changeTorn(func(torn []stretch) []stretch { return append(slices.Clone(torn), stretch{offset, offset + int(size)}) })
}

// Mend notes that a Put of r is on its way.
func (m *Memory) Mend(r region.Range) {
	if !m.Torn(r) {
		return
	}
	start, end := m.Offset(r.Start()), m.Offset(r.End())
	m.changeTorn(func(torn []stretch) (left []stretch) {
		for _, s := range torn {
			left = append(left, stretch{s.start, min(s.end, start)}, stretch{max(s.start, end), s.end})
		}
		return slices.DeleteFunc(left, func(s stretch) bool { return s.start >= s.end })
	})
}

// Torn reports whether a byte of r is torn.
func (m *Memory) Torn(r region.Range) bool {
	torn := m.torn.Load()
	return torn != nil && slices.ContainsFunc(*torn, func(s stretch) bool { return s.start < m.Offset(r.End()) && m.Offset(r.Start()) < s.end })
}

func (m *Memory) changeTorn(change func([]stretch) []stretch) {
	for {
		var torn []stretch
		old := m.torn.Load()
		if old != nil {
			torn = *old
		}
		if torn = change(torn); m.torn.CompareAndSwap(old, &torn) {
			return
		}
	}
}
