package runtime_test

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
)

func newPool(t *testing.T, devices []*runtime.Device) *runtime.Pool {
	t.Helper()
	p, err := runtime.NewPool(devices)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := p.Close(); err != nil {
			t.Error(err)
		}
	})
	return p
}

func TestPoolGivesTasksToFreeDevices(t *testing.T) {
	devices := rig.Devices(t)
	p, used := newPool(t, devices), sync.Map{}
	var tasks, started sync.WaitGroup
	started.Add(len(devices))
	for range devices {
		tasks.Go(func() {
			s := count(2)
			err := p.Do(t.Context(), func(q *runtime.Queue) error {
				if _, twice := used.LoadOrStore(q.Device(), true); twice {
					t.Errorf("%v has two tasks", q.Device())
				}
				started.Done()
				started.Wait()
				launchAdd(q, runtime.Range(2), s, 1)
				return nil
			})
			if rig.Equal(t, s, []int32{1, 2}); err != nil {
				t.Error(err)
			}
		})
	}
	tasks.Wait()
}

func TestPoolReturnsErrorsAndGoesOn(t *testing.T) {
	p := newPool(t, rig.Devices(t)[:1])
	faulty := func(q *runtime.Queue) error { launchAdd(q, runtime.Range(2), count(1), 1); return nil }
	if _, ok := errors.AsType[*runtime.Fault](p.Do(t.Context(), faulty)); !ok {
		t.Error("no fault")
	}
	if err := p.Do(t.Context(), func(q *runtime.Queue) error { return errors.Join(faulty(q), io.EOF) }); !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	err := p.Do(t.Context(), func(*runtime.Queue) error {
		go cancel()
		if err := p.Do(ctx, faulty); !errors.Is(err, context.Canceled) {
			t.Errorf("waiting for a busy pool: got %v", err)
		}
		return nil
	})
	if err := errors.Join(err, p.Close()); err != nil {
		t.Error(err)
	}
	if err := p.Do(t.Context(), faulty); !errors.Is(err, runtime.ErrClosed) {
		t.Errorf("got %v", err)
	}
	if err := p.Chunks(t.Context(), runtime.Batch{}, 1, 1, nil); !errors.Is(err, runtime.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

// eachPool runs test with all devices together, and with each alone.
func eachPool(t *testing.T, test func(p *runtime.Pool)) {
	t.Helper()
	devices := rig.Devices(t)
	test(newPool(t, devices))
	for i := range devices {
		test(newPool(t, devices[i:i+1]))
	}
}

func TestMapStaysWithinItsMemory(t *testing.T) {
	const memory = 1 << 20
	eachPool(t, func(p *runtime.Pool) {
		for _, n := range []int{0, 1, 1000003} {
			dst, last := make([]int32, n), 0
			b := runtime.Batch{Memory: memory, Progress: func(done, total int) {
				if done <= last || total != n {
					t.Errorf("progress %d of %d, after %d", done, total, last)
				}
				last = done
			}}
			err := runtime.Map(t.Context(), p, b, dst, count(n), func(q *runtime.Queue, dst, src []int32) {
				if inFlight := map[bool]int{true: 1, false: 3}[q.Device().Info().SharedMemory]; 8*len(dst)*inFlight > memory {
					t.Errorf("a chunk has %d elements", len(dst))
				}
				launchAssign(q, runtime.Range(len(dst)), dst, src)
			})
			if rig.Equal(t, dst, count(n)); err != nil || last != n {
				t.Errorf("%v, at %d of %d", err, last, n)
			}
		}
	})
}

func TestReduceKeepsTheOrder(t *testing.T) {
	eachPool(t, func(p *runtime.Pool) {
		// Taking the last is associative, and not commutative.
		got, err := runtime.Reduce(t.Context(), p, runtime.Batch{Memory: 4096}, count(50000), func(q *runtime.Queue, out *int32, src []int32) {
			launchAssign(q, runtime.Range(1), unsafe.Slice(out, 1), src[len(src)-1:])
		})
		if got != 49999 || err != nil {
			t.Errorf("got %d, %v", got, err)
		}
	})
}

func TestFirstErrorEndsABatch(t *testing.T) {
	eachPool(t, func(p *runtime.Pool) {
		var calls atomic.Int32
		err := p.Chunks(t.Context(), runtime.Batch{Memory: 100}, 1<<30, 4, func(q *runtime.Queue, start, _ int) error {
			if calls.Add(1) > 3 {
				launchAdd(q, runtime.Range(1), nil, 1)
			}
			return nil
		})
		if _, fault := errors.AsType[*runtime.Fault](err); !fault || calls.Load() > 100 {
			t.Errorf("got %v, after %d chunks", err, calls.Load())
		}
	})
}

func TestBadBatchesAreErrors(t *testing.T) {
	devices := rig.Devices(t)
	p, s, ctx := newPool(t, devices), count(4), t.Context()
	launch := func(*runtime.Queue, []int32, []int32) { t.Error("it launched") }
	rig.WantError(t, runtime.Map(ctx, p, runtime.Batch{}, s[:1], s[2:], launch), "dst has 1 elements and src has 2")
	rig.WantError(t, runtime.Map(ctx, p, runtime.Batch{}, s[1:], s[:3], launch), "overlap")
	rig.WantError(t, runtime.Map(ctx, p, runtime.Batch{Memory: 3}, s, s, launch), "one element of 4 bytes")
	rig.WantError(t, runtime.Map(ctx, p, runtime.Batch{Memory: -1}, s, s, launch), "negative")
	runtime.Keep(rig.Open(t, devices[0]), s[:1])
	rig.WantError(t, runtime.Map(ctx, p, runtime.Batch{}, s, s, launch), "is kept on")
	_, err := runtime.NewPool(nil)
	rig.WantError(t, err, "at least one device")
}
