package runtime_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

// widening has eight queues launch at once, each time over a range that is wider than any before.
func widening(launch func(q *runtime.Queue, visits []int32)) error {
	var width atomic.Int64
	var requests sync.WaitGroup
	errs := make([]error, 8)
	for i := range errs {
		requests.Go(func() {
			for range 12 {
				q, err := runtime.Open()
				if err != nil {
					errs[i] = err
					return
				}
				visits := make([]int32, 1024+width.Add(16))
				launch(q, visits)
				if errs[i] = errors.Join(errs[i], q.Wait(context.Background()), q.Close()); visits[len(visits)-1] != 1 {
					errs[i] = errors.New("the last item did not run")
				}
			}
		})
	}
	requests.Wait()
	return errors.Join(errs...)
}

const rawVisit = `kernel void visit(global int *visits, int rounds) {
	uint h = get_global_id(0) | 1;
	for (int i = 0; i < rounds; i++) { h ^= h << 13; h ^= h >> 17; h ^= h << 5; }
	visits[get_global_id(0)] += h != 0;
}`

func init() {
	children["widening"] = func() error {
		return widening(func(q *runtime.Queue, visits []int32) { launchVisit(q, runtime.Range(len(visits)), visits, 300) })
	}
	// PoCL takes two programs with one source for the same.
	children["widening raw"] = func() error {
		d, err := runtime.Pick()
		var programs [2]*runtime.Program
		for i := 0; i < len(programs) && err == nil; i++ {
			programs[i], err = d.Build(rawVisit)
		}
		if err != nil {
			return err
		}
		return widening(func(q *runtime.Queue, visits []int32) {
			programs[len(visits)/16%2].Launch(q, "visit", runtime.Range(len(visits)).Group(16), visits, int32(1000))
		})
	}
}

func TestQueuesWithWideningRangesDoNotAbortPoCL(t *testing.T) {
	for _, child := range []string{"widening", "widening raw"} {
		if got := runChild(t, child, "GOKERNEL_DEVICE=opencl", "POCL_MAX_PTHREAD_COUNT=8", "GOMAXPROCS=8"); got != "" {
			t.Errorf("%s: %s", child, got)
		}
	}
}
