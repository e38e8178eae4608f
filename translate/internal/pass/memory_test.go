package pass

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

func TestPromote(t *testing.T) {
	irtest.Run(t, "testdata/promote.txtar", func(t *testing.T, c *irtest.Case) {
		promote(c.Func)
		kept := 0
		for v := range c.Values() {
			if v.Op.Accesses() && c.Comment(v) != "stays" {
				t.Errorf("%s is still there", v.Definition())
			} else if v.Op.Accesses() {
				kept++
			}
		}
		if want := strings.Count(c.Text, "// stays"); kept != want {
			t.Errorf("%d accesses stay, want %d", kept, want)
		}
	})
}

func TestForwardSnapshots(t *testing.T) {
	irtest.Run(t, "testdata/snapshot.txtar", func(t *testing.T, c *irtest.Case) {
		if ForwardSnapshots(c.Func); c.Has(ir.Snapshot) != strings.Contains(c.Text, "// stays") {
			t.Errorf("the wrong copies are left in\n%s", c.Func)
		}
	})
}

func TestOutlived(t *testing.T) {
	irtest.Run(t, "testdata/outlived.txtar", func(t *testing.T, c *irtest.Case) {
		if got := slices.ContainsFunc(slices.Collect(maps.Values(Lives(c.Func))), func(l Life) bool { return l.Outlived }); got != strings.Contains(c.Text, "// outlives") {
			t.Errorf("an instance outlives its iteration: %t", got)
		}
	})
}

// A comment is a part of the reason for refusing its line.
func TestRefusals(t *testing.T) {
	irtest.Run(t, "testdata/refusals.txtar", func(t *testing.T, c *irtest.Case) {
		refusals := Refusals(c.Func)
		for _, r := range refusals {
			if want := c.Comment(&ir.Value{Pos: r.Pos}); want == "" || !strings.Contains(r.Why, want) {
				t.Errorf("line %d is refused with %q, want %q", r.Pos.At, r.Why, want)
			}
		}
		if want := strings.Count(c.Text, "// "); len(refusals) != want {
			t.Errorf("got %d refusals, want %d", len(refusals), want)
		}
	})
}

func TestSettledTargetsOutlastALessExactAnalysis(t *testing.T) {
	c := irtest.Parse(t, `stage whole
		private a elem=8 count=1
		private b elem=8 count=1
		private table elem=16 count=2
		input i i64
			fresh ref = alloc 1 [a]
			pa ptr = pack fresh 0
			pb ptr = pack &b 0
			store &table 0 pa
			store &table 8 pb
			at i64 = elem 0 i [16]
			p ptr = load &table at
			r ref = refof p
			store r 0 i`)
	Settle(c.Func)
	c.Value("at").Int = 1
	if got := alias.Analyze(c.Func).Of(c.Value("p")); len(got) != 1 || got[0] != c.Object("a") || c.Has(ir.Alloc) {
		t.Errorf("p names %d objects, want only a, in\n%s", len(got), c.Func)
	}
}
