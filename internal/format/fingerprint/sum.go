package fingerprint

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
)

// Sum returns the declaration's fingerprint, which covers its directives and its file's //go:build line.
// The head alone is a function without its body, or as much of a variable as decides its type.
func (d Decl) Sum(head bool) string {
	list := slices.Concat([]string{d.keyword}, tokens(strings.TrimPrefix(d.File.build, "//")))
	for _, directive := range d.directives {
		list = append(list, strings.Fields(directive)...)
	}
	switch {
	case d.keyword == "func" && head:
		list = append(list, tokens(d.text[:d.body])...)
	case d.keyword == "func" || d.keyword == "type":
		list = append(list, tokens(d.text)...)
	default:
		list = append(list, d.value(head)...)
	}
	sum := fnv.New64a()
	sum.Write([]byte(strings.Join(list, "\x00")))
	return fmt.Sprintf("%016x", sum.Sum64())
}

// value returns the tokens of a constant or a variable, without the other names and values of its line.
func (d Decl) value(head bool) []string {
	list := tokens(d.text)
	names := 1
	for 2*names < len(list) && list[2*names-1] == "," {
		names++
	}
	sides := split(list[min(2*names-1, len(list)):], "=")
	typ := sides[0]
	if len(sides) == 1 || head && len(typ) > 0 {
		return typ
	}
	values := split(sides[1], ",")
	value := slices.Concat(sides[1], []string{strconv.Itoa(d.index)}) // one call gives them all
	if len(values) == names && d.index < names {
		value = values[d.index]
	}
	if head {
		return typeOf(value)
	}
	if d.keyword == "const" && slices.Contains(value, "iota") {
		value = slices.Concat(value, []string{strconv.Itoa(d.iota)})
	}
	return slices.Concat(typ, []string{"="}, value)
}

// split cuts tokens at a separator, where that is in no bracket.
func split(list []string, separator string) (parts [][]string) {
	depth, start := 0, 0
	for i, token := range list {
		if depth += nesting(token); token == separator && depth == 0 {
			parts, start = append(parts, list[start:i]), i+1
		}
	}
	return append(parts, list[start:])
}

func nesting(token string) int {
	switch token {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// typeOf keeps the tokens of an initial value that could decide its type: no elements, arguments, digits or signs.
func typeOf(value []string) (kept []string) {
	if slices.Contains(value[:min(3, len(value))], "...") {
		return value // the elements give an array its length
	}
	depth := 0
	for i, token := range value {
		before := ""
		if i > 0 {
			before = value[i-1]
		}
		switch {
		case depth == 0 && token == "(" && (before == "make" || before == "new"):
			return append(kept, split(value[i+1:max(i+1, len(value)-1)], ",")[0]...)
		case depth == 0 && (token == "(" && i > 0 || token == "{" && before != "struct"):
			return kept
		case depth == 0 && (token == "-" || token == "+"):
			continue
		case depth == 0 && isNumber(token):
			if token = "1"; strings.ContainsAny(value[i], ".pi") || strings.Contains(value[i], "e") && !strings.Contains(value[i], "x") {
				return append(kept, "1.0")
			}
		case depth == 0 && strings.IndexByte("\"`", token[0]) >= 0:
			token = `""`
		case depth == 0 && token == "true":
			token = "false"
		}
		depth, kept = depth+nesting(token), append(kept, token)
	}
	return kept
}

// Writes counts the places in the file that assign to a package-level variable or to a part of it, or take its address.
// It goes by the text alone, and passes over a function that seems to have a variable of its own by that name.
func (f *File) Writes(name string) (count int) {
	if !strings.Contains(f.text, name) {
		return 0
	}
	for _, d := range f.Decls {
		if d.Name != name && d.index == 0 && strings.Contains(d.text, name) && !slices.Contains(tokens(d.text[:d.body]), name) {
			count += writes(slices.Concat([]string{";", ";"}, tokens(d.text), []string{";", ";"}), name)
		}
	}
	return count
}

// writes takes tokens with two to spare at each end.
func writes(list []string, name string) (count int) {
	for i, token := range list {
		if token != name || list[i-1] == "." {
			continue
		}
		end := i + 1 // of the operand, and of those after it in a list
		for depth := 0; end < len(list)-2; end++ {
			t := list[end]
			if depth == 0 && t != "[" && t != "." && t != "," && list[end-1] != "." && (list[end-1] != "," || !isWord(t[0])) {
				break
			}
			depth += nesting(t)
		}
		switch after := list[end]; {
		case after == ":=" || list[i-1] == "var":
			return 0
		case list[i-1] == "&" && !endsOperand(list[i-2]),
			list[i-1] == "(" && (list[i-2] == "copy" || list[i-2] == "clear"),
			after == "++" || after == "--",
			strings.HasSuffix(after, "=") && !slices.Contains([]string{"==", "!=", "<=", ">="}, after):
			count++
		}
	}
	return count
}
