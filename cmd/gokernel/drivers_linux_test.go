package main

import (
	"context"
	"errors"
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

// A script stands in for the tool. It crashes in one check and hangs in another, and runs the real tool for a third.
func TestACheckThatCrashesOrHangsCostsOnlyItself(t *testing.T) {
	const script = `#!/bin/sh
case $GOKERNEL_DEVICES_CHECK in
"0 0") exec gokernel "$@" ;;
"0 1") echo the driver gave up >&2; kill -SEGV $$ ;;
"0 2") exec sleep 60 ;;
*) echo '{"Outcome": "ok"}' >"$GOKERNEL_DEVICES_CHILD" ;;
esac
`
	s := survey{self: filepath.Join(t.TempDir(), "tool"), scratch: t.TempDir(), checkLimit: checkLimit}
	must(t, os.WriteFile(s.self, []byte(script), 0o700))
	if r := s.check(t.Context(), 0, 0); r.Outcome != passed {
		t.Errorf("got %+v", r)
	}
	s.checkLimit = 2 * time.Second
	var report strings.Builder
	err := testDevices(t.Context(), &call{stdout: &report}, &s, listing{Devices: []device{{Kind: "GPU"}, {Kind: "Go"}}}, nil)
	for _, want := range []string{`CRASH +float32`, `segmentation fault.*\s+the driver gave up`, `HANG +float64`, `ok +tiled`} {
		if !errors.Is(err, errReported) || !regexp.MustCompile(want).MatchString(report.String()) {
			t.Fatalf("want %s; got %v\n%s", want, err, &report)
		}
	}
	over, cancel := context.WithCancel(t.Context())
	if cancel(); s.check(over, 0, 3).Outcome != late {
		t.Error("a check ran after the deadline")
	}
}
