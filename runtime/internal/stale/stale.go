// Package stale tells whether a kernel's Go has been edited since the kernel was generated. A device would run the
// old code, and the Go device the new.
//
// The binary has only fingerprints of the old code, so the new is read from disk. A file stands for what was compiled
// if it is older than the binary. Whatever cannot be found, or is newer, is taken to be unchanged.
package stale

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/fingerprint"
)

// A Checker compares kernels with the sources of one program. It reads each folder once. One that does not know
// when the program was built finds no edit.
type Checker struct {
	Built        time.Time
	Places       []string // folders that may lie in the main module
	Main         string   // that module's path
	Dependencies []*debug.Module

	mu         sync.Mutex
	workspaces map[string]*workspace
	folders    map[folderKey]*fingerprint.Folder
	pairs      map[string]bool // whether each generated file is the program's
}

type folderKey struct {
	dir, name string
	tests     bool
}

// A Pair is a generated .go file.
type Pair struct {
	Path       string // as Go's stack traces give it, which under -trimpath is not a path on disk
	Generation string // as its references to kernels end
}

// Check returns an error that names what has changed in the sources of one of the pair's kernels.
func (c *Checker) Check(pair Pair, sources format.Sources) error {
	if c.Built.IsZero() || len(sources.Packages) == 0 {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.folders == nil {
		c.folders, c.pairs = map[folderKey]*fingerprint.Folder{}, map[string]bool{}
	}
	own := sources.Packages[0]
	w := c.locate(pair, own)
	if w == nil {
		return nil
	}
	var changes []string
	for _, p := range sources.Packages {
		root, ok := w.roots[p.Module]
		if !ok {
			continue
		}
		found := c.changes(p, filepath.Join(root, p.Dir))
		// The build may have taken either a replacement or its vendored copy.
		if vendored := filepath.Join(w.vendor, p.Module, p.Dir); found != nil && (!exists(vendored) || c.changes(p, vendored) != nil) {
			changes = append(changes, found...)
		}
	}
	if changes == nil {
		return nil
	}
	const most = 5
	if len(changes) > most {
		changes = append(changes[:most], fmt.Sprintf("and %d more", len(changes)-most))
	}
	return fmt.Errorf("its generated code is stale: %s; run go generate, or go tool gokernel generate, in %s",
		strings.Join(changes, ", "), filepath.Join(w.roots[own.Module], own.Dir))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// locate returns the workspace from which the pair was built, or nil if the user cannot regenerate it here.
func (c *Checker) locate(pair Pair, own format.Package) *workspace {
	places, compiled := c.Places, filepath.FromSlash(path.Dir(pair.Path))
	if filepath.IsAbs(compiled) {
		root := strings.TrimSuffix(path.Dir(pair.Path), "/"+own.Dir)
		if strings.Contains(path.Base(root), "@v") { // the module cache
			return nil
		}
		places = append(slices.Clip(places), compiled)
	}
	for _, place := range places {
		w := c.workspace(place)
		root, ok := w.roots[own.Module]
		dir := filepath.Join(root, own.Dir)
		if ok && (!filepath.IsAbs(compiled) || same(dir, compiled)) && c.holds(dir, pair) {
			return w
		}
	}
	return nil
}

func same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// holds reports whether dir has the pair, or one made since the build. An older one of another generation shows
// that the program was built from another checkout.
func (c *Checker) holds(dir string, pair Pair) bool {
	file := filepath.Join(dir, path.Base(pair.Path))
	found, known := c.pairs[file]
	if !known {
		text, err := fingerprint.ReadOld(file, c.Built)
		found = errors.Is(err, fingerprint.ErrTooNew) || err == nil && strings.Contains(text, pair.Generation)
		c.pairs[file] = found
	}
	return found
}

// changes describes how the package in dir differs from p.
func (c *Checker) changes(p format.Package, dir string) (list []string) {
	key := folderKey{dir, p.Name, p.Tests}
	if c.folders[key] == nil {
		c.folders[key] = fingerprint.ReadFolder(dir, p.Name, p.Tests, c.Built)
	}
	folder := c.folders[key]
	note := func(name, what string, at fingerprint.Decl) {
		list = append(list, fmt.Sprintf("%s.%s %s (%s:%d)", p.Name, name, what, at.File.Name, at.Line()))
	}
	for _, old := range p.Decls {
		// It may have moved. Several files declare it only under build constraints, unless it is init or _.
		now, many := folder.Decls[old.Name], old.Name == "init" || old.Name == "_"
		if i := slices.IndexFunc(now, func(d fingerprint.Decl) bool { return d.File.Name == old.File }); i >= 0 {
			if !many {
				now = now[i : i+1]
			}
		} else if folder.Partial || len(now) != 1 && !slices.ContainsFunc(folder.Files, func(f *fingerprint.File) bool { return f.Name == old.File }) {
			continue // the file that has it may be missing, or newer than the program
		}
		switch {
		case len(now) == 0:
			list = append(list, fmt.Sprintf("%s.%s is gone (%s)", p.Name, old.Name, old.File))
		case !slices.ContainsFunc(now, func(d fingerprint.Decl) bool { return matches(d, old) }):
			note(old.Name, "has changed", now[max(0, slices.IndexFunc(now, func(d fingerprint.Decl) bool { return d.File.Name == old.File }))])
		case old.Fixed && folder.Writes(old.Name) > old.Writes:
			note(old.Name, "is built in, and new code may write it", now[0])
		}
	}
	for name := range strings.FieldsSeq(p.Absent) {
		if now := folder.Decls[name]; now != nil {
			note(name, "is new", now[0])
		}
	}
	return list
}

func matches(now fingerprint.Decl, old format.Decl) bool {
	return now.Sum(old.Head) == old.Sum &&
		!slices.ContainsFunc(old.Imports, func(i format.Import) bool { return !now.File.Imports(i.Name, i.Path) })
}
