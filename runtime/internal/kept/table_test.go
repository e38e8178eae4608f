package kept

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/gokernel/gokernel/internal/region"
)

func TestRowsOfAnArrayShareOneCleanup(t *testing.T) {
	var table Table
	array := make([]int64, 4000)
	for row := range slices.Chunk(array, 4) {
		hold(t, &table, row)
	}
	if table.Collect(); len(table.allocations) != 1 || !table.Overlaps(region.Of(array[3999:])) {
		t.Errorf("%d allocations are followed", len(table.allocations))
	}
	runtime.KeepAlive(array)

	table.Collect()
	table.mu.Lock()
	defer table.mu.Unlock()
	if !table.entries.IsEmpty() {
		t.Error("the rows outlive their array")
	}
}

func hold(t *testing.T, table *Table, s []int64) *Entry {
	t.Helper()
	r := region.Of(s)
	e, _, err := table.Hold(r, nil, func() (*Memory, error) { return New(r.Start(), r.Size), nil })
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestRowsKeptInTurnShareOneCleanup(t *testing.T) {
	var table Table
	array := make([]int64, 4000)
	first := hold(t, &table, array[2000:])
	first.Close()
	for row := range slices.Chunk(array, 4) {
		e := hold(t, &table, row)
		if e.Close(); e.within != first.within {
			t.Fatal("the array is watched again")
		}
	}
}

// The collector alone must get through both steps: the batch, and then the cleanups.
func TestSmallObjectsEndWhetherClosedOrDropped(t *testing.T) {
	var table Table
	live := make([]int64, 8)
	kept := hold(t, &table, live)
	for i := range 1000 {
		if e := hold(t, &table, make([]int64, 8)); i%2 == 0 {
			e.Close()
		}
	}
	followed := func() int {
		table.mu.Lock()
		defer table.mu.Unlock()
		return len(table.allocations)
	}
	for start := time.Now(); followed() > 1; time.Sleep(time.Millisecond) {
		if runtime.GC(); time.Since(start) > time.Minute {
			t.Fatalf("%d objects are still followed", followed())
		}
	}
	if all := slices.Collect(table.entries.All()); !slices.Equal(all, []*Entry{kept}) || !table.Overlaps(region.Of(live)) {
		t.Errorf("%d entries are left, want only that of the live slice", len(all))
	}
}
