package bounds_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/pass/bounds"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

func TestPrune(t *testing.T) {
	irtest.Run(t, "testdata/prune.txtar", func(t *testing.T, c *irtest.Case) {
		tests := func() int {
			return strings.Count(c.String(), "\tcheck ") - strings.Count(c.String(), "\tif true") - strings.Count(c.String(), "\tif false")
		}
		before := tests()
		if removed := bounds.Prune(c.Func); removed != (tests() < before) {
			t.Errorf("it reported %v", removed)
		}
	})
}

func TestProve(t *testing.T) {
	guarded(t, "testdata/prove.txtar", func(t *testing.T, g *bounds.Guard, f *ir.Func) {
		before := irtest.Count(f, ir.Check)
		if g.Prove(f); g.Proved != before-irtest.Count(f, ir.Check) {
			t.Errorf("it counted %d checks", g.Proved)
		}
	})
}

func TestAssumeInRange(t *testing.T) {
	guarded(t, "testdata/range.txtar", func(t *testing.T, g *bounds.Guard, f *ir.Func) {
		if changed := g.AssumeInRange(f); changed != (g.Program() != nil) {
			t.Errorf("it reported %v", changed)
		}
	})
}

func TestAssumeClamped(t *testing.T) {
	guarded(t, "testdata/clamp.txtar", func(t *testing.T, g *bounds.Guard, f *ir.Func) {
		if changed := g.AssumeClamped(f); changed != (g.Program() != nil) {
			t.Errorf("it reported %v", changed)
		}
	})
}

func TestNarrow(t *testing.T) {
	guarded(t, "testdata/narrow.txtar", func(t *testing.T, g *bounds.Guard, f *ir.Func) {
		if g.Narrow32(f); !g.Narrow {
			t.Error("it did not say that the grid is narrow")
		}
		pass.Tidy(f)
	})
}

var launches = regexp.MustCompile(`(?m)^// (passes|fails):(.*)`)

// guarded runs a pass on each case. Comments such as "// fails: n=3 k=-1" give launches on both sides of its guard.
func guarded(t *testing.T, file string, run func(*testing.T, *bounds.Guard, *ir.Func)) {
	irtest.Run(t, file, func(t *testing.T, c *irtest.Case) {
		g := bounds.NewGuard()
		run(t, g, c.Func)
		list := launches.FindAllStringSubmatch(c.Text, -1)
		if list == nil && g.Program() != nil {
			t.Error("the case gives no launch for its guard")
		}
		for _, launch := range list {
			if _, holds := evaluate(t, c, g, launch[2]); holds != (launch[1] == "passes") {
				t.Errorf("the guard gave %v for%s", holds, launch[2])
			}
		}
	})
}

// evaluate runs a guard. An input that is not named is 0, or 1 for the grid.
func evaluate(t *testing.T, c *irtest.Case, g *bounds.Guard, settings string) ([]guard.Interval, bool) {
	t.Helper()
	inputs := make([]int64, len(c.Inputs))
	for i, in := range c.Inputs {
		if in.Kind == format.GridSize {
			inputs[i] = 1
		}
	}
	for setting := range strings.FieldsSeq(settings) {
		name, text, _ := strings.Cut(setting, "=")
		n, err := strconv.ParseInt(text, 0, 64)
		if err != nil {
			t.Fatal(err)
		}
		inputs[c.Value(name).Int] = n
	}
	if !g.Program().Valid(len(inputs)) {
		t.Fatalf("the guard %v is not valid", g.Program())
	}
	results := make([]guard.Interval, len(g.Program()))
	return results, g.Program().Holds(inputs, results)
}

func TestFullGuardLeavesChecks(t *testing.T) {
	var text strings.Builder
	text.WriteString("input n i64 length node=1\n")
	for i := range tuning.GuardSteps / 2 {
		text.WriteString(strings.ReplaceAll("ok# bool = lt # n\ncheck ok#\n", "#", strconv.Itoa(i)))
	}
	c, g := irtest.Parse(t, text.String()), bounds.NewGuard()
	if g.Prove(c.Func); g.Proved == 0 || !c.Has(ir.Check) {
		t.Fatalf("%d checks were proved, and %d are left", g.Proved, irtest.Count(c.Func, ir.Check))
	}
	for n, want := range map[int]bool{g.Proved - 1: false, g.Proved: true} {
		if _, holds := evaluate(t, c, g, "n="+strconv.Itoa(n)); holds != want {
			t.Errorf("with %d checks proved, the guard gave %v for a length of %d", g.Proved, holds, n)
		}
	}
}

func TestItems(t *testing.T) {
	c, g := irtest.Parse(t, "input pitch i64\ninput width i64 grid\ninput height i64 grid dim=1"), bounds.NewGuard()
	line, rows := g.Items(c.Func, 0, nil), g.Items(c.Func, 0, c.Value("pitch"))
	for pitch, want := range map[string]int64{"5": 15, "4": 0, "6": 0, "-5": 0} {
		results, _ := evaluate(t, c, g, "width=5 height=3 pitch="+pitch)
		if results[line] != guard.Point(5) || results[rows] != guard.Point(want) {
			t.Errorf("a pitch of %s: got %v and %v, want 5 and %d", pitch, results[line], results[rows], want)
		}
	}
}

func TestWhy(t *testing.T) {
	c := irtest.Parse(t, `
		global a elem=8
		input k i64
		input f f32
		loaded i64 = load &a 0
		next i64 = add loaded 1
		old i64 = atomic &a 0 1 [add]
		whole i64 = convert f
		p bool = lt next k
		q bool = lt old k
		r bool = lt whole k
		s bool = lt globalid0 k
		check p       // loaded from memory
		check q       // atomic operation
		check r       // floating-point
		check s       // no range
		check false   // whenever it is reached`)
	for v := range c.Values() {
		if v.Op == ir.Check && !strings.Contains(bounds.Why(v), c.Comment(v)) {
			t.Errorf("got %q, want %q", bounds.Why(v), c.Comment(v))
		}
	}
}
