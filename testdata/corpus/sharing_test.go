package corpus

import (
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestCopiesOfCodeMeet(t *testing.T) {
	q := open(t)
	for which, name := range meetings {
		const group = 6
		out := make([]int32, 2*group)
		launchMeet(q, runtime.Range(len(out)).Group(group), out, []int32{0, 1, 4, 3}, which)
		if got := outcome(q); got != "" || slices.ContainsFunc(out, func(n int32) bool { return n != group }) {
			t.Errorf("%s: got %v and the fault %q, want %d in each", name, out, got, group)
		}
	}
}

func TestDeferredAtDifferentBarriers(t *testing.T) {
	q := open(t)
	launchPartWays(q, runtime.Range(4).Group(4), []int32{1, 0, 1, 1}, false)
	if got := outcome(q); !strings.Contains(got, "different barriers") {
		t.Errorf("got %q", got)
	}
}

func TestFaultWithBarrierDeferred(t *testing.T) {
	q := open(t)
	launchPartWays(q, runtime.Range(4).Group(4), []int32{1, 0, 1, 1}, true)
	if got := outcome(q); !strings.HasSuffix(got, "integer divide by zero") {
		t.Errorf("got %q", got)
	}
}

func TestLocalSliceOnlyWhereReached(t *testing.T) {
	q := open(t)
	for _, c := range []struct {
		n, parts int
		forced   bool
		want     int
		fault    string
	}{
		{n: 64, parts: 4, want: 16},
		{n: 1 << 40, parts: 1},
		{n: -5, parts: 1},
		{n: 100, parts: 0},
		{n: 100, parts: 2, forced: true, want: 50},
		{n: 8, parts: 0, fault: "integer divide by zero"},
		{n: 8, parts: -1, fault: "makeslice: len out of range"},
	} {
		out := make([]int, 2)
		launchScratchIfSmall(q, runtime.Range(2), out, c.n, c.parts, c.forced)
		if got := outcome(q); !strings.HasSuffix(got, c.fault) || c.fault == "" && (got != "" || out[1] != c.want) {
			t.Errorf("%+v: got %v and %q", c, out, got)
		}
	}
}

func TestLocalSliceInALoopThatNeverRuns(t *testing.T) {
	q, out := open(t), make([]int, 2)
	launchScratchInRounds(q, runtime.Range(2), out, 1<<40, 3, 2)
	launchScratchInRounds(q, runtime.Range(2), out, 50, 3, 4)
	if wait(t, q); out[1] != 100 {
		t.Errorf("got %v, want 100 in each", out)
	}
}

func TestLocalSliceOfOneLengthInEachLaunch(t *testing.T) {
	q := open(t)
	for large, want := range map[bool]int{false: 6, true: 80} {
		out := make([]int, 2)
		launchScratchOfChoice(q, runtime.Range(2), out, large)
		if wait(t, q); out[1] != want {
			t.Errorf("got %v, want %d", out, want)
		}
	}
}
