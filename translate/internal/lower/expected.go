package lower

import (
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/startup"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// A published module's variable that may change, and that the kernel cannot take from the launch or is refused for, may be expected: its
// initial value is built in, and a launch fails unless it finds that value in the host's variable.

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
	unfit := func(g *ssa.Global) bool { return !l.expectable(g) }
	maps.Copy(hints.expected, l.config.Hints.expected)
	for _, r := range refusals {
		variables := slices.DeleteFunc(slices.Clone(blamed[r.Reason]), unfit)
		if len(variables) == 0 {
			variables = slices.DeleteFunc(append(l.linkedAlong(r.Pos), l.settingsAlong(r.Pos)...), unfit)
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

// linkedAlong returns the linked variables that a chain of calls mentions. One may be a setting that rules the call out.
func (l *Lowering) linkedAlong(pos *ir.Pos) (variables []*ssa.Global) {
	for ; pos != nil; pos = pos.Caller {
		variables = slices.AppendSeq(variables, maps.Keys(l.constants.linkedIn[pos.Func]))
	}
	return variables
}

// A setting is an exported number or bool that a branch tests.
type setting struct {
	variable *ssa.Global
	branch   *ssa.If
}

// noteSettings is called for each branch, with its condition.
func (l *Lowering) noteSettings(branch *ssa.If, cond ssa.Value) {
	switch x := cond.(type) {
	case *ssa.BinOp:
		l.noteSettings(branch, x.X)
		l.noteSettings(branch, x.Y)
	case *ssa.UnOp:
		if g, ok := x.X.(*ssa.Global); !ok {
			l.noteSettings(branch, x.X)
		} else if l.isSetting(g) {
			l.constants.settings[setting{g, branch}] = l.Pos.Func
		}
	}
}

func (l *Lowering) isSetting(g *ssa.Global) bool {
	return l.named(g) != nil && is(element(g.Type()), types.IsBoolean|types.IsNumeric) && l.published(g.Pkg.Pkg)
}

// settingsAlong returns the settings that decide whether a chain of calls is made. The others are better read at the launch.
func (l *Lowering) settingsAlong(pos *ir.Pos) (variables []*ssa.Global) {
	for ; pos != nil; pos = pos.Caller {
		for s, function := range l.constants.settings {
			blocks := s.branch.Parent().Blocks
			if n := blockOf(pos); function == pos.Func && n >= 0 && n < len(blocks) &&
				slices.ContainsFunc(s.branch.Block().Succs, func(b *ssa.BasicBlock) bool { return len(b.Preds) == 1 && b.Dominates(blocks[n]) }) {
				variables = append(variables, s.variable)
			}
		}
	}
	return variables
}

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
