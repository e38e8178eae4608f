package pass

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

func wantLoops(t *testing.T, c *irtest.Case, want int) {
	t.Helper()
	if got := len(c.Flow().Loops); got != want {
		t.Errorf("got %d loops, want %d", got, want)
	}
}

func TestHoist(t *testing.T) {
	transform(t, "hoist", func(f *ir.Func) bool { return Hoist(f, fixed) }, func(t *testing.T, c *irtest.Case) {
		flow := c.Flow()
		marked(t, c, "hoisted", func(v *ir.Value) bool { return flow.Loop(v.Block) == nil && v.Block != c.Blocks[0] })
	})
}

func TestUnroll(t *testing.T) {
	transform(t, "unroll", tidied(Unroll), func(t *testing.T, c *irtest.Case) { wantLoops(t, c, 0) })
}

func TestUnrollWindows(t *testing.T) {
	transform(t, "window", tidied(UnrollWindows), func(t *testing.T, c *irtest.Case) { wantLoops(t, c, 0) })
}

func TestUnrollPartially(t *testing.T) {
	transform(t, "partial", tidied(UnrollPartially), func(t *testing.T, c *irtest.Case) {
		wantLoops(t, c, 2)
		if n := inLoops(c.Func, ir.Load); n != tuning.PartialFactor+1 {
			t.Errorf("the loops have %d loads", n)
		}
	})
}

func TestVersionLoops(t *testing.T) {
	transform(t, "version", tidied(VersionLoops), func(t *testing.T, c *irtest.Case) {
		wantLoops(t, c, 2)
		late := irtest.Count(c.Func, ir.Check) - inLoops(c.Func, ir.Check)
		if want := strings.Count(c.Text, "// postponed"); late != want {
			t.Errorf("%d checks follow the loops, want %d", late, want)
		}
	})
}

func TestJoinLatches(t *testing.T) { transform(t, "latch", tidied(JoinLatches), nil) }
