package format2software

import (
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

func TestInSoftware(t *testing.T) {
	q, err := runtime.Open(runtime.Require(runtime.GPU, runtime.CPU))
	if err != nil {
		t.Fatal(err)
	}
	var c, want counts
	got, roots := make([]float32, 9), make([]float32, 9)
	launchMixed(q, runtime.Range(len(got)), &c, got)
	if err := q.Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
	for i := range roots {
		want, roots[i] = counts{want.sum + 1<<(i+31)/7, want.next + 1}, kernel.Sqrt(float32(i+1))/7
	}
	if slices.Sort(got); c != want || !slices.Equal(got, roots) {
		t.Errorf("got %v and %v, want %v and %v", c, got, want, roots)
	}

	launchSwap(q, runtime.Range(1), &c.sum)
	if err := q.Close(); q.Device().Info().Atomics64 && (err != nil || c.sum != 1<<40) {
		t.Errorf("got %d and %v", c.sum, err)
	} else if !q.Device().Info().Atomics64 && (err == nil || !strings.Contains(err.Error(), "kernels.go:22:")) {
		t.Errorf("got %v, want an error with the line", err)
	}
}
