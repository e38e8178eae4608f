package conformance

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/test/scratch"
)

var (
	unchecked = regexp.MustCompile(`^(left out|inconclusive at the end):`)

	// An intrinsic need not compute what its Go function does, and a device refuses the slices of hostLengths.
	uncheckable = regexp.MustCompile(`: (intrinsics|hostLengths): |depends on the order of items`)
)

// interpret needs no driver. It runs the corpus's own tests on the Go device, and each launch that they make goes
// through the interpreter too.
func interpret(t *testing.T, m scratch.Module) {
	binary := filepath.Join(t.TempDir(), "corpus.test")
	_, err := m.Go(t.Context(), "test", "-c", "-vet=off", "-ldflags=-s -w", "-tags", scratch.InterpretTag, "-o", binary)
	must(t, err)
	report, err := m.Interpret(t.Context(), binary)
	must(t, err)
	for _, name := range slices.Sorted(maps.Keys(report.Counts)) {
		t.Logf("%8d %s", report.Counts[name], name)
		if unchecked.MatchString(name) && !uncheckable.MatchString(name) {
			t.Errorf("%d launches went unchecked: %s", report.Counts[name], name)
		}
	}
	wanted := []string{"fills honoured"}
	for _, variant := range format.VariantNames {
		wanted = append(wanted, "agreed in the end: "+variant)
	}
	for _, name := range wanted {
		if report.Counts[name] == 0 {
			t.Errorf("no launch counts as %q", name)
		}
	}
}
