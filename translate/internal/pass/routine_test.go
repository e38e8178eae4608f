package pass

import (
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

// A call that must push a frame says so in its comment. Each case is also linked whole.
func TestLinkRecursion(t *testing.T) {
	transform(t, "link", tidied(LinkRecursion), func(t *testing.T, c *irtest.Case) {
		if slices.ContainsFunc(c.CallGraph().Codes, (*ir.Code).Recursive) {
			t.Error("a routine is still recursive")
		}
		if got, want := irtest.Count(c.Func, ir.Claim), strings.Count(c.Text, "// pushes"); got != want {
			t.Errorf("%d calls push a frame, want %d", got, want)
		}
		before := irtest.Parse(t, c.Text)
		whole := before.Clone()
		if !LinkAll(whole) || whole.HasRoutines() || whole.Has(ir.Call) {
			t.Fatalf("calls are left in\n%s", whole)
		}
		behavesAlike(t, before.Func, whole, launches{count: 50, per: oneItem})
	})
}

func TestPropagateArguments(t *testing.T) { transform(t, "arguments", PropagateArguments, nil) }

// The comment on an Alloc or a Claim lists what holds of its life. A Claim's object is called claimed.
func TestLivesInRoutines(t *testing.T) {
	irtest.Run(t, "testdata/lives.txtar", func(t *testing.T, c *irtest.Case) {
		lives := Lives(c.Func)
		for v := range c.Values() {
			o := v.Obj
			if v.Op == ir.Claim {
				o = c.Object("claimed")
			} else if v.Op != ir.Alloc {
				continue
			}
			has := func(word string) bool { return strings.Contains(c.Comment(v), word) }
			if want := (Life{Outlived: has("outlived"), Framed: has("framed"), Nested: has("nested")}); lives[o] != want {
				t.Errorf("%s: got %+v, want %+v", o.Name, lives[o], want)
			}
		}
	})
}

func TestEndWaits(t *testing.T) {
	irtest.Run(t, "testdata/wait.txtar", func(t *testing.T, c *irtest.Case) {
		if changed := EndWaits(c.Func); changed != c.Has(ir.Faulted) || changed != strings.Contains(c.Text, "// waits") {
			t.Errorf("the pass reports %t", changed)
		}
	})
}
