package compile

import (
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/mapping"
	"github.com/gokernel/gokernel/translate/internal/diag"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/lower"
)

// A long chain keeps this many calls at each end.
const chainEnds = 8

// One place of the user's gets at most this many reasons from the code that it calls.
const reasonsPerPlace = 8

// diagnostics returns one message for each line of the user's and each reason.
func (c *compilation) diagnostics() (list []diag.Diagnostic) {
	type reason struct {
		file string
		line int
		why  string
	}
	fset, seen, counts := c.prog.SSA.Fset, map[reason]bool{}, map[token.Position]int{}
	freezable := c.freezable()
	for _, r := range c.refusals {
		d := diag.Diagnostic{Pos: fset.Position(c.spec.Pos), Message: "kernel " + c.spec.Name + ": " + r.Why}
		if r.Pos != nil {
			d.Pos = c.ownLine(r.Pos)
		}
		key := reason{d.Pos.Filename, d.Pos.Line, r.Why}
		if seen[key] || counts[d.Pos] == reasonsPerPlace {
			continue
		}
		seen[key] = true
		counts[d.Pos]++
		if r.Pos != nil {
			d.Chain = c.chain(r)
			if name := c.replaceable(r.Pos); name != "" {
				d.Message = strings.TrimSuffix(d.Message, lower.OrReplace) + "; or write a function of your own for kernels to call, marked //gokernel:replace " + name
			}
			if !strings.Contains(r.Why, "frozen=") {
				d.Message += freezable
			}
		}
		list = append(list, d)
	}
	return list
}

// freezable returns the advice to build in the linked variables, whose values may rule out the refused code, or "".
func (c *compilation) freezable() string {
	if c.lowering == nil {
		return ""
	}
	names := c.lowering.Freezable()
	if names == nil {
		return ""
	}
	return "; or, if your program never changes them, build in the variables that it reads at each launch, with frozen=" +
		strings.Join(names, ",")
}

// replaceable returns the function of another module's that is nearest to pos and that the user could write anew, as
// the directive names it. It returns "" if the user can edit the code at pos.
func (c *compilation) replaceable(pos *ir.Pos) string {
	own := c.prog.Module(c.spec.Package)
	for p := pos; p != nil; p = p.Caller {
		switch fn := c.declaredAt(p.At); {
		case fn == nil || fn.Pkg().Path() == mapping.StandInPath:
		case c.prog.Module(fn.Pkg()) == own:
			return ""
		case fn.Signature().RecvTypeParams() == nil && nameable(fn.Signature()):
			return strings.NewReplacer("(", "", ")", "", "*", "").Replace(fn.FullName())
		}
	}
	return ""
}

// declaredAt returns the lowered function in whose declaration a place lies, or nil.
func (c *compilation) declaredAt(at token.Pos) *types.Func {
	for fn := range c.reached {
		if f, ok := fn.Object().(*types.Func); ok && fn.Prog == c.prog.SSA && fn.Syntax() != nil && fn.Syntax().Pos() <= at && at < fn.Syntax().End() {
			return f.Origin()
		}
	}
	return nil
}

// nameable reports whether code in any package can spell t.
func nameable(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		pkg := t.Obj().Pkg()
		return pkg == nil || t.Obj().Exported() && !strings.Contains("/"+pkg.Path()+"/", "/internal/")
	case *types.Signature:
		return (t.Recv() == nil || nameable(t.Recv().Type())) && nameable(t.Params()) && nameable(t.Results())
	case *types.Tuple:
		return !slices.ContainsFunc(slices.Collect(t.Variables()), func(v *types.Var) bool { return !nameable(v.Type()) })
	case interface{ Elem() types.Type }:
		return nameable(t.Elem())
	}
	return true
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
