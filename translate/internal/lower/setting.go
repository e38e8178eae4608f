package lower

import (
	"encoding/binary"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A setting is a published module's exported integer or bool. It is read at the launch, unless its initial value rules out
// code that is refused. It is then expected: see expected.go.

// A settingTest is a branch on a comparison of a setting with a constant.
type settingTest struct {
	branch   *ssa.If
	variable *ssa.Global
	op       token.Token
	with     constant.Value
}

func (l *Lowering) isSetting(g *ssa.Global) bool {
	return l.named(g) != nil && is(element(g.Type()), types.IsBoolean|types.IsInteger) && l.published(g.Pkg.Pkg)
}

// noteSetting is called for each branch.
func (l *Lowering) noteSetting(branch *ssa.If) {
	test, x := settingTest{branch: branch, op: token.EQL, with: constant.MakeBool(true)}, branch.Cond
	if comparison, ok := x.(*ssa.BinOp); ok {
		if c, ok := comparison.Y.(*ssa.Const); ok {
			x, test.op, test.with = comparison.X, comparison.Op, c.Value
		}
	}
	if load, ok := x.(*ssa.UnOp); ok {
		tests := l.constants.settings[l.Pos.Func]
		if test.variable, ok = load.X.(*ssa.Global); ok && l.isSetting(test.variable) && !slices.Contains(tests, test) {
			l.constants.settings[l.Pos.Func] = append(tests, test)
		}
	}
}

// settingAlong returns the innermost setting whose initial value rules out a chain of calls, or none.
func (l *Lowering) settingAlong(pos *ir.Pos) []*ssa.Global {
	for ; pos != nil; pos = pos.Caller {
		for _, test := range slices.Backward(l.constants.settings[pos.Func]) {
			blocks := test.branch.Parent().Blocks
			if n := blockOf(pos); n >= 0 && n < len(blocks) && l.rulesOut(test, blocks[n]) {
				return []*ssa.Global{test.variable}
			}
		}
	}
	return nil
}

func (l *Lowering) rulesOut(test settingTest, b *ssa.BasicBlock) bool {
	side := slices.IndexFunc(test.branch.Block().Succs, func(s *ssa.BasicBlock) bool { return len(s.Preds) == 1 && s.Dominates(b) })
	if side < 0 || !l.expectable(test.variable) {
		return false
	}
	var word [8]byte
	expected := l.config.Startup.Expecting(test.variable).Expects[0]
	if expected.Variable != test.variable.Object() { // it is frozen, and comes of another
		return false
	}
	bytes := expected.Bytes
	copy(word[8-len(bytes):], bytes)
	bits, spare := binary.LittleEndian.Uint64(word[:]), 64-8*len(bytes)
	initial := constant.MakeInt64(int64(bits) >> spare)
	if t := element(test.variable.Type()); is(t, types.IsBoolean) {
		initial = constant.MakeBool(bits != 0)
	} else if is(t, types.IsUnsigned) {
		initial = constant.MakeUint64(bits >> spare)
	}
	return constant.Compare(initial, test.op, test.with) == (side == 1)
}
