package runtime_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/runtime/internal/opencl"
)

// invalid is a status that nothing tries to recover from.
const invalid cl.Status = -59

func failing(name string) func(string) cl.Status {
	return func(call string) cl.Status {
		if call == name {
			return invalid
		}
		return cl.Success
	}
}

// failEach runs work again and again, with one OpenCL call failing: the first, then the second, until work makes no
// more. Check gets the call's name and work's error.
func failEach(t *testing.T, work func() error, check func(call string, err error)) {
	t.Helper()
	defer cl.Inject(nil)
	for n := int64(1); !t.Failed(); n++ {
		var calls atomic.Int64
		var failed atomic.Pointer[string]
		cl.Inject(func(call string) cl.Status {
			if calls.Add(1) != n {
				return cl.Success
			}
			failed.Store(&call)
			return invalid
		})
		err := work()
		cl.Inject(nil)
		if err := rig.Leaks(); err != nil {
			t.Fatalf("after call %d: %v", n, err)
		}
		if failed.Load() == nil {
			if err != nil || n < 10 {
				t.Fatalf("with none of %d calls failing: %v", n-1, err)
			}
			return
		}
		check(*failed.Load(), err)
	}
}

func TestEachCallFailsInTurn(t *testing.T) {
	const large = 1 << 17
	devices := rig.Devices(t)
	for _, d := range devices[:len(devices)-1] {
		src, from := count(large), count(4)
		var dst, kept []int32
		work := func() error {
			dst, kept = make([]int32, large), count(4)
			q, err := runtime.Open(runtime.On(d), runtime.Observe(func(runtime.Event) {}))
			if err != nil {
				return err
			}
			made, b := runtime.Make[int32](q, 4), runtime.Keep(q, kept)
			runtime.Put(q, kept[:1])
			launchAssign(q, runtime.Range(large), dst, src)
			launchGather(q, runtime.Range(4), made.Slice(), src, from)
			launchAddRows(q, runtime.Range(1), [][]int32{kept, dst[:1]}, nil)
			for range 3 {
				launchAdd(q, runtime.Range(4), kept, 1)
			}
			runtime.Get(q, kept)
			return errors.Join(q.Wait(t.Context()), runtime.Release(made, b, q))
		}
		if err := work(); err != nil {
			t.Fatal(err)
		}
		failEach(t, work, func(call string, err error) {
			rig.Equal(t, src, count(large))
			rig.Equal(t, from, count(4))
			if err == nil && (call == "clGetEventInfo" || call == "clGetEventProfilingInfo") { // an early look, which is made again
				rig.Equal(t, kept, []int32{3, 6, 9, 12})
				return
			}
			rig.WantError(t, err, call)
			if errors.Is(err, runtime.ErrDeviceLost) {
				t.Errorf("one failure of %s lost the device", call)
			}
		})
		rig.Equal(t, kept, []int32{3, 6, 9, 12})
		rig.Equal(t, dst[1:], src[1:])
	}
}

func TestEachCallOfABuildFailsInTurn(t *testing.T) {
	d := rig.Devices(t)[0]
	failEach(t, func() error {
		p, err := d.Build("kernel void none(int n) {}")
		return errors.Join(err, p.Close())
	}, func(call string, err error) { rig.WantError(t, err, call) })
}

func TestOneBrokenDeviceHidesNoOther(t *testing.T) {
	all, survivors := len(opencl.Discover().Devices), 0
	failEach(t, func() error {
		s := opencl.Discover()
		if len(s.Devices) == all {
			return nil
		}
		survivors = max(survivors, len(s.Devices))
		return errors.Join(s.Problems...)
	}, func(call string, err error) { rig.WantError(t, err, call) })
	if survivors != all-1 {
		t.Errorf("at best, %d of %d devices were left", survivors, all)
	}
}

func TestLostDeviceSaysSo(t *testing.T) {
	rig.OnOpenCL(t, func(t *testing.T, q *runtime.Queue) {
		s := count(4)
		launchAdd(q, runtime.Range(4), s, 1)
		rig.Wait(t, q)
		cl.Inject(func(string) cl.Status { return cl.OutOfResources })
		launchAdd(q, runtime.Range(4), s, 1)
		err := q.Wait(context.Background())
		if cl.Inject(nil); !errors.Is(err, runtime.ErrDeviceLost) {
			t.Errorf("got %v", err)
		}
	})
}

func TestFailedAllocationIsTriedOnceMore(t *testing.T) {
	rig.OnOpenCL(t, func(t *testing.T, q *runtime.Queue) {
		defer cl.Inject(nil)
		var refusals, releases atomic.Int32
		refuse := func(call string) cl.Status {
			if call == "clReleaseMemObject" {
				releases.Add(1)
			}
			if call == "clCreateBuffer" && refusals.Add(-1) >= 0 {
				return cl.AllocationFailure
			}
			return cl.Success
		}
		// Neither may the queue still be opening, nor the pool hold a buffer that an earlier test has dropped.
		wantWorking(t, q)
		for _, d := range opencl.Installed().Devices {
			d.Kept.Collect()
			if err := d.Trim(); err != nil {
				t.Fatal(err)
			}
		}
		runtime.Make[int32](q, 12345) // dropped, and not yet collected
		rig.Wait(t, q)
		refusals.Store(1)
		cl.Inject(refuse)
		runtime.Make[int32](q, 54321)
		if rig.Wait(t, q); releases.Load() == 0 {
			t.Error("nothing was freed before the second try")
		}

		refusals.Store(2)
		s := runtime.Keep(q, count(76543)).Slice()
		if err := q.Wait(t.Context()); !errors.Is(err, runtime.ErrOutOfMemory) || !strings.Contains(err.Error(), "clCreateBuffer") {
			t.Errorf("got %v", err)
		}
		launchAdd(q, runtime.Range(1), s, 1)
		if err := q.Wait(t.Context()); !errors.Is(err, runtime.ErrOutOfMemory) {
			t.Errorf("launching on memory that could not be kept: got %v", err)
		}
		again := runtime.Keep(q, s)
		launchAdd(q, runtime.Range(1), s, 1)
		runtime.Get(q, s)
		if rig.Wait(t, q); s[0] != count(1)[0]+1 || again.Close() != nil {
			t.Errorf("after a second Keep, the first element is %d", s[0])
		}
	})
}

func TestOpenFallsBackOnlyWhenAsked(t *testing.T) {
	if err := rig.Leaks(); err != nil { // it drops the idle command queues
		t.Fatal(err)
	}
	first := rig.Devices(t)[0]
	cl.Inject(failing("clCreateCommandQueue"))
	defer cl.Inject(nil)
	_, err := runtime.Open(runtime.On(first))
	rig.WantError(t, err, first.Name(), "clCreateCommandQueue")

	var told []*runtime.Device
	q := rig.Open(t, first, runtime.Fallback(func(from, to *runtime.Device, why error) {
		told = append(told, from, to)
		rig.WantError(t, why, "clCreateCommandQueue")
	}))
	if rig.Equal(t, told, []*runtime.Device{first, q.Device()}); q.Device().Kind() != runtime.Go {
		t.Errorf("opened %v", q.Device())
	}
}
