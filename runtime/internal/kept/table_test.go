package kept

import (
	"runtime"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/internal/region"
)

func TestRowsOfAnArrayShareOneCleanup(t *testing.T) {
	var table Table
	array := make([]int64, 4000)
	for row := range slices.Chunk(array, 4) {
		r := region.Of(row)
		if _, _, err := table.Hold(r, func() (*Memory, error) { return New(r.Start(), r.Size), nil }); err != nil {
			t.Fatal(err)
		}
	}
	if table.Collect(); len(table.allocations) != 1 || !table.Overlaps(region.Of(array[3999:])) {
		t.Errorf("%d allocations are followed", len(table.allocations))
	}
	runtime.KeepAlive(array)

	table.Collect()
	table.mu.Lock()
	defer table.mu.Unlock()
	if len(table.allocations) != 0 || !table.entries.IsEmpty() {
		t.Error("the rows outlive their array")
	}
}
