package parallel_test

import (
	"os"
	"os/exec"
	"testing"
)

// TestRaces runs the kernels in a GPU's groups again, where races and divergent barriers are found: under Oclgrind,
// in a process of its own, since its LLVM and PoCL's cannot share one.
func TestRaces(t *testing.T) {
	const driver = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
	if _, err := os.Stat(driver); err != nil {
		t.Fatal("oclgrind is missing; run: apt-get install oclgrind")
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.short", "-test.run=Properties/^int32$/groups")
	cmd.Env = append(os.Environ(), "GOKERNEL_DEVICE=Oclgrind", "OCL_ICD_VENDORS="+driver, "OCLGRIND_DATA_RACES=1")
	// Oclgrind reports on standard error, and leaves the exit status alone.
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != "PASS\n" {
		t.Errorf("%v\n%.4000s", err, out)
	}
}
