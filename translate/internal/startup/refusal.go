package startup

import (
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	front "github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// A Refusal says why a variable's value is not known.
type Refusal struct {
	Variable  *ssa.Global // at the root of the trouble, which may be one that the wanted variable depends on
	MayChange bool        // its value is known but for that, so frozen= would do
	Writer    *types.Func // that is seen to change it, or nil

	Literals []*eval.Object // the function literals that it starts with, and the functions that capture

	why string // with {it} for the variable
}

func unknowable(g *ssa.Global, format string, args ...any) *Refusal {
	return &Refusal{Variable: g, why: fmt.Sprintf(format, args...)}
}

func changing(g *ssa.Global, format string, args ...any) *Refusal {
	return &Refusal{Variable: g, MayChange: true, why: fmt.Sprintf(format, args...)}
}

// failed explains a run that was to give g its value. What names the code that ran.
func failed(g *ssa.Global, what string, f *eval.Failure) *Refusal {
	if cause, ok := errors.AsType[*Refusal](f.Cause); ok && cause.MayChange {
		return cause
	}
	// Name the call that left the package, and not what that came to deep within another.
	does := f.Does
	if cause, ok := errors.AsType[*Refusal](f.Cause); ok {
		does = "uses " + Name(cause.Variable) + ", whose value is not known either"
	}
	if i := slices.IndexFunc(f.Stack, func(fn *ssa.Function) bool { return fn.Pkg != nil && fn.Pkg != g.Pkg }); i >= 0 {
		does = "calls " + eval.Name(f.Stack[i]) + ", which " + does
	} else if n := len(f.Stack); n > 0 && !front.IsInit(outermost(f.Stack[n-1])) {
		does = "calls " + eval.Name(f.Stack[n-1]) + ", which " + does
	}
	return unknowable(g, "%s {it} %s", what, does)
}

// Name names a variable with its package.
func Name(g *ssa.Global) string { return g.Pkg.Pkg.Name() + "." + g.Name() }

func (r *Refusal) Error() string { return strings.ReplaceAll(r.why, "{it}", Name(r.Variable)) }

// Since completes a sentence about g, after the word "since".
func (r *Refusal) Since(g *ssa.Global) string {
	if g == r.Variable {
		return strings.ReplaceAll(r.why, "{it}", "it")
	}
	return "it depends on " + Name(r.Variable) + ", and " + strings.ReplaceAll(r.why, "{it}", "that")
}
