package corpus

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestPointerInCopy(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int32 {
		out := make([]int32, 4)
		launchPointerInCopy(q, runtime.Range(len(out)), out)
		return out
	})
}

func TestMovingLimit(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int32 {
		limits := []int32{-1, 0, 1, 7, 30}
		launchMovingLimit(q, runtime.Range(len(limits)), limits)
		return limits
	})
}

func TestOneField(t *testing.T) {
	beside(t, func(q *runtime.Queue) []span {
		out := []span{{1, 2}, {3, 4}, {5, 6}}
		launchOneField(q, runtime.Range(len(out)), out)
		return out
	})
}

func TestRoundsByPath(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int32 {
		out := make([]int32, 8)
		launchRoundsByPath(q, runtime.Range(len(out)).Group(4), out, 3)
		return out
	})
}

func TestFirstBadPick(t *testing.T) {
	q := open(t)
	launchSumOfPicks(q, runtime.Range(1), make([]int32, 1), []int32{1, 2}, []int32{1, 7, 0, 9, 1}, []int32{0, 5})
	if fault := outcome(q); !strings.HasSuffix(fault, "index out of range [7] with length 2") {
		t.Errorf("got %q", fault)
	}
}
