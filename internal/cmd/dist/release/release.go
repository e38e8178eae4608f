// Package release packs gokernel's source as the go command downloads it.
package release

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

// Files lists the module at root, without what its builds and examples leave there.
func Files(root string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch ext := path.Ext(name); {
		case err != nil:
			return err
		case entry.IsDir() && (name == ".git" || name == "build" || name == "dist"):
			return fs.SkipDir
		case !entry.Type().IsRegular() || name == ".git" || ext == ".test":
		case path.Dir(name) == "." && (ext == ".png" || ext == ".gif"):
		default:
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

type file struct{ root, name string }

func (f file) Path() string                 { return f.name }
func (f file) Lstat() (fs.FileInfo, error)  { return os.Lstat(filepath.Join(f.root, f.name)) }
func (f file) Open() (io.ReadCloser, error) { return os.Open(filepath.Join(f.root, f.name)) }

// Write packs the module at root into a folder that can serve as GOPROXY, and returns the zip's path.
func Write(proxy, root, version string) (string, error) {
	goMod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		return "", err
	}
	names, err := Files(root)
	if err != nil {
		return "", err
	}
	var files []zip.File
	for _, name := range names {
		files = append(files, file{root, name})
	}
	release := module.Version{Path: modfile.ModulePath(goMod), Version: version}
	var archive bytes.Buffer
	if err := zip.Create(&archive, release, files); err != nil {
		return "", err
	}
	dir := filepath.Join(proxy, release.Path, "@v")
	stem := filepath.Join(dir, version)
	return stem + ".zip", errors.Join(
		os.MkdirAll(dir, 0o755),
		os.WriteFile(stem+".zip", archive.Bytes(), 0o644),
		os.WriteFile(stem+".mod", goMod, 0o644),
		os.WriteFile(stem+".info", fmt.Appendf(nil, "{\"Version\":%q}\n", version), 0o644),
		os.WriteFile(filepath.Join(dir, "list"), []byte(version+"\n"), 0o644),
	)
}
