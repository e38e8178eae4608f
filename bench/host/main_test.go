package main

import (
	"os"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) != "" || os.Getenv(manyVariable) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// Each benchmark compares its results itself.
func TestEveryBenchmarkRuns(t *testing.T) {
	t.Setenv("GOKERNEL_DEVICE", "opencl")
	var out strings.Builder
	b := &bench{ctx: t.Context(), out: &out, bytes: 1 << 20, runs: 1, launches: 100}
	if err := b.run(nil); err != nil {
		t.Fatal(err)
	}
	if rows := strings.Count(out.String(), ", over "); rows != 19 || strings.Count(out.String(), shapes[0].name) != 2*3 {
		t.Errorf("%d rows in:\n%s", rows, &out)
	}
}
