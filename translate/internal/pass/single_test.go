package pass

import (
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

func TestKeepSingle(t *testing.T) {
	transform(t, "single", tidied(func(f *ir.Func) bool { return KeepSingle(f, false) }), func(t *testing.T, c *irtest.Case) {
		marked(t, c, "in float64", func(v *ir.Value) bool { return v.Type == ir.F64 })
	})
}
