package corpus

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestHugeLengths(t *testing.T) { cases{inGo: lengthCase, launch: launchHugeLengths}.run(t) }

// Generated code takes the host's lengths to have a limit, so a device that runs it must refuse every longer slice.
func TestHugeLengthsFromTheHost(t *testing.T) {
	for huge := range 3 {
		var lengths [3][]nothing
		lengths[huge] = make([]nothing, math.MaxInt)
		far := &nothingsIn{rows: lengths[1:2]}
		far.other, launchNothings = far, lengths[2]
		q, out := open(t), make([]bool, 3)
		launchHostLengths(q, runtime.Range(1), out, nothingsIn{lengths[:1], far})
		switch fault := outcome(q); {
		case q.Device().Kind() != runtime.Go:
			if !strings.Contains(fault, "the limit") {
				t.Errorf("slice %d: got %v and %q, want a refusal", huge, out, fault)
			}
		case fault != "" || slices.Index(out, true) != huge:
			t.Errorf("slice %d: got %v and %q", huge, out, fault)
		}
	}
}

func TestChainOfOffsets(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int {
		out, text := make([]int, 48), make([]byte, 400)
		for i := range text {
			text[i] = byte(i*74 + 3)
		}
		launchSkipFields(q, runtime.Range(len(out)), out, text)
		return out
	})
}
