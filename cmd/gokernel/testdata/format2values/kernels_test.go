package format2values

import (
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func open(t *testing.T, options ...runtime.Option) *runtime.Queue {
	t.Helper()
	q, err := runtime.Open(options...)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func TestValuesInAndOut(t *testing.T) {
	q, got, shouts, rows := open(t), make([]int, 6), make([]shout, 2), [][]byte{make([]byte, 0, 4)}
	launchMeasure(q, got[:2], []shape{&square{2}, group{&square{1}, group{&square{3}}}}, double)
	launchPrice(q, got[2:4], []string{"tea", "gold"}, map[string]int{"tea": 7})
	launchMiddle(q, got[4:5], []int{1_000_000})
	launchMark(q, got[5:], []int{0}, rows)
	launchExclaim(q, shouts, []string{"go", ""})
	if err := q.Close(); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got, []int{8, 20, 7, 0, 1_500_000, 1}) || rows[0][:1][0] != 'x' {
		t.Errorf("got %v and %q", got, rows[0][:1])
	}
	if !slices.Equal(shouts, []shout{{"go!", "go", nil}, {"nothing", "", errEmpty}}) {
		t.Errorf("got %v", shouts)
	}
}

func TestRunningOut(t *testing.T) {
	q := open(t, runtime.Heap(4096), runtime.Require(runtime.GPU, runtime.CPU))
	launchMiddle(q, make([]int, 1), []int{1000})
	if err := q.Close(); err == nil || !strings.Contains(err.Error(), "kernels.go:32: kernel middle, item (0, 0, 0): out of memory") {
		t.Errorf("got %v", err)
	}
}
