package parallel_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/gokernel/gokernel/internal/test/tool"
)

// TestRaces runs the kernels in a GPU's groups again, where races and divergent barriers are found: under Oclgrind.
func TestRaces(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.short", "-test.run=Properties/^int32$/groups")
	cmd.Env = append(os.Environ(), tool.Oclgrind(t)...)
	// Oclgrind reports on standard error, and leaves the exit status alone.
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != "PASS\n" {
		t.Errorf("%v\n%.4000s", err, out)
	}
}
