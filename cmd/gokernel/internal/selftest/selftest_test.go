package selftest

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/runtime"
)

func TestEveryVariantHasACheck(t *testing.T) {
	for _, name := range format.VariantNames {
		if !slices.ContainsFunc(Checks, func(c Check) bool { return c.variant == name }) {
			t.Errorf("no check takes the variant %s", name)
		}
	}
}

func TestCompareGoesByBits(t *testing.T) {
	nan, zero := math.NaN(), 0.0
	for _, c := range []struct {
		got, want float64
		same      bool
	}{{nan, -nan, true}, {1, 1, true}, {zero, -zero, false}, {1, math.Nextafter(1, 2), false}} {
		if err := compare(reflect.ValueOf([]float64{c.got}), reflect.ValueOf([]float64{c.want})); (err == nil) != c.same {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestADifferenceOrAnotherVariantIsNoPass(t *testing.T) {
	t.Setenv("GOKERNEL_VARIANT", "") // for its cleanup
	d, err := runtime.Pick(runtime.Require(runtime.GPU, runtime.Accelerator, runtime.CPU))
	if err != nil {
		t.Fatal(err)
	}
	kinds := Check{job: one(func(q *runtime.Queue) []runtime.Kind { return []runtime.Kind{0, q.Device().Kind()} })}
	if err := kinds.Run(context.Background(), d); err == nil || !strings.Contains(err.Error(), "element 1 is") {
		t.Errorf("got %v", err)
	}
	if err := (Check{variant: "tiled", job: rows(1, 1)}).Run(context.Background(), d); !errors.Is(err, ErrNotRun) {
		t.Errorf("got %v", err)
	}
}
