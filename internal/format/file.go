// Package format defines gokernel_gen.cl: OpenCL C in sections that are built apart, and a description of each
// kernel. The translator writes it and the runtime reads it.
//
// Users check these files in, and every later runtime must run them. So nothing here changes its meaning, and an
// addition that an older runtime could not ignore takes a new Version.
//
// A line that starts with "//gokernel:" opens a section:
//
//	//gokernel:format VERSION
//	//gokernel:kernel KEY JSON
//	//gokernel:code NAME [NAME OF A SECTION THAT IT USES]...
package format

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Version is the newest format that this package reads, and the one that it writes.
const Version = 1

const marker = "\n//gokernel:"

// A Section is OpenCL C: a variant, or a helper that variants share.
type Section struct {
	Name string
	Uses []string
	Code string
}

// A Writer builds a file. Its zero value is ready.
type Writer struct {
	text    strings.Builder
	written map[string]bool
}

// Add appends a kernel under a key without spaces, and those of its sections that the file does not hold yet.
func (w *Writer) Add(key string, k *Kernel, sections []Section) error {
	description, err := json.Marshal(k)
	if err != nil {
		return fmt.Errorf("describing kernel %s: %w", k.Name, err)
	}
	if w.written == nil {
		w.written = map[string]bool{}
	}
	fmt.Fprintf(&w.text, "%skernel %s %s\n", marker, key, description)
	for _, s := range sections {
		if !w.written[s.Name] {
			w.written[s.Name] = true
			fmt.Fprintf(&w.text, "%scode %s\n%s", marker, strings.Join(append([]string{s.Name}, s.Uses...), " "), s.Code)
		}
	}
	return nil
}

// Text returns the file, after a header of comment lines.
func (w *Writer) Text(header string) string {
	return fmt.Sprintf("%s%sformat %d\n%s", header, marker, Version, w.text.String())
}

// A File is a parsed file. It is safe for concurrent use.
type File struct {
	kernels  map[string]string
	sections map[string]Section
}

// Parse splits a file into its sections. It decodes no kernel.
func Parse(text string) (*File, error) {
	f := &File{kernels: map[string]string{}, sections: map[string]Section{}}
	version := 0
	for _, section := range strings.Split(text, marker)[1:] {
		line, code, _ := strings.Cut(section, "\n")
		kind, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		name, rest, _ := strings.Cut(rest, " ")
		switch kind {
		case "format":
			version, _ = strconv.Atoi(name) // anything else is reported below
		case "kernel":
			f.kernels[name] = rest
		case "code":
			f.sections[name] = Section{name, strings.Fields(rest), code}
		}
	}
	switch {
	case version > Version:
		return nil, fmt.Errorf("a newer gokernel generated this package (format %d, and this runtime reads up to %d); "+
			"upgrade with: go get github.com/gokernel/gokernel@latest", version, Version)
	case version < 1:
		return nil, damaged("it names no format")
	}
	return f, nil
}

func damaged(why string) error {
	return fmt.Errorf("the generated .cl file is damaged: %s; run go generate", why)
}

// Kernel decodes the kernel stored under key.
func (f *File) Kernel(key string) (*Kernel, error) {
	description, ok := f.kernels[key]
	if !ok {
		return nil, damaged("it has no kernel " + key)
	}
	k := new(Kernel)
	if err := json.Unmarshal([]byte(description), k); err != nil {
		return nil, damaged(fmt.Sprintf("kernel %s: %v", key, err))
	}
	if len(k.Nodes) == 0 || len(k.Variants) == 0 {
		return nil, damaged("kernel " + key + " is incomplete")
	}
	for _, v := range k.Variants {
		if !v.Guard.Valid(len(k.Inputs)) {
			return nil, damaged("the guard of " + v.Entry + " is not valid")
		}
	}
	return k, nil
}

// Source returns the program for a variant's Entry: its section, after all that it uses.
func (f *File) Source(entry string) (string, error) {
	var source strings.Builder
	seen := map[string]bool{}
	var add func(name string) error
	add = func(name string) error {
		if seen[name] {
			return nil
		}
		seen[name] = true
		s, ok := f.sections[name]
		if !ok {
			return damaged("it has no section " + name)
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
