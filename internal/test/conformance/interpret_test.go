package conformance

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/internal/test/scratch"
)

// TestCorpusAfterEveryPass needs no driver. It runs the corpus's own tests, and each launch that they make goes through
// the interpreter too.
func TestCorpusAfterEveryPass(t *testing.T) {
	t.Parallel()
	m, binary := module(t, "corpus"), filepath.Join(t.TempDir(), "corpus.test")
	must(t, m.Generate(t.Context()))
	must(t, m.LinkInterpreter(t.Context(), "corpus"))
	_, err := m.Go(t.Context(), "test", "-c", "-vet=off", "-ldflags=-s -w", "-tags", scratch.InterpretTag, "-o", binary)
	must(t, err)
	report, err := m.Interpret(t.Context(), binary)
	for _, name := range slices.Sorted(maps.Keys(report.Counts)) {
		t.Logf("%8d %s", report.Counts[name], name)
	}
	must(t, err)
}
