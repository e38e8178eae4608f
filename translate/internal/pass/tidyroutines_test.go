package pass

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

func TestPromoteOwn(t *testing.T) {
	transform(t, "own", func(f *ir.Func) (changed bool) {
		f.EditApart(func(*ir.Code) bool { return true }, func(code *ir.Func) bool {
			changed = promoteOwn(code) || changed
			return true
		})
		return changed
	}, nil)
}

// besideLargeRoutine returns a kernel that has that code, and a tidy routine of that size.
func besideLargeRoutine(t *testing.T, size int, code string) *irtest.Case {
	return irtest.Parse(t, `stage inlining
		global out elem=8
		private x elem=8 count=1
		entry:
			starts0 bool = starts {large}
			if starts0 goto large else main
		large:
			e void = enter {large}
			`+strings.Repeat("store &out 0 1\n", size)+`exit {large}
			return
		main:
			m void = enter {kernel}
			c void = call {large}
			`+code)
}

func TestOnlyChangedRoutinesAreTidiedAgain(t *testing.T) {
	const size = 1000
	c := besideLargeRoutine(t, size, "n i64 = load &out 0\nsum i64 = add n 1\nstore &out 8 sum")
	var tidier Tidier
	tidy := func() int {
		before := tidier.work
		tidier.Tidy(c.Func, func(string) {})
		return tidier.work - before
	}
	if work := tidy(); work < size || work > 2*size {
		t.Errorf("the first tidying costs %d, want about %d", work, size)
	}
	c.Value("n").Replace(c.Int(2))
	if work := tidy(); work >= size || c.Has(ir.Add) {
		t.Errorf("a change to the kernel's own code costs %d, and leaves %d sums", work, irtest.Count(c.Func, ir.Add))
	}
	c.Stage = ir.Whole
	if work := tidy(); work < size {
		t.Errorf("after inlining, tidying costs only %d", work)
	}
}

func TestALargeKernelIsPromotedOnceItHasGrown(t *testing.T) {
	for _, test := range []struct {
		size, growth int
		stage        ir.Stage
		promoted     bool
	}{
		{100, 0, ir.Inlining, true},
		{tuning.PromotedSize, 0, ir.Inlining, false},
		{tuning.PromotedSize, tuning.PromotedSize / 2, ir.Inlining, true},
		{tuning.PromotedSize, 0, ir.Whole, true},
	} {
		t.Run(fmt.Sprint(test), func(t *testing.T) {
			c := besideLargeRoutine(t, test.size, "store &x 0 1\nn i64 = load &x 0\nstore &out 8 n")
			c.Stage = test.stage
			tidier := Tidier{promoted: c.NumValues() - test.growth}
			if tidier.Tidy(c.Func, func(string) {}); c.Has(ir.Load) == test.promoted {
				t.Errorf("%d loads are left", irtest.Count(c.Func, ir.Load))
			}
		})
	}
}
