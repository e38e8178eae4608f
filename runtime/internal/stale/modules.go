package stale

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A workspace is the modules that the go command would take from the user's own folders. Build information cannot
// stand in for it: a test's lists no dependencies, and none has the folders of go.work.
type workspace struct {
	roots  map[string]string // by module path
	vendor string            // the folder that may hold the replaced ones instead
	files  []modFile         // go.work last
}

// A modFile is the directives of a go.mod or go.work file, each as its words.
type modFile struct {
	dir        string
	directives [][]string
	fresh      bool // it is newer than the program, and so may name other folders than the build took
}

// workspace returns the one around a folder.
func (c *Checker) workspace(dir string) *workspace {
	if w, ok := c.workspaces[dir]; ok {
		return w
	}
	w := &workspace{roots: map[string]string{}}
	if c.workspaces == nil {
		c.workspaces = map[string]*workspace{}
	}
	c.workspaces[dir] = w

	var files []modFile // go.work last, since its replacements win
	work, ok := c.workFile(dir)
	if ok {
		for _, use := range work.all("use") {
			if mod, ok := c.read(filepath.Join(work.resolve(use[0]), "go.mod")); ok {
				mod.fresh = mod.fresh || work.fresh
				files = append(files, mod)
			}
		}
		files = append(files, work)
	} else if mod, ok := c.nearest(dir, "go.mod"); ok {
		files = append(files, mod)
	}
	w.files = files
	for _, f := range files {
		w.vendor = filepath.Join(f.dir, "vendor")
		for _, replace := range f.all("replace") {
			arrow := slices.Index(replace, "=>")
			if arrow < 1 || arrow > 1 && !requires(files, replace[:2]) {
				continue
			}
			delete(w.roots, replace[0])
			if to := replace[arrow+1:]; len(to) == 1 && !f.fresh { // with a version, it is not a folder
				w.roots[replace[0]] = f.resolve(to[0])
			}
		}
	}
	for _, f := range files {
		for _, module := range f.all("module") {
			if !work.fresh || within(dir, f.dir) {
				w.roots[module[0]] = f.dir
			}
		}
	}
	for _, d := range c.Dependencies { // the build may have had other settings, such as GOWORK=off
		if d.Version != local && (d.Replace == nil || d.Replace.Version != local) {
			delete(w.roots, d.Path)
		}
	}
	return w
}

// local is the version that build information gives a module in a folder.
const local = "(devel)"

func within(dir, root string) bool {
	relative, err := filepath.Rel(root, dir)
	return err == nil && filepath.IsLocal(relative)
}

func requires(files []modFile, version []string) bool {
	return slices.ContainsFunc(files, func(f modFile) bool {
		return slices.ContainsFunc(f.all("require"), func(words []string) bool { return slices.Equal(words, version) })
	})
}

func (c *Checker) workFile(dir string) (modFile, bool) {
	switch path := os.Getenv("GOWORK"); path {
	case "off":
		return modFile{}, false
	case "", "auto":
		return c.nearest(dir, "go.work")
	default:
		return c.read(path)
	}
}

// nearest reads the file of that name in dir, or in the first folder above it that has one.
func (c *Checker) nearest(dir, name string) (modFile, bool) {
	for filepath.IsAbs(dir) {
		if f, ok := c.read(filepath.Join(dir, name)); ok || dir == filepath.Dir(dir) {
			return f, ok
		}
		dir = filepath.Dir(dir)
	}
	return modFile{}, false
}

func (c *Checker) read(path string) (modFile, bool) {
	info, err := os.Stat(path)
	if err != nil {
		return modFile{}, false
	}
	text, err := os.ReadFile(path)
	f := modFile{dir: filepath.Dir(path), fresh: !info.ModTime().Before(c.Built)}
	var block []string
	for line := range strings.Lines(string(text)) {
		switch list := words(line); {
		case len(list) == 0:
		case list[len(list)-1] == "(":
			block = list[:len(list)-1]
		case list[0] == ")":
			block = nil
		default:
			f.directives = append(f.directives, slices.Concat(block, list))
		}
	}
	return f, err == nil
}

func words(line string) (list []string) {
	for line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//"); line = strings.TrimSpace(line) {
		var word string
		var n int
		if quoted, err := strconv.QuotedPrefix(line); err == nil {
			word, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
			n = len(quoted)
		} else {
			n = max(1, strings.IndexAny(line+" ", " \t()"))
			word, _, _ = strings.Cut(line[:n], "//")
			n = len(word)
		}
		list, line = append(list, word), line[n:]
	}
	return list
}

// all returns the operands of each directive with that verb.
func (f modFile) all(verb string) (list [][]string) {
	for _, words := range f.directives {
		if len(words) > 1 && words[0] == verb {
			list = append(list, words[1:])
		}
	}
	return list
}

func (f modFile) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(f.dir, path)
}
