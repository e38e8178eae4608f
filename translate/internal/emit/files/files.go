// Package files puts generated files in place.
package files

import (
	"errors"
	"os"
	"path/filepath"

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
			err = errors.Join(err, os.Remove(name))
		}
	}()
	for _, c := range changes {
		if c.Content == nil {
			continue
		}
		// The go command ignores a name that starts with a dot.
		f, err := os.CreateTemp(filepath.Dir(c.Path), "."+pair.Base+"*")
		if err != nil {
			return err
		}
		aside[c.Path] = f.Name()
		_, err = f.Write(c.Content)
		if err = errors.Join(err, f.Chmod(0o644), f.Close()); err != nil {
			return err
		}
	}
	for _, c := range changes {
		if c.Content == nil {
			err = os.Remove(c.Path)
		} else {
			err = os.Rename(aside[c.Path], c.Path)
		}
		if err != nil {
			return err
		}
		delete(aside, c.Path)
	}
	return nil
}
