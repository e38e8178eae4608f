package directive

import (
	"fmt"
	"go/parser"
	"go/token"
	"strings"
)

// A With is one entry of with=: a type in Go's syntax, a function's name, or one of those of another package.
type With struct {
	Text string

	// These are set for *import/path.Name, and for that without the star.
	Pointer    bool
	Path, Name string
}

func (d *Directive) setWith(list string) error {
	depth, start := 0, 0
	for i, c := range list + "," {
		switch {
		case c == '[':
			depth++
		case c == ']':
			depth--
		case c == ',' && (depth == 0 || i == len(list)):
			w, ok := parseWith(list[start:i])
			if !ok {
				return fmt.Errorf("%q is not a list of types and functions; write it without spaces, as with=T,*import/path.U,import/path.f", "with="+list)
			}
			d.With, start = append(d.With, w), i+1
		}
	}
	return nil
}

func parseWith(text string) (w With, ok bool) {
	name, pointer := strings.CutPrefix(text, "*")
	if dot := strings.LastIndex(name, "."); dot > 0 && token.IsIdentifier(name[dot+1:]) && !strings.ContainsAny(name, "*[]()") {
		// The go command would take anything else for a pattern or a flag.
		ok := !strings.ContainsAny(name[:1], "-./") && !strings.Contains(name, "..") && !strings.ContainsAny(name, "=@")
		return With{text, pointer, name[:dot], name[dot+1:]}, ok
	}
	_, err := parser.ParseExpr(text)
	return With{Text: text}, err == nil
}
