package ordering_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/analysis/ordering"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

// An atomic's comment says whether it acquires and releases, and ends in "if overlapping" if only then.
func TestFind(t *testing.T) {
	irtest.Run(t, "testdata/ordering.txtar", func(t *testing.T, c *irtest.Case) {
		for _, disjoint := range []bool{true, false} {
			acquires, releases := ordering.Find(c.Func, disjoint)
			for v := range c.Values() {
				want := c.Comment(v)
				if disjoint && strings.HasSuffix(want, "if overlapping") {
					want = ""
				}
				a, r := slices.Contains(acquires, v), slices.Contains(releases, v)
				if a != strings.Contains(want, "acquires") || r != strings.Contains(want, "releases") {
					t.Errorf("with disjoint %t, line %d: acquires %t, releases %t", disjoint, v.Pos.At, a, r)
				}
			}
		}
		if got := ordering.Possible(c.Func); got != (strings.Contains(c.Text, "acquires") || strings.Contains(c.Text, "releases")) {
			t.Errorf("Possible is %t", got)
		}
	})
}
