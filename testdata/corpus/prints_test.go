package corpus

import (
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

// The text goes to standard error, where the interpreter's harness compares it with Go's.
func TestPrints(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int {
		out := make([]int, 3)
		launchPrints(q, runtime.Range(len(out)), []string{"one", "世界", ""}, 1e21, out)
		wait(t, q) // or its text could land among what the harness captures of the other queue's
		return out
	})
}
