package format

import (
	"regexp"
	"slices"
	"strconv"
)

// Object returns the node that a device pointer to a node names: itself if it is direct, and otherwise the first node
// in the arena.
//
// The arena is one object because two of its nodes can be the same host memory. They then share one mirror in the
// headers buffer, whose pointers must suit both.
func Object(nodes []Node, node int) int {
	if node == 0 || nodes[node].Direct {
		return node
	}
	return 1 + slices.IndexFunc(nodes[1:], func(n Node) bool { return !n.Direct })
}

// objectTest matches the only use that format 1 code has for the number of a node in the arena: choosing among the
// objects that a pointer may name. Comparisons from Go's source are in parentheses before a "?", and do not match.
var objectTest = regexp.MustCompile(`== \d+ \? \(`)

// JoinArena returns a kernel's source as it must be built. Format 1 code has a number for each node in the arena, and
// is rewritten to expect those of [Object].
func (f *File) JoinArena(source string, nodes []Node) string {
	if f.version > 1 {
		return source
	}
	return objectTest.ReplaceAllStringFunc(source, func(test string) string {
		number, err := strconv.Atoi(test[len("== ") : len(test)-len(" ? (")])
		if err != nil || number < 1 || number > len(nodes) {
			return test
		}
		return "== " + strconv.Itoa(Object(nodes, number-1)+1) + " ? ("
	})
}
