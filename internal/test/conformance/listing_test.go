package conformance

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

const (
	listingPath = "docs/library.md"
	listingMark = "<!-- The rest is written by: make library -->\n"
	works       = "**Works**"
)

// A listing is the tables of docs/library.md. For each package and function, it has the heading of the row.
type listing map[string]map[string]string

// refusal returns the heading for a message: its cause, without the way out.
func refusal(message string) string {
	cause, _, _ := strings.Cut(message, ";")
	return "Refused: " + strings.NewReplacer("*", `\*`, "|", `\|`, "\n", " ").Replace(cause)
}

func parseListing(page string) (introduction string, l listing) {
	introduction, tables, _ := strings.Cut(page, listingMark)
	l = listing{}
	for _, section := range strings.Split(tables, "\n## ")[1:] {
		path, rows, _ := strings.Cut(section, "\n")
		l[path] = map[string]string{}
		for row := range strings.Lines(rows) {
			if heading, names, ok := strings.Cut(strings.Trim(row, "| \n"), " | "); ok {
				for name := range strings.SplitSeq(names, ", ") {
					l[path][name] = heading
				}
			}
		}
	}
	return introduction + listingMark, l
}

func (l listing) String() string {
	var text strings.Builder
	for _, path := range standard {
		names := map[string][]string{}
		for _, name := range slices.Sorted(maps.Keys(l[path])) {
			names[l[path][name]] = append(names[l[path][name]], name)
		}
		fmt.Fprintf(&text, "\n## %s\n\n| | |\n|---|---|\n", path)
		for _, heading := range slices.Sorted(maps.Keys(names)) {
			fmt.Fprintf(&text, "| %s | %s |\n", heading, strings.Join(names[heading], ", "))
		}
	}
	return text.String()
}

// check fails unless l names all the calls and no others, and agrees with found on which work.
func (l listing) check(t *testing.T, all map[string][]call, found listing) {
	for path, calls := range all {
		if !slices.EqualFunc(calls, slices.Sorted(maps.Keys(l[path])), func(c call, name string) bool { return c.name == name }) {
			t.Errorf("%s does not list the functions of %s; run make library WALK=%[2]s", listingPath, path)
		}
		for name, heading := range found[path] {
			if (heading == works) != (l[path][name] == works) {
				t.Errorf("%s.%s is under %q in %s, and belongs under %q; run make library", path, name, l[path][name], listingPath, heading)
			}
		}
	}
}
