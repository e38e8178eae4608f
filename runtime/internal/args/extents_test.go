package args

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// scattered returns extents whose sizes and gaps lie on both sides of a group's limits, and the same in a plain layout.
func scattered(r *rand.Rand) (all []found, byClass [classes][]extent, room int) {
	scale := []int{1, 3, 40, 600, 1 << 14, 1 << 17}[:1+r.IntN(6)]
	distance := func() uintptr {
		if len(scale) > 4 && r.IntN(8) == 0 {
			return 1<<16 - 20 + uintptr(r.IntN(40))
		}
		return uintptr(r.IntN(scale[r.IntN(len(scale))]))
	}
	at, first := uintptr(1<<20), r.IntN(int(classes))
	for range 1 + r.IntN(3<<r.IntN(12)) {
		start := at + distance()
		at = start + 1 + distance()
		all = append(all, found{start, at, class(first + r.IntN(int(classes)-first))})
	}
	for c := range classes {
		for _, e := range all {
			if e.class == c {
				byClass[c] = append(byClass[c], extent{e.start, e.end, room + int(e.start%granule)})
				room += int((e.end+granule-1)/granule-e.start/granule) * granule
			}
		}
	}
	return all, byClass, room
}

func TestExtentTableAgreesWithAList(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 300 {
		all, byClass, room := scattered(r)
		table, list := newExtentTable(all), slices.Concat(byClass[:]...)
		if got := table.offsetOf(classes); got != room {
			t.Fatalf("round %d: the storage has %d bytes, want %d", round, got, room)
		}
		for _, e := range list {
			if got, _ := table.around(e.start, e.end); got != e {
				t.Fatalf("round %d: got %v, want %v", round, got, e)
			}
		}
		for range 50 {
			near := list[r.IntN(len(list))]
			edge := r.IntN(2)*near.size() + r.IntN(5) - 2
			start, from, size := near.start+uintptr(edge), near.offset+edge, 1+r.IntN(1<<r.IntN(20))
			end := start + uintptr(size)

			var around extent
			var parts, stored, gotParts, gotStored []extent
			for _, e := range list {
				if e.start <= start && end <= e.end {
					around = e
				}
				if e.start < end && start < e.end {
					parts = append(parts, e.clip(start, end))
				}
				if first, last := max(from, e.offset), min(from+size, e.offset+e.size()); first < last {
					stored = append(stored, extent{e.start + uintptr(first-e.offset), e.start + uintptr(last-e.offset), first})
				}
			}
			got, ok := table.around(start, end)
			table.parts(start, end, func(e extent) { gotParts = append(gotParts, e) })
			table.stored(from, from+size, func(e extent) { gotStored = append(gotStored, e) })
			if got != around || ok != (around != extent{}) || !slices.Equal(gotParts, parts) || !slices.Equal(gotStored, stored) {
				t.Fatalf("round %d, %d bytes near %v: got %v, %v and %v; want %v, %v and %v",
					round, size, near, got, gotParts, gotStored, around, parts, stored)
			}
		}
	}
}
