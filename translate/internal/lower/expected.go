package lower

import (
	"maps"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/startup"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// A published module's variable that may change, and that the kernel cannot take from the launch or is refused for,
// may be expected: its initial value is built in, and a launch fails unless it finds that value in the host's variable.

// Expected returns what a launch must find.
func (l *Lowering) Expected() []*startup.Expectation { return l.constants.expects }

// noteExpected follows the building in of a value.
func (l *Lowering) noteExpected(value *startup.Value) {
	c := &l.constants
	for _, e := range value.Expects {
		if !slices.Contains(c.expects, e) {
			c.expects = append(c.expects, e)
		}
		for _, o := range value.Objects {
			if o.Kind == eval.Memory {
				c.changeable[c.places[o].object] = true
			}
		}
	}
}

// Expecting returns the hints for a first lowering that expects the variables behind these refusals. It returns nil if
// that would leave one of them.
func (l *Lowering) Expecting(refusals []ir.Refusal) *Hints {
	hints, blamed := NewHints(), l.blame()
	fit := func(suspects []*ssa.Global) []*ssa.Global {
		return slices.DeleteFunc(slices.Clone(suspects), func(g *ssa.Global) bool { return !l.expectable(g) })
	}
	aroundDetours := sync.OnceValue(func() []*ssa.Global { return fit(l.linkedAlong(l.constants.detours...)) })
	maps.Copy(hints.expected, l.config.Hints.expected)
	for _, r := range refusals {
		variables := fit(blamed[r.Reason])
		if len(variables) == 0 {
			variables = fit(l.linkedAlong(r.Pos))
		}
		if len(variables) == 0 {
			variables = l.settingAlong(r.Pos)
		}
		if len(variables) == 0 {
			variables = aroundDetours()
		}
		if len(variables) == 0 {
			return nil
		}
		for _, g := range variables {
			hints.expected[g] = true
		}
	}
	if len(hints.expected) == len(l.config.Hints.expected) {
		return nil
	}
	return hints
}

// blame returns the variables that each reason is about.
func (l *Lowering) blame() map[ir.Reason][]*ssa.Global {
	blamed := maps.Clone(l.constants.wants)
	for g, o := range l.constants.unknown {
		blamed[o.ReadOnly] = append(slices.Clip(blamed[o.ReadOnly]), g)
	}
	return blamed
}

// linkedAlong returns the linked variables that chains of calls mention. One may be a setting that rules a call out.
func (l *Lowering) linkedAlong(chains ...*ir.Pos) (variables []*ssa.Global) {
	for _, pos := range chains {
		for ; pos != nil; pos = pos.Caller {
			variables = slices.AppendSeq(variables, maps.Keys(l.constants.linkedIn[pos.Func]))
		}
	}
	return variables
}

// noteDetour marks code that may get the kernel refused in another place, such as where its result is stored.
func (l *Lowering) noteDetour() { l.constants.detours = append(l.constants.detours, l.Pos) }

// expectable reports whether g can be built in, with checks that see any change to what it stands for.
func (l *Lowering) expectable(g *ssa.Global) bool {
	_, refusal := l.config.Startup.Value(g, false)
	if l.named(g) != nil && !l.isSetting(g) || refusal == nil || l.registrant(g, refusal) != nil {
		return false
	}
	value := l.config.Startup.Expecting(g)
	return value != nil && !slices.ContainsFunc(value.Expects, func(e *startup.Expectation) bool {
		deciding := source.Reached{Functions: e.Deciding.Functions, Constants: e.Deciding.Variables}
		pkg := e.Variable.Pkg()
		return l.config.Module(pkg) == l.config.Module(l.config.Package) || l.config.Linkable(e.Variable) == nil || !l.config.Alike(pkg, deciding)
	})
}
