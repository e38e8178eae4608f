package pass

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

func branches(f *ir.Func) (n int) {
	for _, b := range f.Blocks {
		if b.Cond != nil {
			n++
		}
	}
	return n
}

func TestRemoveDead(t *testing.T) { transform(t, "dead", removeDead, removesMarked) }

func TestSimplify(t *testing.T) { transform(t, "simplify", simplify, removesMarked) }

func TestStraighten(t *testing.T) {
	transform(t, "straighten", straighten, func(t *testing.T, c *irtest.Case) {
		if len(c.Blocks) != 1 {
			t.Errorf("%d blocks are left", len(c.Blocks))
		}
	})
}

func TestThreadJumps(t *testing.T) {
	transform(t, "jumpthread", tidied(threadJumps), func(t *testing.T, c *irtest.Case) {
		for _, b := range c.Blocks {
			if b.Cond != nil && b.Cond.Op == ir.Phi {
				t.Errorf("%s still branches on a phi", b)
			}
		}
	})
}

func TestIfConvert(t *testing.T) {
	convert := func(f *ir.Func) bool {
		n := branches(f)
		IfConvert(f)
		return branches(f) < n
	}
	transform(t, "ifconvert", convert, func(t *testing.T, c *irtest.Case) {
		if branches(c.Func) > 0 {
			t.Error("a branch is left")
		}
		marked(t, c, "stays nowrap", func(v *ir.Value) bool { return v.NoWrap })
	})
}

func TestUntangle(t *testing.T) {
	transform(t, "untangle", Untangle, func(t *testing.T, c *irtest.Case) {
		if flow := c.Flow(); flow.Irreducible || len(flow.Loops) != 1 {
			t.Errorf("irreducible is %t, with %d loops", flow.Irreducible, len(flow.Loops))
		}
	})
}

func TestOnlyEarlyStagesMayBeIrreducible(t *testing.T) {
	c := irtest.Parse(t, "stage whole\ninput c bool\nif c goto a else b\na:\ngoto b\nb:\ngoto a")
	for _, c.Stage = range []ir.Stage{ir.Placed, ir.Frozen} {
		if err := c.Verify(); err == nil || !strings.Contains(err.Error(), "several entries") {
			t.Errorf("%s: got %v", c.Stage, err)
		}
	}
}

// The passes that rewire blocks keep SSA form, reducibility and the result, on any graph.
func TestRandomFlow(t *testing.T) {
	fired := map[string]int{}
	steps := []struct {
		name string
		run  func(*ir.Func) bool
	}{
		{"tidying", func(f *ir.Func) bool {
			new(Tidier).Tidy(f, func(part string) { fired[part]++ })
			return true
		}},
		{"untangling", Untangle},
		{"tidying reducible flow", func(f *ir.Func) bool { f.Stage = ir.Frozen; Tidy(f); return true }},
		{"unrolling", tidied(Unroll)},
		{"if-conversion", func(f *ir.Func) bool { n := branches(f); IfConvert(f); return branches(f) < n }},
		{"hoisting", func(f *ir.Func) bool { return Hoist(f, fixed) }},
	}
	for seed := range uint64(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			f := irtest.Parse(t, irtest.RandomFlow(seed)).Func
			original := f.Clone()
			for _, step := range steps {
				if step.run(f) {
					fired[step.name]++
					t.Log("after", step.name)
					behavesAlike(t, original, f, launches{count: 4, per: oneItem})
				}
			}
		})
	}
	if slices.ContainsFunc([]string{"threading jumps", "untangling", "unrolling", "if-conversion"}, func(name string) bool { return fired[name] < 10 }) {
		t.Errorf("some pass hardly fired: %v", fired)
	}
}
