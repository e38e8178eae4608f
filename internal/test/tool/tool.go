// Package tool finds the programs, apart from Go and a driver, that some checks need.
//
// A check whose tool is missing fails. It is left out only if scripts/with-tools has found that this system lacks the
// tool, in which case that script names the check as not run.
package tool

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Lacks reports whether the checks that need a tool are to be left out.
func Lacks(name string) bool { return slices.Contains(strings.Fields(os.Getenv("TEST_LACKS")), name) }

// Need skips the rest of a test if the tool is lacking.
func Need(t testing.TB, name string) {
	t.Helper()
	if Lacks(name) {
		t.Skipf("not run: this system has no %s", name)
	}
}

// Clang returns the command for clang. The one that Debian's PoCL brings has its version in its name.
func Clang() string {
	versioned, _ := filepath.Glob("/usr/bin/clang-[0-9]*") // only a bad pattern fails
	return append(versioned, "clang")[0]
}

// Oclgrind returns the variables that have a process run its kernels in that simulator, and look for races. It is then
// the only driver, since its LLVM and PoCL's cannot share a process.
func Oclgrind(t testing.TB) []string {
	t.Helper()
	Need(t, "oclgrind")
	const driver = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
	if _, err := os.Stat(driver); err != nil {
		t.Fatalf("%v; make test installs Oclgrind, or names this check as not run", err)
	}
	return []string{"GOKERNEL_DEVICE=Oclgrind", "OCL_ICD_VENDORS=" + driver, "OCLGRIND_DATA_RACES=1"}
}
