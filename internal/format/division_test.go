package format

import (
	"testing"

	"github.com/gokernel/gokernel/internal/format/guard"
)

func TestDivide(t *testing.T) {
	rows := Teamwork{Team: 256, Tile: [3]int{1, 1, 1}, Teams: 16, Scale: [3]int{5}, Trips: []int{0}, Reach: 4096, Passes: 2, Partials: 8}
	ordered, large, atomics := rows, rows, Teamwork{Team: 256, Tile: [3]int{32, 8, 1}, Teams: 8, Scale: [3]int{1: 6}}
	ordered.Passes, ordered.Least, large.Partials = 0, 2, MaxPartials/16
	for name, c := range map[string]struct {
		Teamwork
		size   [3]int
		trips  int64
		want   Division
		groups [3]int
	}{
		"a row fills a team":         {rows, [3]int{1 << 20, 1, 1}, 4096, Division{}, [3]int{1 << 20, 1, 1}},
		"shorter rows share one":     {rows, [3]int{1<<20 + 1, 1, 1}, 1000, Division{Scale: 2}, [3]int{1<<18 + 1, 1, 1}},
		"up to the limit":            {rows, [3]int{1 << 20, 1, 1}, 3, Division{Scale: 5}, [3]int{1 << 15, 1, 1}},
		"while the device is busy":   {rows, [3]int{400, 1, 1}, 3, Division{Scale: 3}, [3]int{50, 1, 1}},
		"a few long rows take parts": {rows, [3]int{3, 1, 1}, 1 << 30, Division{Parts: 6}, [3]int{192, 1, 1}},
		"that each have work":        {rows, [3]int{3, 2, 1}, 20_000, Division{Parts: 2}, [3]int{12, 2, 1}},
		"and room for results":       {large, [3]int{3, 1, 1}, 1 << 30, Division{Parts: 2}, [3]int{12, 1, 1}},
		"unless they keep an order":  {ordered, [3]int{3, 1, 1}, 1 << 30, Division{}, [3]int{3, 1, 1}},
		"then long rows share too":   {ordered, [3]int{1 << 20, 1, 1}, 1 << 30, Division{Scale: 2}, [3]int{1 << 18, 1, 1}},
		"a tile grows along Y":       {atomics, [3]int{320, 640, 1}, 0, Division{Scale: 3}, [3]int{10, 10, 1}},
	} {
		d := c.Divide(c.size, []guard.Interval{guard.Point(c.trips)}, 10)
		if groups := c.Groups(c.size, d); d != c.want || groups != c.groups {
			t.Errorf("%s: got %+v and %v groups, want %+v and %v", name, d, groups, c.want, c.groups)
		}
		if first, last := c.PassRange(d); (first < last) != (d.Parts > 0) || last != max(c.Passes-1, 0) {
			t.Errorf("%s: passes %d to %d", name, first, last)
		}
	}
}
