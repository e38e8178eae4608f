package translate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/emit/files"
	"github.com/gokernel/gokernel/translate/internal/front/load"
	"github.com/gokernel/gokernel/translate/internal/front/pair"
)

// A change is a file to write or remove. Why is "" if the file on disk serves as well.
type change struct {
	files.Change
	why string
}

// compare finds the changes that would leave the folder with the wanted files, and no other generated ones.
func (p *Package) compare(f *load.Folder, wanted map[string][]byte) {
	remedy := "; run go generate"
	if !f.Writable {
		remedy = "; its own module must run go generate"
	}
	add := func(name string, content []byte, why string) {
		p.changes = append(p.changes, change{files.Change{Path: filepath.Join(f.Dir, name), Content: content}, why})
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		old, ours := f.Generated[name]
		old = pair.Normalize(old)
		if !ours {
			if _, err := os.Lstat(filepath.Join(f.Dir, name)); !errors.Is(err, fs.ErrNotExist) {
				p.Diagnostics = append(p.Diagnostics, p.about(name,
					"gokernel did not generate this file, and will not overwrite it; rename or remove it"))
			}
			add(name, wanted[name], "this generated file is missing"+remedy)
			continue
		}
		cl := strings.TrimSuffix(name, filepath.Ext(name)) + ".cl"
		differ := differentVersions(f.Generated[cl], wanted[cl])
		// A launch checks the sources only of what the user can edit, so only those must be as they were.
		fixed := versions(wanted[cl])
		essence := func(content []byte) string {
			return format.WithoutSources(string(without(content, frozen)), func(module string) bool { return !f.Writable || fixed[module] != "" })
		}
		switch {
		case bytes.Equal(old, wanted[name]):
		case bytes.Equal(without(old, frozen+load.Standard+" "), without(wanted[name], frozen+load.Standard+" ")):
			// Another Go gives the same code, so a team need not agree on one.
		case essence(old) == essence(wanted[name]):
			add(name, wanted[name], "")
			p.Notes = append(p.Notes, p.about(name, "note: "+cmp.Or(differ, "a module has moved to or from a local copy")+"; the kernels are the same"))
		case differ != "":
			add(name, wanted[name], differ+"; the kernels differ"+remedy)
		default:
			add(name, wanted[name], "this generated file is stale"+remedy)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Generated)) {
		if wanted[name] == nil && f.LeftOut[strings.TrimSuffix(name, filepath.Ext(name))] == "" {
			add(name, nil, "this generated file has no kernels left"+remedy)
		}
	}
}

// without removes the lines that have a prefix.
func without(content []byte, prefix string) []byte {
	return bytes.Join(slices.DeleteFunc(slices.Collect(bytes.Lines(content)), func(line []byte) bool {
		return bytes.HasPrefix(line, []byte(prefix))
	}), nil)
}

// differentVersions tells how the versions that two .cl files record differ, or returns "".
func differentVersions(before, now []byte) string {
	was, is := versions(before), versions(now)
	var list []string
	for _, module := range slices.Sorted(maps.Keys(was)) {
		if is[module] != "" && is[module] != was[module] {
			list = append(list, fmt.Sprintf("generated with %s %s, and this build has %s", module, was[module], is[module]))
		}
	}
	return strings.Join(list, "; ")
}

func versions(cl []byte) map[string]string {
	found := map[string]string{}
	for line := range strings.Lines(string(cl)) {
		if rest, ok := strings.CutPrefix(line, frozen); ok {
			module, version, _ := strings.Cut(strings.TrimSpace(rest), " ")
			found[module] = version
		}
	}
	return found
}
