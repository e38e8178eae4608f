package format2

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestEachVariantWithTeams(t *testing.T) {
	const n, width = 130, 300
	ones := slices.Repeat([]float32{1}, n*width)
	sumRows := func(q *runtime.Queue) bool {
		sums := make([]int32, n)
		launchSumRows(q, runtime.Range(n), sums, slices.Repeat([]int32{2}, n*width), width)
		return q.Wait(t.Context()) == nil && slices.Equal(sums, slices.Repeat([]int32{2 * width}, n))
	}
	for variant, right := range map[string]func(*runtime.Queue) bool{
		"spread": sumRows, "split": sumRows, "staged": sumRows,
		"tiled": func(q *runtime.Queue) bool {
			c := make([]float32, n*n)
			launchProduct(q, runtime.Range(n, n), c, ones, ones, width)
			return q.Wait(t.Context()) == nil && slices.Equal(c, slices.Repeat([]float32{width}, n*n))
		},
		"combined": func(q *runtime.Queue) bool {
			var total int32
			launchTally(q, runtime.Range(20000), &total)
			return q.Wait(t.Context()) == nil && total == 20000*19999/2
		},
	} {
		t.Setenv("GOKERNEL_VARIANT", variant)
		var ran string
		q, err := runtime.Open(runtime.Observe(func(e runtime.Event) {
			if e.Kind == runtime.LaunchEvent {
				ran = e.Variant
			}
		}))
		if err != nil {
			t.Fatal(err)
		}
		if ok := right(q); !ok || ran != variant && q.Device().Kind() != runtime.Go {
			t.Errorf("for %s, the %q variant ran; its result was right: %v", variant, ran, ok)
		}
		if err := q.Close(); err != nil {
			t.Error(err)
		}
	}
}
