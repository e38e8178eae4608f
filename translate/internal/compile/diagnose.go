package compile

import (
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/diag"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A long chain keeps this many calls at each end.
const chainEnds = 8

// diagnostics returns one message for each line of the user's and each reason.
func (c *compilation) diagnostics() (list []diag.Diagnostic) {
	fset := c.prog.SSA.Fset
	for _, r := range c.refusals {
		d := diag.Diagnostic{Pos: fset.Position(c.spec.Pos), Message: "kernel " + c.spec.Name + ": " + r.Why}
		if r.Pos != nil {
			d.Pos, d.Chain = c.ownLine(r.Pos), c.chain(r)
		}
		if !slices.ContainsFunc(list, func(e diag.Diagnostic) bool {
			return e.Pos.Filename == d.Pos.Filename && e.Pos.Line == d.Pos.Line && (e.Message == d.Message || e.Pos == d.Pos && len(d.Chain) > 0)
		}) {
			list = append(list, d)
		}
	}
	return list
}

// ownLine returns the innermost place in the kernel's own package.
func (c *compilation) ownLine(pos *ir.Pos) token.Position {
	fset := c.prog.SSA.Fset
	for p := pos; p != nil; p = p.Caller {
		if position := fset.Position(p.At); p.At.IsValid() && filepath.Dir(position.Filename) == c.spec.Dir {
			return position
		}
	}
	return fset.Position(pos.User)
}

func (c *compilation) chain(r ir.Refusal) (notes []diag.Note) {
	own := c.spec.Package.Name() + "."
	does := strings.Replace(r.Does, "calls "+own, "calls ", 1)
	for p := r.Pos; p != nil; p = p.Caller {
		if position := c.prog.SSA.Fset.Position(p.At); position.Column > 0 { // not a wrapper
			subject := p.Func[strings.Index(p.Func, ".")+1:]
			notes = append(notes, diag.Note{Pos: position, Message: subject + " " + does})
			does = "calls " + strings.TrimPrefix(p.Func, own)
		}
	}
	if len(notes) < 2 {
		return nil
	}
	slices.Reverse(notes)
	if len(notes) > 2*chainEnds {
		notes = slices.Delete(notes, chainEnds, len(notes)-chainEnds)
	}
	return notes
}
