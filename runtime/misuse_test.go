package runtime_test

import (
	"context"
	"errors"
	"fmt"
	goruntime "runtime"
	"strings"
	"sync"
	"testing"

	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
)

// occupy returns once another goroutine is in q's Wait. The function that it returns ends that, and gives its error.
func occupy(t *testing.T, q *runtime.Queue) (release func() error) {
	t.Helper()
	launchSearch(q, endless, count(1), 1000)
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error)
	go func() { result <- q.Wait(ctx) }()
	for stacks := make([]byte, 1<<20); !strings.Contains(string(stacks[:goruntime.Stack(stacks, true)]), "engine.(*state).join"); {
		goruntime.Gosched()
	}
	return func() error {
		cancel()
		return <-result
	}
}

func TestWaitAndCloseDuringAnothersWaitAreErrors(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		soon(t, func() {
			release := occupy(t, q)
			rig.WantError(t, q.Close(), "Close: another goroutine is using the queue")
			rig.WantError(t, q.Wait(t.Context()), "Wait: another goroutine is using the queue")
			if err := release(); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
			wantWorking(t, q)
		})
	})
}

// calls are the ways to add work to a queue.
var calls = map[string]func(q *runtime.Queue){
	"launch": func(q *runtime.Queue) { launchAdd(q, runtime.Range(1), count(1), 1) },
	"Keep":   func(q *runtime.Queue) { runtime.Keep(q, count(1)) },
	"Make":   func(q *runtime.Queue) { runtime.Make[int32](q, 1) },
	"Put":    func(q *runtime.Queue) { runtime.Put(q, count(1)) },
	"Get":    func(q *runtime.Queue) { runtime.Get(q, count(1)) },
}

func TestWorkFromASecondGoroutineFailsEveryWait(t *testing.T) {
	for name, call := range calls {
		t.Run(name, func(t *testing.T) {
			q, err := runtime.Open()
			if err != nil {
				t.Fatal(err)
			}
			soon(t, func() {
				release := occupy(t, q)
				call(q)
				for _, err := range []error{release(), q.Wait(t.Context()), q.Close()} {
					rig.WantError(t, err, "two goroutines used the queue at once")
				}
			})
			if err := q.Wait(t.Context()); !errors.Is(err, runtime.ErrClosed) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestSharedQueueGivesResultsOrErrors(t *testing.T) {
	for _, d := range rig.Devices(t) {
		q, err := runtime.Open(runtime.On(d))
		if err != nil {
			t.Fatal(err)
		}
		var users sync.WaitGroup
		for range 4 {
			users.Go(func() {
				for range 100 {
					s := count(2)
					launchAdd(q, runtime.Range(2), s, 1)
					if err := q.Wait(t.Context()); err != nil {
						rig.WantError(t, err, "goroutine")
						return
					}
					rig.Equal(t, s, []int32{1, 2})
				}
			})
		}
		soon(t, users.Wait)
		if err := q.Close(); err != nil {
			rig.WantError(t, err, "two goroutines")
		}
	}
}

func TestNilQueueSaysSo(t *testing.T) {
	const want = "the queue is nil, or did not come from runtime.Open"
	for _, q := range []*runtime.Queue{nil, new(runtime.Queue)} {
		rig.WantError(t, q.Wait(t.Context()), want)
		panics := func(name string, call func(*runtime.Queue)) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("%s: got the panic %s", name, got)
				}
			}()
			call(q)
		}
		for name, call := range calls {
			panics(name, call)
		}
		panics("Device", func(q *runtime.Queue) { q.Device() })
		panics("Stats", func(q *runtime.Queue) { q.Stats() })
	}
}
