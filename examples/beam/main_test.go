package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
)

func TestPipeline(t *testing.T) {
	const batches = 3
	var want []string
	for index := range batches {
		best := slices.MaxFunc(batch(index), func(a, b int64) int { return int(steps(a) - steps(b)) })
		want = append(want, fmt.Sprintf("%d takes %d steps\n", best, steps(best)))
	}
	beam.Init()
	output := filepath.Join(t.TempDir(), "longest.txt")
	if err := run(t.Context(), "direct", output, batches); err != nil {
		t.Fatal(err)
	}
	written, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(want)
	if got := slices.Sorted(strings.Lines(string(written))); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
