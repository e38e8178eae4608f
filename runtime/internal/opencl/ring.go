package opencl

import (
	"slices"

	"github.com/gokernel/gokernel/internal/region"
)

const (
	ringSize      = 256 << 10
	ringAlignment = 64
)

// A ring is a command queue's own pinned memory. Small copies go through it, in order with the kernels and without
// waiting. Each sync empties it.
type ring struct {
	pinned
	used     int
	arrivals []arrival
}

// An arrival is a download that reaches the host at the next sync.
type arrival struct {
	region.Range
	from []byte
}

// record returns the start of the ring, which is set aside for reading the fault record.
func (r *ring) record() []byte { return r.memory[:faultBytes] }

// fits reports whether that many bytes can go through the ring.
func (r *ring) fits(size int) bool { return size <= len(r.memory)-faultBytes-r.used }

// take returns room for bytes that fit.
func (r *ring) take(size int) []byte {
	room := r.memory[faultBytes+r.used:][:size]
	r.used += (size + ringAlignment - 1) &^ (ringAlignment - 1)
	return room
}

// arriving reports whether a download has yet to reach a byte of host.
func (r *ring) arriving(host region.Range) bool {
	return slices.ContainsFunc(r.arrivals, func(a arrival) bool { return a.Overlaps(host) })
}

// deliver completes the downloads, whose commands are done.
func (r *ring) deliver() {
	for _, a := range r.arrivals {
		deliver(a.Bytes(), a.from)
	}
}

func (r *ring) reset() { r.used, r.arrivals = 0, region.Empty(r.arrivals) }
