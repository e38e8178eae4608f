package corpus

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

// A teamSize is a range, and a kernel's n and m.
type teamSize struct{ x, y, n, m int }

// A teamCase is launches of a kernel that must take one variant, and agree with Go.
type teamCase struct {
	variant, name string
	launch        func(*runtime.Queue, runtime.Grid, teamData)
	sizes         []teamSize
}

func (c teamCase) run(t *testing.T) {
	t.Run(c.variant+"/"+c.name, func(t *testing.T) {
		q, inGo := forced(t, c.variant, c.name), goQueue(t)
		for _, size := range c.sizes[:scaled(len(c.sizes))] {
			got, want := size.data(), size.data()
			c.launch(q, runtime.Range(size.x, size.y), got)
			c.launch(inGo, runtime.Range(size.x, size.y), want)
			wait(t, q)
			wait(t, inGo)
			if !slices.Equal(got.out, want.out) || !slices.Equal(got.bins, want.bins) || *got.totals != *want.totals ||
				!slices.EqualFunc(got.results, want.results, func(a, b float32) bool { return word(a) == word(b) }) {
				t.Errorf("%+v:\n got %.500s\nwant %.500s", size, got.show(), want.show())
			}
		}
	})
}

// Each case must run in its schedule. Sizes go just past a tile or a chunk, and a simulator gets only the first.
func TestTeams(t *testing.T) {
	products := []teamSize{{19, 3, 18, 0}, {131, 5, 35, 0}, {2, 130, 16, 0}, {3, 3, 1, 0}}
	rows, long := []teamSize{{3, 1, 261, 0}, {131, 1, 37, 0}, {2, 1, 1, 0}}, []teamSize{{1, 1, 1100, 0}, {2, 1, 8300, 0}, {3, 1, 5, 0}}
	staged := []teamSize{{5, 1, 37, 0}, {131, 1, 65, 0}, {256, 1, 1, 0}}
	for _, c := range []teamCase{
		{"tiled", "rowProducts", launchRowProducts, products},
		{"tiled", "shortestPaths", launchShortestPaths, products},
		{"tiled", "nearestRow", launchNearestRow, []teamSize{{5, 1, 17, 35}, {131, 1, 3, 67}}},
		{"split", "firstMaximum", launchFirstMaximum, rows},
		{"split", "centreRow", launchCentreRow, rows},
		{"split", "firstMaximum", launchFirstMaximum, long},
		{"split", "centreRow", launchCentreRow, long},
		{"spread", "columnTotals", launchColumnTotals, []teamSize{{3, 1, 131, 0}, {11, 1, 1100, 0}, {9, 1, 0, 0}}},
		{"staged", "centreRow", launchCentreRow, staged},
		{"staged", "hashInPlace", launchHashInPlace, staged},
		{"tiled", "rowAngles", launchRowAngles, products},
		{"split", "oddPart", launchOddPart, []teamSize{{3, 1, 37, 0}, {9001, 1, 37, 0}}},
		{"staged", "oddPart", launchOddPart, staged[:2]},
		{"split", "fourSums", launchFourSums, rows},
		{"staged", "fourSums", launchFourSums, staged},
		{"split", "rotateRowTriples", launchRotateRowTriples, rows[:2]},
		{"staged", "rotateRowTriples", launchRotateRowTriples, staged[:2]},
		{"split", "maskedImageSum", launchMaskedImageSum, []teamSize{{3, 1, 70, 3}, {2, 1, 8300, 41}}},
		{"staged", "maskedImageSum", launchMaskedImageSum, []teamSize{{5, 1, 70, 3}, {131, 1, 65, 2}}},
		{"combined", "countKeys", launchCountKeys, []teamSize{{700, 1, 1, 2000}, {16500, 1, 1, 2001}}},
		{"combined", "gatherTotals", launchGatherTotals, []teamSize{{67, 5, 1, 0}, {3, 259, 1, 0}}},
	} {
		c.run(t)
	}
}

// A thread of a team runs many items, and must name the one that faults.
func TestTeamNamesTheItemThatFaults(t *testing.T) {
	q := forced(t, "combined", "countKeys")
	for _, item := range []int{0, 300, 699} {
		d := teamSize{700, 1, 1, 2000}.data()
		d.ints[item] = 1000
		launchCountKeys(q, runtime.Range(700), d)
		f, ok := errors.AsType[*runtime.Fault](q.Wait(t.Context()))
		if !ok || f.Item.X != item || f.Message != "index out of range [2000] with length 2000" {
			t.Errorf("item %d: got %v", item, f)
		}
	}
}

// forced opens a queue on which every launch of a kernel must take one variant.
func forced(t *testing.T, variant, kernel string) *runtime.Queue {
	if has := variantsOf(t, kernel); !slices.Contains(has, variant) {
		t.Fatalf("its variants are %v", has)
	}
	t.Setenv("GOKERNEL_VARIANT", variant)
	return open(t, runtime.Observe(func(e runtime.Event) {
		if e.Kind == runtime.LaunchEvent && e.Device.Kind() != runtime.Go && e.Variant != variant {
			t.Errorf("a launch took the %s variant", e.Variant)
		}
	}))
}

// data has ties and both zeros among its floats, and a NaN in the second row.
func (s teamSize) data() teamData {
	length := max(max(s.x, s.y, s.m)*s.n, 2*s.x*s.y)
	d := teamData{ints: randomInts[int32](length), out: randomInts[int32](length + 1), totals: new(teamTotals), n: s.n, m: s.m}
	d.bins = randomInts[int32](s.m)
	for i, v := range d.ints {
		d.floats, d.results = append(d.floats, float32(v%8)*-0.3), append(d.results, float32(i))
		if v%2 == 0 {
			d.floats[i] = -d.floats[i]
		}
	}
	if second := s.n + s.n/2; s.x > 1 {
		d.floats[second] = float32(math.NaN())
	}
	return d
}

func (d teamData) show() string {
	return fmt.Sprint(*d.totals, d.out[:min(len(d.out), 40)], d.bins, d.results)
}
