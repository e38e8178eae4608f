package format

import (
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
)

// Version is the newest format that this package reads, and the one that it writes.
const Version = 2

const marker = "\n//gokernel:"

// A Section is OpenCL C: a variant, or a helper that variants share.
type Section struct {
	Name string
	Uses []string
	Code string
}

// A File is a parsed file. It is safe for concurrent use.
type File struct {
	version    int
	generation string
	kernels    map[string]string // what follows the key
	sources    map[string]string // the same
	sections   map[string]Section
}

// Parse splits a file into its sections. It decodes no kernel.
func Parse(text string) (*File, error) {
	f := &File{kernels: map[string]string{}, sources: map[string]string{}, sections: map[string]Section{}}
	var problem error // the version comes first, since it may explain the rest
	ended := false
	_, text, _ = strings.Cut(text, marker)
	for section := range strings.SplitSeq(text, marker) {
		line, body, _ := strings.Cut(section, "\n")
		kind, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		name, rest, _ := strings.Cut(rest, " ")
		again := false
		switch kind {
		case "format":
			f.version, _ = strconv.Atoi(name) // anything else is reported below
		case "generation":
			again, f.generation = f.generation != "", name
		case "kernel":
			again, f.kernels[name] = f.kernels[name] != "", strings.TrimPrefix(section, kind+" "+name+" ")
		case sourcesSection:
			f.sources[name] = strings.TrimPrefix(section, kind+" "+name+" ")
		case "code":
			again, f.sections[name] = f.sections[name].Name != "", Section{name, strings.Fields(rest), body}
		case "end":
			ended = true
		default:
			if !optional(kind) {
				problem = unknown("section", kind)
			}
		}
		if again {
			problem = damaged("it has a second %s %s, as after a merge", kind, name)
		}
	}
	switch {
	case f.version > Version:
		return nil, newer(fmt.Sprintf("format %d, and this runtime reads up to %d", f.version, Version))
	case f.version < 1:
		return nil, damaged("it names no format")
	case f.version == 1:
		return f, nil
	case problem != nil:
		return nil, problem
	case !ended:
		return nil, damaged("its end is missing")
	case f.generation == "":
		return nil, damaged("it names no generation")
	}
	return f, nil
}

func optional(name string) bool { return strings.HasPrefix(name, "?") }

func damaged(why string, args ...any) error {
	return fmt.Errorf("the generated .cl file is damaged: %s; run go generate", fmt.Sprintf(why, args...))
}

func newer(how string) error {
	return fmt.Errorf("a newer gokernel generated this package (%s); upgrade with: go get github.com/gokernel/gokernel@latest", how)
}

func unknown(what, name string) error {
	return newer(fmt.Sprintf("this runtime does not know the %s %q", what, name))
}

// Generation returns what, put after a kernel's key, makes the reference by which the .go file names that kernel.
// Carrying it there takes nothing new of package gen1, so an older runtime still builds, and can say "upgrade".
func Generation(id string) string { return "@" + id }

var errMismatch = errors.New("the generated .go and .cl files are from different generations; run go generate, and keep both")

// Key returns the key in a reference, or an error if the .go file that has it is not this file's other half.
func (f *File) Key(reference string) (string, error) {
	key, generation, _ := strings.Cut(reference, Generation(""))
	if generation != f.generation {
		return "", errMismatch
	}
	return key, nil
}

// Kernel decodes the kernel stored under key.
func (f *File) Kernel(key string) (*Kernel, error) {
	description, ok := f.kernels[key]
	if !ok {
		return nil, damaged("it has no kernel %s", key)
	}
	read := readKernel
	if f.version == 1 {
		read = readKernel1
	}
	k, err := read(description)
	if err != nil {
		return nil, err
	}
	if err := k.validate(); err != nil {
		return nil, damaged("%v", err)
	}
	return k, nil
}

// Source returns the program for a variant's Entry: its section, after all that it uses.
func (f *File) Source(entry string) (string, error) {
	return f.SourceWith(entry, func(string) (Section, bool) { return Section{}, false })
}

// Sections returns the code, by name.
func (f *File) Sections() map[string]Section { return maps.Clone(f.sections) }

// SourceWith is Source, with other sections in place of those for which replace reports true. An empty one says that
// this runtime is too old to have it.
func (f *File) SourceWith(entry string, replace func(name string) (Section, bool)) (string, error) {
	var source strings.Builder
	seen := map[string]bool{}
	var add func(name string) error
	add = func(name string) error {
		if seen[name] {
			return nil
		}
		seen[name] = true
		s, ok := f.sections[name]
		switch other, replaced := replace(name); {
		case replaced && other.Name == "":
			return unknown("operation", name)
		case replaced:
			s = other
		case !ok:
			return damaged("it has no section %s", name)
		}
		for _, used := range s.Uses {
			if err := add(used); err != nil {
				return err
			}
		}
		source.WriteString(s.Code + "\n")
		return nil
	}
	err := add(entry)
	return source.String(), err
}

// A Writer builds a file. Its zero value is ready.
type Writer struct {
	text, sources strings.Builder
	written       map[string]bool
}

// Add appends a kernel under a key without spaces, and those of its sections that the file does not hold yet.
func (w *Writer) Add(key string, k *Kernel, sections []Section) error {
	if err := k.validate(); err != nil {
		return fmt.Errorf("describing kernel %s: %w", k.Name, err)
	}
	fmt.Fprintf(&w.text, "%skernel %s %s", marker, key, writeKernel(k))
	w.AddCode(sections)
	return nil
}

// AddCode appends the sections that the file does not hold yet.
func (w *Writer) AddCode(sections []Section) {
	if w.written == nil {
		w.written = map[string]bool{}
	}
	for _, s := range sections {
		if !w.written[s.Name] {
			w.written[s.Name] = true
			fmt.Fprintf(&w.text, "%scode %s\n%s", marker, strings.Join(append([]string{s.Name}, s.Uses...), " "), s.Code)
		}
	}
}

// AddSources records what the kernel under key was generated from.
func (w *Writer) AddSources(key string, s Sources) {
	w.sources.WriteString(marker + writeSources(key, s))
}

// Content returns the kernels so far, from which to compute a generation's ID. It leaves out their sources, which can
// change while the pair stays the same.
func (w *Writer) Content() string { return w.text.String() }

// Text returns the file, after a header of comment lines.
func (w *Writer) Text(header, generation string) string {
	return fmt.Sprintf("%s%sformat %d%[2]sgeneration %[4]s\n%[5]s%[6]s%[2]send\n", header, marker, Version, generation, &w.text, &w.sources)
}
