package corpus

import (
	"strings"
	"testing"
	"time"

	"github.com/gokernel/gokernel/runtime"
)

func TestVariables(t *testing.T) { cases{inGo: variableCase, launch: launchVariables}.run(t) }

func TestArgumentsThatPointToVariables(t *testing.T) {
	defer func(scale uint64) { settings.scale = scale }(settings.scale)
	settings.scale += callHook()
	for _, p := range []*uint64{&quartet[2], &chainEnd.value, &fixed.limit, new(uint64), nil} {
		beside(t, func(q *runtime.Queue) []uint64 {
			out := make([]uint64, 5)
			launchFindsVariables(q, runtime.Range(4), p, out[:4])
			launchFindsBuiltIn(q, runtime.Range(1), p, out[4:])
			return out
		})
	}
}

func TestChangedTableFailsTheLaunch(t *testing.T) {
	first := figures[0].(*tile)
	first.side++
	defer func() { first.side-- }()
	q := open(t)
	launchVariables(q, runtime.Range(1), "structTable", []uint64{0}, []uint64{0}, make([]uint64, 1))
	if got := outcome(q); !strings.Contains(got, "initial value of corpus.figures") {
		t.Errorf("got %q", got)
	}
}

// The device comes first, and nothing has used the local zone before.
func TestLocalTime(t *testing.T) {
	t.Setenv("TZ", "Asia/Tokyo")
	q, out := open(t), make([]int64, 1)
	launchMidnights(q, runtime.Range(1), out)
	wait(t, q)
	if _, east := time.Date(2000, 1, 1, 0, 0, 0, 0, time.Local).Zone(); out[0] != -int64(east) {
		t.Errorf("got %d, want %d", out[0], -east)
	}
}
