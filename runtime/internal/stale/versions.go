package stale

import (
	"cmp"
	"fmt"
	"go/version"
	"runtime"
	"slices"
	"strings"
)

// CheckVersions returns an error if the program lacks one of the versions in a [format.Kernel]'s Linked.
func (c *Checker) CheckVersions(linked []string) error {
	const stale = "its generated code is stale: it reads variables %s, and the program may have another version; run go generate"
	for _, wanted := range linked {
		if tag, before := strings.CutPrefix(wanted, "!"); version.IsValid(tag) && !strings.Contains(tag, "@") {
			if before != (version.Compare(runtime.Version(), tag) < 0) {
				return fmt.Errorf(stale, "that Go's version decides, by the tag "+wanted)
			}
		} else if built := c.versions(); built != nil && !slices.Contains(built, wanted) {
			return fmt.Errorf(stale+", after go work sync if you have a workspace", "of "+wanted)
		}
	}
	return nil
}

// versions returns the modules that the program has, or nil if it cannot tell. A test has no list of them, but runs
// beside its go.mod.
func (c *Checker) versions() (list []string) {
	for _, d := range c.Dependencies {
		d = cmp.Or(d.Replace, d)
		list = append(list, d.Path+"@"+d.Version)
	}
	if list != nil || len(c.Places) == 0 {
		return list
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	w := c.workspace(c.Places[0])
	if w.roots[c.Main] == "" || slices.ContainsFunc(w.files, func(f modFile) bool { return f.fresh }) {
		return nil
	}
	required := map[string][]string{}
	for _, f := range w.files {
		for _, module := range f.all("require") {
			required[module[0]] = append(required[module[0]], w.replacement(module))
		}
	}
	for path, versions := range required {
		// Where a workspace's modules disagree, the build has the highest. It would take a dependency to tell which that is.
		if w.roots[path] == "" && len(slices.Compact(versions)) == 1 {
			list = append(list, versions[0])
		}
	}
	return append(list, c.Main)
}

// replacement returns what the build takes for a module and its version.
func (w *workspace) replacement(required []string) string {
	taken := required
	for _, f := range w.files {
		for _, replace := range f.all("replace") {
			if arrow := slices.Index(replace, "=>"); arrow > 0 && arrow <= len(required) && slices.Equal(replace[:arrow], required[:arrow]) {
				taken = replace[arrow+1:]
			}
		}
	}
	return strings.Join(taken, "@")
}
