package fingerprint

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"
)

// A Folder is the Go files of one package, under any build constraints, without gokernel's own.
type Folder struct {
	Files   []*File
	Decls   map[string][]Decl // by name
	Partial bool              // some file is too new, or cannot be read
}

// ReadFolder reads the files in dir that have that package's name, and were last changed before a time.
// The zero time sets no limit.
func ReadFolder(dir, name string, tests bool, before time.Time) *Folder {
	entries, err := os.ReadDir(dir)
	folder := &Folder{Decls: map[string][]Decl{}, Partial: err != nil}
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool {
		base := entry.Name()
		return !strings.HasSuffix(base, ".go") || base[0] == '.' || base[0] == '_' || strings.HasPrefix(base, "gokernel_gen") ||
			!tests && strings.HasSuffix(base, "_test.go")
	})
	// A program's first launch waits for this.
	files, cores := make([]*File, len(entries)), runtime.GOMAXPROCS(0)
	var readers sync.WaitGroup
	for first := range min(cores, len(entries)) {
		readers.Go(func() {
			for i := first; i < len(entries); i += cores {
				if text, err := ReadOld(filepath.Join(dir, entries[i].Name()), before); err == nil {
					files[i] = Parse(entries[i].Name(), text)
				}
			}
		})
	}
	readers.Wait()
	for _, f := range files {
		if f == nil {
			folder.Partial = true
		} else if f.Package == name {
			folder.Files = append(folder.Files, f)
			for _, d := range f.Decls {
				folder.Decls[d.Name] = append(folder.Decls[d.Name], d)
			}
		}
	}
	return folder
}

// Writes is the sum of [File.Writes] over the files.
func (f *Folder) Writes(name string) (count int) {
	for _, file := range f.Files {
		count += file.Writes(name)
	}
	return count
}

// ErrTooNew is the error for a file that has changed since the time given.
var ErrTooNew = errors.New("the file is too new")

// ReadOld reads a file, if it was last changed before a time. The zero time sets no limit.
func ReadOld(path string, before time.Time) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }() // it was only read
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	if !before.IsZero() && !info.ModTime().Before(before) {
		return "", ErrTooNew
	}
	text := make([]byte, info.Size())
	_, err = io.ReadFull(f, text)
	return unsafe.String(unsafe.SliceData(text), len(text)), err
}
