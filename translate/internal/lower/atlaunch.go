package lower

import (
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
// variable may change, starts with nothing in it, or has a map, which makes no call static. A launch cannot bring a
// function literal, so one of those keeps it built in.
func (l *Lowering) betterAtLaunch(g *ssa.Global, value *startup.Value) bool {
	literal := func(o *eval.Object) bool {
		return o.Kind == eval.Memo || o.Kind == eval.Closure && !source.Plain(o.Func)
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

// startsWithLiterals reports whether g is another package's variable that may change, and that no launch could bring
// as it starts. A refusal can offer frozen=, where a launch could only fail.
func (l *Lowering) startsWithLiterals(g *ssa.Global) bool {
	if g.Pkg.Pkg == l.config.Package {
		return false
	}
	_, refusal := l.config.Startup.Value(g, false)
	return refusal != nil && refusal.Variable == g && refusal.Literals
}

// bringVariables adds to the hints the variables that the launch must bring, since the kernel compares what they lead
// to with the host's pointers. It reports whether any is new.
func (l *Lowering) bringVariables(refusals []ir.Refusal) (more bool) {
	for g := range l.constants.objects {
		why := noHostAddress(startup.Name(g))
		if l.named(g) != nil && !l.config.Hints.atLaunch[g] && slices.ContainsFunc(refusals, func(r ir.Refusal) bool { return r.Why == why }) {
			l.config.Hints.atLaunch[g], more = true, true
		}
	}
	return more
}
