package fingerprint

import (
	"slices"
	"strings"
)

// A lexer splits valid Go into tokens. On other text it gives some tokens, and ends.
//
// It stands in for go/scanner, which cannot skip a function's body, and which every program would have to link.
type lexer struct {
	text       string
	start, end int      // of the last token
	ends       bool     // a newline after that token is a semicolon
	directives []string // the comments so far that are instructions to a tool
}

func isWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c >= 0x80
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// next returns the next token, or "" at the end.
func (l *lexer) next() string {
	for l.end < len(l.text) {
		l.start = l.end
		switch rest := l.text[l.start:]; {
		case rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r' || rest[0] == '\n':
			l.end++
		case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
			l.end += enclosed(rest)
			if strings.HasPrefix(rest, "//gokernel:") || strings.HasPrefix(rest, "//go:build ") {
				l.directives = append(l.directives, l.text[l.start:l.end])
			}
		default:
			token := rest[:length(rest)]
			l.end, l.ends = l.start+len(token), endsOperand(token) || token == "return" || token == "++" || token == "--"
			return token
		}
		if l.ends && strings.IndexByte(l.text[l.start:l.end], '\n') >= 0 {
			l.ends = false
			return ";"
		}
	}
	l.start = l.end
	return ""
}

// endsOperand is also true of break, continue and fallthrough, which end a statement as an operand does.
func endsOperand(token string) bool {
	switch token {
	case "", "case", "chan", "const", "default", "defer", "else", "for", "func", "go", "goto", "if", "import", "interface",
		"map", "package", "range", "return", "select", "struct", "switch", "type", "var":
		return false
	}
	return isWord(token[0]) || isNumber(token) || strings.IndexByte(")]}\"'`", token[0]) >= 0
}

func isNumber(text string) bool {
	return isDigit(text[0]) || text[0] == '.' && len(text) > 1 && isDigit(text[1])
}

// length measures the token that text starts with. The sign of an exponent is a token of its own.
func length(text string) int {
	switch c, number := text[0], isNumber(text); {
	case isWord(c) || number:
		n := 1
		for n < len(text) && (isWord(text[n]) || number && text[n] == '.') {
			n++
		}
		return n
	case c == '"' || c == '\'' || c == '`':
		return enclosed(text)
	}
	switch text[:min(3, len(text))] {
	case "<<=", ">>=", "&^=", "...":
		return 3
	}
	switch text[:min(2, len(text))] {
	case "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>", "&^", "&&", "||", "<-", "++", "--", "==", "!=", "<=", ">=", ":=":
		return 2
	}
	return 1
}

// enclosed measures the comment or the quoted literal that text starts with. A lone slash has the length 1.
func enclosed(text string) int {
	upTo := func(from int, end string, more int) int {
		if i := strings.Index(text[from:], end); i >= 0 {
			return from + i + more
		}
		return len(text)
	}
	switch {
	case strings.HasPrefix(text, "//"):
		return upTo(2, "\n", 0)
	case strings.HasPrefix(text, "/*"):
		return upTo(2, "*/", 2)
	case text[0] == '/':
		return 1
	case text[0] == '`':
		return upTo(1, "`", 1)
	}
	for n := 1; n < len(text); n++ {
		switch text[n] {
		case text[0]:
			return n + 1
		case '\\':
			n++
		}
	}
	return len(text)
}

var (
	closers = [256]byte{'(': ')', '[': ']', '{': '}'}

	// stops has a bit for each kind of bracket, which is set for the bytes that matter in looking for its end.
	stops = [256]uint8{'(': 1, ')': 1, '[': 2, ']': 2, '{': 4, '}': 4, '"': 7, '\'': 7, '`': 7, '/': 7}
)

// skip passes all up to the end of a bracket, if the last token opened one. Nearly all of a file goes this way.
func (l *lexer) skip(token string) {
	if len(token) != 1 || closers[token[0]] == 0 {
		return
	}
	text, i, kind := l.text, l.end, stops[token[0]]
	for depth := 1; depth > 0; {
		for i < len(text) && stops[text[i]]&kind == 0 {
			i++
		}
		switch {
		case i >= len(text):
			depth = 0
		case text[i] == token[0]:
			i, depth = i+1, depth+1
		case text[i] == closers[token[0]]:
			i, depth = i+1, depth-1
		default:
			i += enclosed(text[i:])
		}
	}
	l.end, l.ends = i, true
}

// tokens returns those of a text, without what gofmt or a checkout may change: the punctuation before the end of a
// bracket, parentheses around a condition or a result, the case of a number's letters, and a raw string's carriage returns.
func tokens(text string) (list []string) {
	l := lexer{text: text}
	for token := l.next(); token != ""; token = l.next() {
		last := len(list) - 1
		switch {
		case token == ";" && (last < 0 || list[last] == "{"):
			continue
		case last >= 0 && (list[last] == ";" || list[last] == ",") && (token == ")" || token == "]" || token == "}"):
			list = list[:last]
		case token == "{" && last >= 0 && list[last] == ")":
			list = unparen(list)
		case token[0] == '`':
			token = strings.ReplaceAll(token, "\r", "")
		case isNumber(token):
			token = strings.ToLower(token)
		}
		list = append(list, token)
	}
	return list
}

// unparen drops the parentheses that end the list, if they hold all of a condition or of a function's results.
func unparen(list []string) []string {
	open, depth := len(list)-1, -1
	for open > 0 && depth < 0 {
		open--
		depth += nesting(list[open])
	}
	if open == 0 || !slices.Contains([]string{"if", "for", "switch", "range", ";", ")"}, list[open-1]) {
		return list
	}
	return slices.Delete(list[:len(list)-1], open, open+1)
}
