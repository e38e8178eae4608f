package corpus

import (
	"errors"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestLoopsThatLeaveEarly(t *testing.T) {
	// With these m, all items leave in the first chunk, some in each, and hardly any.
	rows := []teamSize{{5, 1, 37, 20}, {131, 1, 133, 1}, {131, 1, 133, 40}, {67, 1, 65, 9000}, {3, 1, 1, 2}}
	for _, c := range []teamCase{
		{"staged", "hashUpToMark", launchHashUpToMark, rows},
		{"staged", "findBackwards", launchFindBackwards, append(rows, teamSize{131, 1, 133, 9})},
		{"staged", "translateRow", launchTranslateRow, []teamSize{{5, 1, 37, 64}, {131, 1, 65, 64}, {3, 1, 1, 64}}},
	} {
		c.run(t)
	}
}

func TestStagedLoopReportsItsFirstFault(t *testing.T) {
	q := forced(t, "staged", "translateRow")
	const rows, width = 67, 70
	for _, at := range [][2]int{{0, 0}, {40, 33}, {rows - 1, width - 1}} {
		d := teamSize{rows, 1, width, 40}.data()
		clear(d.ints)
		row := rowAt(d.ints, at[0], width)
		row[width-1] = 52
		row[at[1]] = 41
		launchTranslateRow(q, runtime.Range(rows), d)
		f, ok := errors.AsType[*runtime.Fault](q.Wait(t.Context()))
		if !ok || f.Item.X != at[0] || f.Message != "index out of range [41] with length 40" {
			t.Errorf("at %v: got %v", at, f)
		}
	}
}

func TestProductsOverOtherPlanes(t *testing.T) {
	for _, c := range []teamCase{
		{"tiled", "flatProduct", launchFlatProduct, []teamSize{{19 * 3, 1, 18, 19}, {131 * 130, 1, 3, 131}, {5, 1, 1, 1}}},
		{"tiled", "flatDistances", launchFlatDistances, []teamSize{{64 * 3, 1, 18, 0}, {64 * 131, 1, 3, 0}}},
		{"tiled", "overlap", launchOverlap, []teamSize{{19, 3, 18, 0}, {131, 37, 17, 0}}},
		{"tiled", "turnedProduct", launchTurnedProduct, []teamSize{{19, 3, 18, 0}, {131, 37, 17, 0}}},
	} {
		c.run(t)
	}
}

func TestRowsBackwards(t *testing.T) {
	teamCase{"staged", "discountBackwards", launchDiscountBackwards, []teamSize{{5, 1, 37, 0}, {131, 1, 70, 0}, {67, 1, 64, 0}, {3, 1, 3, 0}}}.run(t)
}

func TestCombinedRecords(t *testing.T) {
	runsAs(t, "combined", "totalVisits", launchTotalVisits, layout{runtime.Range(701), 3, 8, 701}, layout{runtime.Range(1), -40000, 8, 1})
}
