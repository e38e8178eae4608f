package format

import (
	"reflect"
	"slices"
	"strings"
)

// Sources are fingerprints of the Go declarations that a kernel was generated from. They hold names, and no text.
// Package fingerprint says how they are computed.
type Sources struct {
	Packages []Package `wire:"package"` // the kernel's own first
}

// A Package has declarations that a kernel reaches.
type Package struct {
	Name   string `wire:",first"`
	Module string `wire:"module"`
	Dir    string `wire:"dir"`   // with slashes, from the module's root
	Tests  bool   `wire:"tests"` // its test files count

	// Absent lists, with spaces between, names that would change the kernel's meaning if the package declared them:
	// predeclared ones, and methods such as "T.Area".
	Absent string `wire:"absent"`

	Decls []Decl `wire:"decl"`
}

// A Decl is a function, method, type, constant or variable.
type Decl struct {
	Name    string   `wire:",first"` // a method's is "T.Area"
	File    string   `wire:"file"`
	Sum     string   `wire:"sum"`
	Head    bool     `wire:"head"` // the sum leaves out its body or its initial value, which the kernel does not hold
	Imports []Import `wire:"import"`

	// A Fixed variable's value is built in, since nothing changes it. Writes counts the places that look as if they did.
	Fixed  bool `wire:"fixed"`
	Writes int  `wire:"writes"`
}

// An Import is a package that a declaration mentions.
type Import struct {
	Name string `wire:",first"` // in the file
	Path string `wire:"path"`
}

const sourcesSection = "?sources"

// Sources decodes the sources of the kernel stored under key. It returns no packages if the file has none.
func (f *File) Sources(key string) (Sources, error) {
	if text, ok := f.sources[key]; ok {
		return readSources(text)
	}
	return Sources{}, nil
}

func readSources(text string) (s Sources, err error) {
	r, err := parseRecords(text)
	if err != nil {
		return s, err
	}
	var d decoder
	d.record(r, reflect.ValueOf(&s).Elem())
	return s, d.err
}

func writeSources(key string, s Sources) string {
	return sourcesSection + " " + key + " " + new(encoder).record("", reflect.ValueOf(s), 0).text()
}

// WithoutSources returns a file's text without the fingerprints of some modules.
func WithoutSources(text string, drop func(module string) bool) string {
	sections := strings.Split(text, marker)
	for i, section := range sections {
		if rest, ok := strings.CutPrefix(section, sourcesSection+" "); ok {
			key, rest, _ := strings.Cut(rest, " ")
			if s, err := readSources(rest); err == nil {
				s.Packages = slices.DeleteFunc(s.Packages, func(p Package) bool { return drop(p.Module) })
				sections[i] = writeSources(key, s)
			}
		}
	}
	return strings.Join(sections, marker)
}
