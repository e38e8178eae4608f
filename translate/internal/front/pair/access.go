package pair

import "strings"

// A launcher's comment says which parameters it uses until Wait, for people and for the analyzer alike.
const (
	readsLabel  = "It reads "
	writesLabel = "It writes "
)

// Access returns the comment lines for a launcher's parameters.
func Access(reads, writes []string) string {
	line := func(label string, names []string) string {
		if len(names) == 0 {
			return ""
		}
		return "// " + label + strings.Join(names, ", ") + ".\n"
	}
	return line(readsLabel, reads) + line(writesLabel, writes)
}

// ParseAccess finds those lines again in a comment's text.
func ParseAccess(doc string) (reads, writes []string) {
	for line := range strings.Lines(doc) {
		line = strings.TrimRight(line, ".\r\n")
		if list, ok := strings.CutPrefix(line, readsLabel); ok {
			reads = strings.Split(list, ", ")
		}
		if list, ok := strings.CutPrefix(line, writesLabel); ok {
			writes = strings.Split(list, ", ")
		}
	}
	return reads, writes
}
