package stale

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"
	"time"
)

func TestVersions(t *testing.T) {
	const lib, head = "example.com/lib", "module example.com/m\nrequire example.com/lib "
	for _, c := range []struct {
		name, goMod string
		built       *debug.Module
		stale       bool
	}{
		{name: "the same", built: &debug.Module{Path: lib, Version: "v1.0.0"}},
		{name: "another", built: &debug.Module{Path: lib, Version: "v1.1.0"}, stale: true},
		{name: "a folder", built: &debug.Module{Path: lib, Version: "v1.0.0", Replace: &debug.Module{Path: "../lib", Version: local}}, stale: true},
		{name: "a fork of another", built: &debug.Module{Path: "example.com/old", Version: "v0.1.0", Replace: &debug.Module{Path: lib, Version: "v1.0.0"}}},
		{name: "the program's list wins", goMod: head + "v1.1.0", built: &debug.Module{Path: lib, Version: "v1.0.0"}},
		{name: "a test with the same", goMod: head + "v1.0.0 // indirect"},
		{name: "a test with another", goMod: head + "v1.1.0", stale: true},
		{name: "a test where a higher one is required too", goMod: head + "v1.0.0\nrequire example.com/lib v1.0.1", stale: true},
		{name: "a test where it is required twice", goMod: head + "v1.0.0\nrequire example.com/lib v1.0.0"},
		{name: "a test with a folder", goMod: head + "v1.0.0\nreplace example.com/lib => ../lib", stale: true},
		{name: "a test with a fork", goMod: head + "v1.0.0\nreplace example.com/lib v1.0.0 => example.com/fork v1.0.0", stale: true},
		{name: "a test that goes back", goMod: head + "v1.1.0\nreplace example.com/lib => example.com/lib v1.0.0"},
		{name: "a test that replaces another version", goMod: head + "v1.0.0\nreplace example.com/lib v0.9.0 => example.com/fork v1.0.0"},
		{name: "a test in another module's folder", goMod: "module example.com/other\nrequire example.com/lib v1.1.0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("GOWORK", "off")
			checker := &Checker{Built: time.Now().Add(time.Hour), Places: []string{t.TempDir()}, Main: "example.com/m"}
			must(t, os.WriteFile(filepath.Join(checker.Places[0], "go.mod"), []byte(c.goMod), 0o666))
			if c.built != nil {
				checker.Dependencies = []*debug.Module{c.built}
			}
			if err := checker.CheckVersions([]string{lib + "@v1.0.0"}); (err != nil) != c.stale {
				t.Errorf("got %v, want stale to be %v", err, c.stale)
			}
		})
	}
}

func TestVersionsOfGo(t *testing.T) {
	for tag, stale := range map[string]bool{"go1.21": false, "!go1.21": true, "go1.999": true, "!go1.999": false} {
		if err := new(Checker).CheckVersions([]string{tag}); (err != nil) != stale {
			t.Errorf("%s gives %v, want stale to be %v", tag, err, stale)
		}
	}
}
