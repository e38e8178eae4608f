package translate

import (
	"cmp"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/diag"
	"github.com/gokernel/gokernel/translate/internal/front/load"
)

// A Diagnostic names the place of a problem, its cause and the way out.
type Diagnostic struct {
	Pos     token.Position
	Message string
	Chain   []Diagnostic // the calls from the kernel to the cause, outermost first
}

// Format returns "file:line:col: message", and then the chain on indented lines. Files below dir are named from there.
func (d Diagnostic) Format(dir string) string {
	text := Place(d.Pos, dir) + ": " + d.Message
	for _, link := range d.Chain {
		text += "\n\t" + link.Format(dir)
	}
	return text
}

// Place returns "file:line:col". A file below dir is named from there.
func Place(pos token.Position, dir string) string {
	if relative, err := filepath.Rel(dir, pos.Filename); err == nil && filepath.IsLocal(relative) {
		pos.Filename = relative
	}
	return fmt.Sprintf("%s:%d:%d", pos.Filename, pos.Line, max(pos.Column, 1))
}

func start(path string) token.Position { return token.Position{Filename: path, Line: 1, Column: 1} }

func (p *Package) about(name, message string) Diagnostic {
	return Diagnostic{Pos: start(filepath.Join(p.Dir, name)), Message: message}
}

// export sorts problems by place, and drops those that repeat, as they do for a package and its tests.
func export(problems []diag.Diagnostic) []Diagnostic {
	var list, consequences []Diagnostic
	for _, problem := range problems {
		d := Diagnostic{Pos: problem.Pos, Message: problem.Message}
		for _, note := range problem.Chain {
			d.Chain = append(d.Chain, Diagnostic{Pos: note.Pos, Message: note.Message})
		}
		if strings.Contains(d.Format(""), load.IllTyped) {
			consequences = append(consequences, d)
		} else {
			list = append(list, d)
		}
	}
	if len(list) == 0 {
		list = consequences
	}
	compare := func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos.Filename, b.Pos.Filename), cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Column, b.Pos.Column), cmp.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(list, compare)
	return slices.CompactFunc(list, func(a, b Diagnostic) bool { return compare(a, b) == 0 })
}
