//go:build !race

// The race detector makes sync.Pool drop things at random, and so allocate.

package runtime_test

import (
	"testing"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
)

func TestSteadyLaunchAllocatesNothing(t *testing.T) {
	cl.Track(false)
	defer cl.Track(true)
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		kept, plain := runtime.Make[int32](q, 1000).Slice(), count(1000)
		allocations := testing.AllocsPerRun(200, func() {
			runtime.Put(q, kept[:1])
			launchGather(q, runtime.Range(1000), kept, plain, plain)
			launchAdd(q, runtime.Range(1000).Group(10), plain, 0)
			runtime.Get(q, kept)
			if err := q.Wait(t.Context()); err != nil {
				t.Fatal(err)
			}
		})
		if allocations != 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}
