package uniform_test

import (
	"testing"

	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

// A value is marked "varies", or "divergent" if its block is too.
func TestAnalyze(t *testing.T) {
	irtest.Run(t, "testdata/uniform.txtar", func(t *testing.T, c *irtest.Case) {
		d := uniform.Analyze(c.Func, func(v *ir.Value) bool { return v.Op == ir.GlobalID || v.Op == ir.Atomic })
		for v := range c.Values() {
			mark := c.Comment(v)
			if d.Varies(v) != (mark != "") || d.Divergent(v.Block) != (mark == "divergent") {
				t.Errorf("%s: varies is %t and divergent is %t, want %q", v.Definition(), d.Varies(v), d.Divergent(v.Block), mark)
			}
		}
	})
}

// passes reports whether every path from a to the function's end passes b later.
func passes(a, b *ir.Block) bool {
	for s := range ir.Reach(a, b) {
		if s != b && len(s.Succs) == 0 {
			return false
		}
	}
	return a != b && len(a.Succs) > 0
}

func TestPostdominatorsMeetTheirDefinition(t *testing.T) {
	for seed := range uint64(60) {
		f := irtest.Parse(t, irtest.RandomFlow(seed)).Func
		if seed%2 == 0 {
			f.Blocks[len(f.Blocks)/2].End() // another return
			f.Order()
		}
		after := uniform.Postdominators(f)
		for _, a := range f.Blocks {
			chain := map[*ir.Block]bool{}
			for b := after[a]; b != nil; b = after[b] {
				chain[b] = true
			}
			for _, b := range f.Blocks {
				if chain[b] != passes(a, b) {
					t.Fatalf("seed %d: that %s postdominates %s is given as %t in\n%s", seed, b, a, chain[b], f)
				}
			}
		}
	}
}
