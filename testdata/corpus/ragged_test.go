package corpus

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

// newRaggedData has rows of up to that length, some of them empty, which start at every alignment.
func newRaggedData(items, longest int) raggedData {
	r := rand.New(rand.NewPCG(uint64(items), 8))
	floats := func(n int) []float32 {
		return mapped(counting(n, 0), func(int) float32 { return float32(r.NormFloat64()) })
	}
	d := raggedData{query: floats(longest), out: make([]float32, items)}
	for i := range items {
		n := []int{longest, r.IntN(longest), 0, r.IntN(longest), r.IntN(9)}[i%5]
		d.rows = append(d.rows, floats(n + i%4)[i%4:])
		text := mapped(counting(n+i%16, 0), func(int) byte { return byte(r.IntN(200)) })
		d.texts = append(d.texts, string(text)[i%16:])
		points := mapped(counting(n, 0), func(int) struct{ x, y int32 } { return struct{ x, y int32 }{r.Int32(), r.Int32()} })
		d.tracks = append(d.tracks, &raggedTrack{points, i%7 != 1})
	}
	return d
}

func TestRaggedRows(t *testing.T) {
	both := []string{"staged", "split"}
	for _, c := range []struct {
		name     string
		launch   func(*runtime.Queue, runtime.Grid, raggedData)
		variants []string
		spoil    func(d *raggedData) // so that item 5 alone faults
	}{
		{"raggedScore", launchRaggedScore, both, func(d *raggedData) { d.rows[5] = append(d.rows[5], 1, 2) }},
		{"raggedTwice", launchRaggedTwice, both[:1], nil},
		{"raggedScan", launchRaggedScan, both[:1], func(d *raggedData) { d.texts[5] = string(append(slices.Repeat([]byte{9}, 200), 250, 0)) }},
		{"raggedTracks", launchRaggedTracks, both[:1], func(d *raggedData) { d.tracks[5] = nil }},
	} {
		for _, variant := range c.variants {
			t.Run(variant+"/"+c.name, func(t *testing.T) {
				q, inGo := forced(t, variant, c.name), goQueue(t)
				sizes := [][2]int{{9, 210}, {131, 200}, {70, 20}, {9, 1100}}
				for _, size := range sizes[:scaled(len(sizes))] {
					got, want := newRaggedData(size[0], size[1]), newRaggedData(size[0], size[1])
					run := func() (string, string) {
						c.launch(q, runtime.Range(size[0]), got)
						c.launch(inGo, runtime.Range(size[0]), want)
						return outcome(q), outcome(inGo)
					}
					if a, b := run(); a+b != "" || !slices.Equal(got.out, want.out) {
						t.Fatalf("%v: got %q and %v\nwant %q and %v", size, a, got.out, b, want.out)
					}
					if c.spoil != nil {
						c.spoil(&got)
						c.spoil(&want)
						if a, b := run(); a != b || b == "" {
							t.Fatalf("%v: got the fault %q, want %q", size, a, b)
						}
					}
				}
			})
		}
	}
}
