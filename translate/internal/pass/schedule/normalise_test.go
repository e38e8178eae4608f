package schedule_test

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/pass/bounds"
	"github.com/gokernel/gokernel/translate/internal/pass/schedule"
)

// side is every scalar and each side of the range, in a plain launch. An argument has its cube of elements.
const side = 20

// kernelOf returns f as a variant to schedule. Its guard must hold, when the test ends, for a plain launch.
func kernelOf(t *testing.T, f *ir.Func) schedule.Kernel {
	written := map[*ir.Object]bool{}
	for v := range f.Values() {
		written[v.Accessed()] = written[v.Accessed()] || v.Writes()
	}
	g := bounds.NewGuard()
	t.Cleanup(func() {
		var inputs []int64
		for _, in := range f.Inputs {
			if inputs = append(inputs, 0); in.Kind == format.Scalar || in.Kind == format.GridSize {
				inputs[len(inputs)-1] = side
			}
		}
		if p := g.Program(); !p.Holds(inputs, make([]guard.Interval, len(p))) {
			t.Error("the guard fails for a plain launch")
		}
	})
	return schedule.Kernel{
		Func: f, Guard: g, Unwritten: func(o *ir.Object) bool { return o.Space == ir.Global && !written[o] },
		Elements: func(*ir.Object) *ir.Value { return f.Int(side * side * side) }, Note: func(*ir.Pos, string) {},
	}
}

// The corpus runs such kernels beside Go. These cases show each rewrite, and where it must not be made.
func TestRewrites(t *testing.T) {
	for name, rewrite := range schedule.Rewrites {
		t.Run(name, func(t *testing.T) {
			irtest.Run(t, "testdata/"+strings.ToLower(name)+".txtar", func(t *testing.T, c *irtest.Case) {
				f, keeps := c.Func, strings.Contains(t.Name(), "/keeps")
				if keeps {
					f = f.Clone()
				}
				if changed := rewrite(kernelOf(t, f)); changed == keeps {
					t.Fatalf("it reports %t, and leaves\n%s", changed, f)
				}
				pass.Tidy(f)
			})
		})
	}
}
