package loops_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

// The comment on the first value of a case's loop is what describe should say.
func TestCounters(t *testing.T) {
	irtest.Run(t, "testdata/counters.txtar", func(t *testing.T, c *irtest.Case) {
		flow := c.Flow()
		l := flow.Loops[0]
		if got, want := describe(t, c, flow, l), c.Comment(l.Head.Values[0]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func describe(t *testing.T, c *irtest.Case, flow *ir.Flow, l *ir.Loop) string {
	entrance, latch := loops.Edges(flow, l)
	if entrance == nil {
		return "several edges"
	} else if entrance != c.Block("entry") || !flow.Contains(l, latch) {
		t.Errorf("the entrance is %s, and the latch %s", entrance, latch)
	}
	counters := loops.Counters(flow, l)
	if counters == nil {
		return "no counter"
	}
	first := counters[0]
	if first.Phi != c.Value("i") || first.Next != c.Value("next") || !first.Start.Is(0) || first.Limit != c.Value("n") {
		t.Errorf("the counter is %+v", first)
	}
	words := []string{"counter"}
	if _, ok := loops.Counted(flow, l); ok {
		words[0] = "counted"
	}
	if first.CountsUp(flow, l) {
		words = append(words, "counts up")
	}
	if lengths := first.Lengths(flow, l); lengths != nil {
		words = append(words, fmt.Sprint("indexes ", lengths))
	}
	return strings.Join(words, ", ")
}

// Counters of 8 bits wrap, and some never reach their limit.
func TestTripCountAgreesWithGo(t *testing.T) {
	const most = 64
	for _, start := range []int8{-128, -3, 0, 100, 127} {
		for _, step := range []int8{-7, -1, 0, 1, 2, 50} {
			for _, end := range []int8{-128, 0, 5, 64, 65, 127} {
				for op, more := range map[string]func(int8) bool{
					"lt": func(i int8) bool { return i < end },
					"le": func(i int8) bool { return i <= end },
					"ne": func(i int8) bool { return i != end },
				} {
					want := 0
					for i := start; more(i) && want <= most; i += step {
						want++
					}
					c := irtest.Parse(t, fmt.Sprintf(`goto loop
						loop:
							i i8 = phi entry:%d body:next
							more bool = %s i %d
							if more goto body else done
						body:
							next i8 = add i %d
							goto loop
						done:`, start, op, end, step))
					flow := c.Flow()
					if got, ok := loops.TripCount(flow, flow.Loops[0], most); ok != (want <= most) || ok && got != want {
						t.Errorf("got %d, %t, want %d for\n%s", got, ok, want, c)
					}
				}
			}
		}
	}
}

func TestTripCountIgnoresAnExitThatMayBeSkipped(t *testing.T) {
	c := irtest.Parse(t, `input c bool
		goto loop
	loop:
		i i64 = phi entry:0 latch:next
		if c goto test else latch
	test:
		more bool = lt i 2
		if more goto latch else done
	latch:
		next i64 = add i 1
		goto loop
	done:`)
	flow := c.Flow()
	if n, ok := loops.TripCount(flow, flow.Loops[0], 64); ok {
		t.Errorf("got %d", n)
	}
}
