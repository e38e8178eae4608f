package corpus

import (
	"flag"
	"fmt"
	"slices"
	"sort"
	"testing"

	"pgregory.net/rapid"

	"github.com/gokernel/gokernel/runtime"
)

type guarded func(q *runtime.Queue, grid runtime.Grid, p numbersIn, in []int32, out []int64)

// Whenever a guard holds, Go must not panic, and every variant must give Go's results.
func TestGuard(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": fmt.Sprint(scaled(300)), "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			f.Value.Set(value)
		}
	}
	for name, launch := range map[string]guarded{
		"strided": launchStrided, "clamped": launchClamped, "triangular": launchTriangular, "offsets": launchOffsets,
		"idle": launchIdle, "stalled": launchStalled,
	} {
		t.Run(name, func(t *testing.T) {
			queues := map[string]*runtime.Queue{}
			for _, variant := range variantsOf(t, name) {
				t.Setenv("GOKERNEL_VARIANT", variant)
				queues[variant] = open(t)
			}
			inGo := goQueue(t)
			rapid.Check(t, func(t *rapid.T) { launch.agrees(t, inGo, queues) })
			stats := queues["fast"].Stats()
			t.Logf("%d of %d launches were fast", stats.Fast, stats.Launches)
			if queues["fast"].Device().Kind() != runtime.Go && !testing.Short() && (stats.Fast == 0 || stats.Fast == stats.Launches) {
				t.Error("the guard always gave the same answer")
			}
		})
	}
}

var guardData = randomInts[int32](1 << 12)

func (launch guarded) agrees(t *rapid.T, inGo *runtime.Queue, queues map[string]*runtime.Queue) {
	width, height := rapid.IntRange(1, 37).Draw(t, "width"), rapid.IntRange(1, 9).Draw(t, "height")
	small := rapid.IntRange(-2, 20)
	big := rapid.SampledFrom([]int{0, 1 << 30, 1 << 31, -1 << 31, 1 << 32, -1 << 63}).Draw(t, "edge") - rapid.IntRange(-3, 99).Draw(t, "below")
	p := numbersIn{n: small.Draw(t, "n"), step: small.Draw(t, "step"), big: big, near: big - rapid.IntRange(-1, 2).Draw(t, "apart")}
	run := func(q *runtime.Queue, read, written int) (out []int64, fault string) {
		out = make([]int64, width*height+2)
		launch(q, runtime.Range(width, height), p, guardData[:read], out[:written])
		return out, outcome(q)
	}
	needed := sort.Search(len(guardData)-1, func(n int) bool {
		_, fault := run(inGo, n, width*height)
		return fault == ""
	})
	spare := rapid.SampledFrom([]int{0, 0, 0, -1, 1})
	read, written := max(needed+spare.Draw(t, "spare input"), 0), width*height+spare.Draw(t, "spare output")
	want, panicked := run(inGo, read, written)
	for variant, q := range queues {
		got, fault := run(q, read, written)
		if (fault == "") != (panicked == "") || fault == "" && !slices.Equal(got, want) {
			t.Fatalf("%s variant:\n got %q %v\nwant %q %v", variant, fault, got, panicked, want)
		}
	}
}
