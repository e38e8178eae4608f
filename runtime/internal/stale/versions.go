package stale

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// CheckVersions returns an error if the program lacks one of the modules, which are given as "path@version".
func (c *Checker) CheckVersions(modules []string) error {
	if len(modules) == 0 {
		return nil
	}
	built := c.versions()
	for _, module := range modules {
		if built != nil && !slices.Contains(built, module) {
			return fmt.Errorf("its generated code is stale: it reads variables of %s, and the program has another version; run go generate", module)
		}
	}
	return nil
}

// versions returns the modules that the program may have, or nil if it cannot tell. A test has no list of them, but runs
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
	for _, f := range w.files {
		for _, required := range f.all("require") {
			if w.roots[required[0]] == "" {
				list = append(list, w.replacement(required))
			}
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
