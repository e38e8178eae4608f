package pass

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/interp"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

// runGroup runs four items on the argument a, and returns what they leave there, or their fault. With lockstep, it
// holds them to OpenCL's rule for barriers.
func runGroup(t *testing.T, c *irtest.Case, input int64, lockstep bool) string {
	t.Helper()
	memory := &interp.Memory{
		Bytes:     make([]byte, 16),
		Arguments: []*interp.Argument{{Object: c.Object("a"), Base: 8, Spans: []interp.Span{{Start: 8, End: 12}}}},
	}
	var m interp.Machine
	m.Start(interp.Load(c.Func), &interp.Launch{Memory: memory, Group: [3]int{4, 1, 1}, Inputs: []int64{input}, Steps: 1e4, Lockstep: lockstep})
	fault, err := m.Run([3]int{})
	if err != nil {
		t.Fatalf("with input %d: %v in\n%s", input, err, c)
	} else if fault != nil {
		return fault.Message
	}
	return fmt.Sprintf("%d", memory.Bytes[8:12])
}

// guardBarriers runs the pass, after which OpenCL must give what Go gave before.
func guardBarriers(t *testing.T, c *irtest.Case) {
	var want [4]string
	for input := range want {
		want[input] = runGroup(t, c, int64(input), false)
	}
	Barriers(c.Func, func(*ir.Object) bool { return true })
	for input := range want {
		if got := runGroup(t, c, int64(input), true); got != want[input] {
			t.Errorf("with input %d: got %s, want %s", input, got, want[input])
		}
	}
}

func TestBarriersThatItemsMayMiss(t *testing.T) {
	irtest.Run(t, "testdata/barrier.txtar", func(t *testing.T, c *irtest.Case) {
		if got := runGroup(t, c, 0, false); (got == interp.DifferentBarriers) != strings.Contains(c.Text, "// another") {
			t.Errorf("before the pass, the group gives %s", got)
		}
		guardBarriers(t, c)
		if irtest.Count(c.Func, ir.Barrier) != 1 || c.Has(ir.Rejoin) || c.Has(ir.Check) {
			t.Error("the kernel is not a loop around one barrier that no item leaves early")
		}
	})
}

// A block that must start with a Rejoin is called meet, with any ending.
func TestRejoin(t *testing.T) {
	irtest.Run(t, "testdata/rejoin.txtar", func(t *testing.T, c *irtest.Case) {
		barriers := irtest.Count(c.Func, ir.Barrier)
		guardBarriers(t, c)
		if irtest.Count(c.Func, ir.Barrier) != barriers || c.Has(ir.Report) {
			t.Fatal("the barriers have not stayed as they were")
		}
		for line := range strings.Lines(c.Text) {
			if label, ok := strings.CutSuffix(line, ":\n"); ok {
				values := c.Block(label).Values[len(c.Block(label).Phis()):]
				if got := len(values) > 0 && isRejoin(values[0]); got != strings.HasPrefix(label, "meet") {
					t.Errorf("%s starts with a Rejoin: %t", label, got)
				}
			}
		}
		// What PoCL needs: an edge that leaves a barrier's dominance for a join is no branch's.
		flow := c.Flow()
		for _, barrier := range c.Blocks {
			for _, b := range c.Blocks {
				for _, s := range b.Succs {
					if meets(barrier) && flow.Dominates(barrier, b) && flow.Before(b, s) && !flow.Dominates(barrier, s) && !meets(b) {
						t.Errorf("items may come apart from %s to %s", b, s)
					}
				}
			}
		}
	})
}

func TestFences(t *testing.T) {
	irtest.Run(t, "testdata/fence.txtar", func(t *testing.T, c *irtest.Case) {
		if Fences(c.Func, true) != c.Has(ir.Fence) {
			t.Error("the pass misreports its change")
		}
	})
}
