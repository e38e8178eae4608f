package format

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A record is a line of a description, and the lines that are nested in it.
type record struct {
	word       string
	attributes []attribute
	children   []*record
}

// An attribute is name=value, or else a value alone.
type attribute struct{ name, value string }

func (r *record) add(name, value string) { r.attributes = append(r.attributes, attribute{name, value}) }

func newRecord(word string, values ...string) *record {
	r := &record{word: word}
	for _, value := range values {
		r.add("", value)
	}
	return r
}

const (
	lineWidth = 160
	continued = "//+"
)

// text returns a section from its checksum on. The record's own attributes follow on that line.
func (r *record) text() string {
	var lines []string
	var add func(r *record, indent string)
	add = func(r *record, indent string) {
		line := indent + r.word
		for _, a := range r.attributes {
			if line += " "; a.name != "" {
				line += a.name + "="
			}
			line += quote(a.value)
		}
		lines = append(lines, line)
		for _, child := range r.children {
			add(child, indent+"\t")
		}
	}
	add(r, "")
	var text strings.Builder
	text.WriteString(checksum(lines) + wrap(lines[0]))
	for _, line := range lines[1:] {
		text.WriteString("//" + wrap(line))
	}
	return text.String()
}

func checksum(lines []string) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(strings.Join(lines, "\n"))))
}

// quote also escapes a second space in a row, so that wrap always finds a place to break.
func quote(value string) string {
	quoted := strconv.Quote(value)
	if value == "" || len(quoted) != len(value)+2 || value != "=" && strings.ContainsAny(value, " =") {
		return strings.ReplaceAll(quoted, "  ", ` \x20`)
	}
	return value
}

// wrap never ends a line with a space, which an editor may strip.
func wrap(line string) string {
	var text strings.Builder
	for len(line) > lineWidth {
		n := lineWidth
		for !utf8.RuneStart(line[n]) || line[n-1] == ' ' {
			n--
		}
		if space := strings.LastIndexByte(line[:n+1], ' '); space > lineWidth/2 && line[space-1] != ' ' {
			n = space
		}
		text.WriteString(line[:n] + "\n" + continued)
		line = line[n:]
	}
	return text.String() + line + "\n"
}

// parseRecords is the inverse of text.
func parseRecords(text string) (*record, error) {
	sum, lines, err := unwrap(text)
	if err != nil {
		return nil, err
	}
	if sum != checksum(lines) {
		return nil, damaged("a description does not match its checksum")
	}
	var open []*record // by depth
	for _, line := range lines {
		rest := strings.TrimLeft(line, "\t")
		depth := len(line) - len(rest)
		r, ok := parseRecord(rest)
		if !ok || depth > len(open) || depth == 0 && open != nil {
			return nil, damaged("the line %q is not a record", line)
		}
		if open = append(open[:depth], r); depth > 0 {
			open[depth-1].children = append(open[depth-1].children, r)
		}
	}
	return open[0], nil
}

func unwrap(text string) (sum string, lines []string, err error) {
	first, rest, _ := strings.Cut(text, "\n")
	first = strings.TrimRight(first, " \r")
	sum, _, _ = strings.Cut(first, " ")
	var joined strings.Builder
	joined.Grow(len(text))
	joined.WriteString(first[len(sum):])
	for line := range strings.Lines(rest) {
		switch line = strings.TrimRight(line, " \r\n"); {
		case strings.HasPrefix(line, continued):
			joined.WriteString(line[len(continued):])
		case strings.HasPrefix(line, "//"):
			joined.WriteByte('\n')
			joined.WriteString(line[len("//"):])
		case line != "":
			return "", nil, damaged("the line %q is not a record", line)
		}
	}
	return sum, strings.Split(joined.String(), "\n"), nil
}

func parseRecord(line string) (r *record, ok bool) {
	r = &record{attributes: make([]attribute, 0, strings.Count(line, " "))}
	r.word, line, _ = strings.Cut(line, " ")
	for line != "" {
		var name, value string
		if i := strings.IndexAny(line, ` ="`); i > 0 && line[i] == '=' {
			name, line = line[:i], line[i+1:]
		}
		if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
			value, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
			line = strings.TrimPrefix(line[len(quoted):], " ")
		} else if value, line, _ = strings.Cut(line, " "); strings.Contains(value, `"`) {
			return nil, false
		}
		r.add(name, value)
	}
	return r, true
}
