package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

// vendors returns a folder with the system's vendor files if asked, and with bad.icd, which names the file driver.
func vendors(t *testing.T, withSystems bool) (dir, driver string) {
	t.Helper()
	dir = t.TempDir()
	driver = filepath.Join(dir, "driver.so")
	if withSystems {
		files, err := vendorFiles()
		must(t, err)
		for _, file := range files {
			must(t, os.Symlink(file, filepath.Join(dir, filepath.Base(file))))
		}
	}
	must(t, os.WriteFile(filepath.Join(dir, "bad.icd"), []byte(driver+"\n"), 0o600))
	t.Setenv("OCL_ICD_VENDORS", dir+"/")
	return dir, driver
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// truncatedLibrary returns the first page of a shared library, as a full disk leaves it. Loading that is a bus error.
func truncatedLibrary(t *testing.T) []byte {
	t.Helper()
	maps, err := os.ReadFile("/proc/self/maps")
	must(t, err)
	library, err := os.ReadFile(string(regexp.MustCompile(`/\S*/libc[.-]\S*`).Find(maps)))
	must(t, err)
	return library[:4096]
}

func TestDevicesSurvivesADriverThatCrashes(t *testing.T) {
	for _, withSystems := range []bool{true, false} {
		dir, driver := vendors(t, withSystems)
		must(t, os.WriteFile(driver, truncatedLibrary(t), 0o600))
		for _, choice := range []string{"", "go"} {
			t.Setenv("GOKERNEL_DEVICE", choice)
			out, err := exec.CommandContext(t.Context(), "gokernel", "devices").CombinedOutput()
			got := string(out)
			if err != nil || !strings.Contains(got, "vendor file "+filepath.Join(dir, "bad.icd")+" crashes while loading") ||
				strings.Count(got, "while loading") != 1 || !strings.Contains(got, "Go (Go)") || strings.Contains(got, "compute units") != withSystems {
				t.Errorf("with GOKERNEL_DEVICE=%s: %v\n%s", choice, err, got)
			}
		}
	}
}

func TestDevicesSurvivesADriverThatHangs(t *testing.T) {
	dir, driver := vendors(t, false)
	must(t, syscall.Mkfifo(driver, 0o600)) // opening it waits for a writer
	s := survey{self: "gokernel", scratch: t.TempDir(), limit: time.Second}
	_, findings, err := s.run(t.Context())
	if err != nil || len(findings) != 1 || !strings.Contains(findings[0], filepath.Join(dir, "bad.icd")+" hangs while loading") {
		t.Errorf("got %q, %v", findings, err)
	}
}
