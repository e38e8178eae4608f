// Package files puts generated files in place.
package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/gokernel/gokernel/translate/internal/front/pair"
)

// A Change gives a file new content, or removes it if Content is nil.
type Change struct {
	Path    string
	Content []byte
}

// Apply makes the changes. It writes all new content aside before it renames any into place, so a full disk
// changes nothing, and no reader sees half a file.
func Apply(changes []Change) (err error) {
	aside := map[string]string{}
	defer func() {
		for _, name := range aside {
			err = errors.Join(err, remove(name))
		}
	}()
	for _, c := range changes {
		if c.Content == nil {
			continue
		}
		if err := c.writeAside(aside); err != nil {
			return err
		}
	}
	for _, c := range changes {
		if c.Content == nil {
			err = remove(c.Path)
		} else {
			err = c.rename(aside)
		}
		if err != nil {
			return err
		}
		delete(aside, c.Path)
	}
	return nil
}

// The go command ignores a name that starts with a dot.
const asidePrefix = "." + pair.Base

var asideName = regexp.MustCompile(`^` + regexp.QuoteMeta(asidePrefix) + `\d+$`)

func (c Change) writeAside(aside map[string]string) error {
	f, err := os.CreateTemp(filepath.Dir(c.Path), asidePrefix)
	if err != nil {
		return err
	}
	aside[c.Path] = f.Name()
	_, err = f.Write(c.Content)
	return errors.Join(err, f.Chmod(0o644), f.Close())
}

// rename writes the content aside again if another process's Sweep has taken it. Each process sweeps only once.
func (c Change) rename(aside map[string]string) error {
	for {
		if err := os.Rename(aside[c.Path], c.Path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := c.writeAside(aside); err != nil {
			return err
		}
	}
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Sweep removes what an Apply that was killed has left in a folder. It cannot tell those files from the ones of an
// Apply that still runs, and need not.
func Sweep(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if asideName.MatchString(entry.Name()) && entry.Type().IsRegular() {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // it does no harm there, and Windows keeps one that is open
		}
	}
	return err
}
