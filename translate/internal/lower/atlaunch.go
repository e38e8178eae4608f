package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/startup"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// A package-level variable that holds interfaces or functions is built in where it can be, since its calls are then
// static. Otherwise the launch brings it, as it would an argument.

// betterAtLaunch reports whether the launch should bring a variable although its initial value is known: the
// variable may change, starts with nothing in it, or has a map, which makes no call static. A function
// literal keeps it built in, since a launch knows few of those, and so does a reflect.Type.
func (l *Lowering) betterAtLaunch(g *ssa.Global, value *startup.Value) bool {
	literal := func(o *eval.Object) bool {
		return o.Kind == eval.Memo || o.Kind == eval.Closure && !source.Plain(o.Func) || o.Kind == eval.Tag && describesType(o.Type)
	}
	static := value.Proven && len(value.Objects) > 1 && !slices.ContainsFunc(value.Objects, func(o *eval.Object) bool { return o.Kind == eval.Map })
	if l.standard(g) || static || !value.Steady || slices.ContainsFunc(value.Objects, literal) {
		return false
	}
	for _, o := range value.Objects {
		if o.Kind == eval.Tag {
			l.mentions(o.Type)
		}
	}
	return true
}

// offerLiterals lets a launch bring the function literals that another package's variable starts with, if that may
// change. It reports false if a launch could not know one of them. A refusal can then offer frozen=, where a launch could
// only fail.
func (l *Lowering) offerLiterals(g *ssa.Global) bool {
	if g.Pkg.Pkg == l.config.Package {
		return true
	}
	_, refusal := l.config.Startup.Value(g, false)
	if refusal == nil || refusal.Variable != g {
		return true
	}
	if slices.ContainsFunc(refusal.Literals, func(o *eval.Object) bool {
		return o.Kind == eval.Memo || source.Literal(o.Func, l.config.Version) == ""
	}) {
		return false
	}
	for _, o := range refusal.Literals {
		if b := l.config.Brought; !slices.Contains(b.literals, o.Func) {
			b.literals = append(b.literals, o.Func)
		}
	}
	return true
}

// bringVariables adds to the hints the variables that the launch must bring, since the kernel compares what they lead
// to with the host's pointers. It reports whether any is new.
func (l *Lowering) bringVariables(refusals []ir.Refusal) (more bool) {
	for g := range l.constants.objects {
		why := noHostAddress(startup.Name(g))
		bringable := l.named(g) != nil || !holdsCode(g.Type(), map[types.Type]bool{}) && l.linkable(g) != nil
		if bringable && !l.config.Hints.atLaunch[g] && slices.ContainsFunc(refusals, func(r ir.Refusal) bool { return r.Why == why }) {
			l.config.Hints.atLaunch[g], more = true, true
		}
	}
	return more
}
