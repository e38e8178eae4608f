package corpus

import (
	"reflect"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

// A variant that loads ahead must serve the launch in which the memory is there, and leave the other alone.
func TestLoadingAheadNeedsTheMemory(t *testing.T) {
	const items, n = 13, 33
	in := randomInts[int32](items * n)
	for _, c := range []struct {
		kernel, variant string
		launch          func(q *runtime.Queue, there bool) (written any)
	}{
		{"sumRowsIfAsked", "split", func(q *runtime.Queue, there bool) any {
			var out *rowTotals
			if there {
				out = new(rowTotals)
			}
			launchSumRowsIfAsked(q, runtime.Range(items), out, in, n)
			return out
		}},
		{"weighMotesIfGiven", "packed", func(q *runtime.Queue, there bool) any {
			out, given := randomRecords[mote](1), (*[1]mote)(nil)
			if there {
				given = (*[1]mote)(randomRecords[mote](2))
			}
			launchWeighMotesIfGiven(q, runtime.Range(1), out, given)
			return out
		}},
		{"sumRowsIntoPart", "split", func(q *runtime.Queue, there bool) any {
			out, parts := make([]int32, items), 0
			if there {
				out, parts = make([]int32, 5001+items), 3
			}
			launchSumRowsIntoPart(q, runtime.Range(items), out, in, n, parts)
			return out
		}},
	} {
		t.Run(c.kernel, func(t *testing.T) {
			if t.Setenv("GOKERNEL_VARIANT", c.variant); !slices.Contains(variantsOf(t, c.kernel), c.variant) {
				t.Fatalf("it has no %s variant", c.variant)
			}
			taken := make(chan string, 1)
			q, inGo := open(t, runtime.Observe(func(e runtime.Event) {
				if e.Kind == runtime.LaunchEvent && e.Device.Kind() != runtime.Go {
					taken <- e.Variant
				}
			})), goQueue(t)
			for _, there := range []bool{true, false} {
				got, want := c.launch(q, there), c.launch(inGo, there)
				wait(t, q)
				if wait(t, inGo); !reflect.DeepEqual(got, want) {
					t.Errorf("with the memory there: %t, the results differ from Go's", there)
				}
				if q.Device().Kind() == runtime.Go {
					continue
				}
				if variant := <-taken; (variant == c.variant) != there {
					t.Errorf("with the memory there: %t, the launch took the %s variant", there, variant)
				}
			}
		})
	}
}
