package format

import (
	"regexp"
	"strings"
)

var literal = regexp.MustCompile(`^(func)?\d+$|-range\d+$`)

// CallName names a call by its caller and its callee, whose own names are as in Go's stack traces. It keeps only what
// neither inlining nor an edit to a comment can change: "fill.Barrier", or "count.func" for a function literal.
func CallName(caller, callee string) string { return shortName(caller) + "." + shortName(callee) }

func shortName(name string) string {
	name = strings.ReplaceAll(name, "[...]", "")
	if name = name[strings.LastIndex(name, ".")+1:]; literal.MatchString(name) {
		return "func"
	}
	return name
}
