package schedule_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
	"github.com/gokernel/gokernel/translate/internal/pass/schedule"
)

// The corpus runs scheduled kernels beside Go. Here the comment on each kernel's write gives every plan that it gets.
func TestPlans(t *testing.T) {
	irtest.Run(t, "testdata/plans.txtar", func(t *testing.T, c *irtest.Case) {
		var got []string
		for _, s := range []struct {
			name  string
			apply func(schedule.Kernel) *schedule.Plan
		}{{"Tile", schedule.Tile}, {"Spread", schedule.Spread}, {"Split", schedule.Split}, {"Stage", schedule.Stage}, {"Combine", schedule.Combine}} {
			f := c.Clone()
			p := s.apply(kernelOf(t, f))
			if p == nil {
				continue
			}
			f.Order()
			f.Resolve()
			if err := f.Verify(); err != nil {
				t.Errorf("%s: %v", s.name, err)
			}
			got = append(got, fmt.Sprintf("%s team=%d tile=%v scale=%v passes=%d tables=%d barriers=%d",
				s.name, p.Team, p.Tile, p.Scale, p.Passes, len(p.Sized), irtest.Count(f, ir.Barrier)))
		}
		var want string
		for v := range c.Values() {
			if v.Writes() {
				want += c.Comment(v)
			}
		}
		if got := strings.Join(got, "; "); got != want || want == "" {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	})
}
