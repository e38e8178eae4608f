package schedule_test

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/pass/bounds"
	"github.com/gokernel/gokernel/translate/internal/pass/schedule"
)

// The corpus runs packed kernels beside Go. These cases show the rewrite, and where it must not be made.
func TestPack(t *testing.T) {
	irtest.Run(t, "testdata/pack.txtar", func(t *testing.T, c *irtest.Case) {
		f, keeps := c.Func, strings.Contains(t.Name(), "/keeps")
		if keeps {
			f = f.Clone()
		}
		plan := schedule.Pack(schedule.Kernel{
			Func: f, Guard: bounds.NewGuard(), Unwritten: func(o *ir.Object) bool { return o.Host != nil && o.Host.Fixed() },
			Elements: func(*ir.Object) *ir.Value { return f.Int(1000) },
		})
		if (plan == nil) != keeps {
			t.Fatalf("got the plan %+v", plan)
		}
		pass.Tidy(f)
	})
}
