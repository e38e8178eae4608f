package runtime_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/gokernel/gokernel/internal/test/rig"
)

// children are what a test can run in a process of its own, where no driver is loaded yet.
var children = map[string]func() error{}

func TestMain(m *testing.M) {
	if child := children[os.Getenv("RUNTIME_TEST_CHILD")]; child != nil {
		if err := child(); err != nil {
			println("error:", err.Error())
		}
		return
	}
	os.Exit(rig.Main(m))
}

// runChild returns all that a child writes.
func runChild(t *testing.T, name string, env ...string) string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self)
	cmd.Env = append(append(os.Environ(), "RUNTIME_TEST_CHILD="+name, "GOKERNEL_DEVICE="), env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func count(n int) []int32 { return rig.Fill(n, func(i int) int32 { return int32(i) }) }
