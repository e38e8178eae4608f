package main

import (
	"os"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// Each benchmark compares its results itself.
func TestEveryBenchmarkRuns(t *testing.T) {
	t.Setenv("GOKERNEL_DEVICE", "opencl")
	var out strings.Builder
	if err := run(t.Context(), &out, 1<<20, 1, nil); err != nil {
		t.Fatal(err)
	}
	if rows := strings.Count(out.String(), ", over "); rows != 8 {
		t.Errorf("%d rows in:\n%s", rows, &out)
	}
}
