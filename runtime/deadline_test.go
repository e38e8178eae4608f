package runtime_test

import (
	"context"
	"errors"
	goruntime "runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// endless is a range that no device gets through.
var endless = runtime.Range(1<<20, 1<<30)

// soon runs f, which takes far longer than the limit if it is broken, and moments otherwise.
func soon(t *testing.T, f func()) {
	t.Helper()
	defer time.AfterFunc(time.Minute, func() { panic(t.Name() + " is stuck") }).Stop()
	f()
}

func wantDeadline(t *testing.T, q *runtime.Queue, after time.Duration) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), after)
	defer cancel()
	if err := q.Wait(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
}

// wantWorking checks that q takes work again, which follows all that it has abandoned.
func wantWorking(t *testing.T, q *runtime.Queue) {
	t.Helper()
	s := count(2)
	launchAdd(q, runtime.Range(2), s, 1)
	rig.Wait(t, q)
	rig.Equal(t, s, []int32{1, 2})
}

// countCommands counts the kernel commands that drivers get until the test ends.
func countCommands(t *testing.T) *atomic.Int64 {
	t.Helper()
	n := new(atomic.Int64)
	cl.Inject(func(call string) cl.Status {
		if call == "clEnqueueNDRangeKernel" {
			n.Add(1)
		}
		return cl.Success
	})
	t.Cleanup(func() { cl.Inject(nil) })
	return n
}

func TestPiecesRunEachItemOnce(t *testing.T) {
	d, events := rig.Devices(t)[0], 0
	q := rig.Open(t, d, runtime.Observe(func(e runtime.Event) {
		if e.Kind == runtime.LaunchEvent {
			events++
		}
	}))
	commands, scale := countCommands(t), 1
	if d.Kind() != runtime.CPU {
		scale = 64
	}
	// No launch is like an earlier one, so each starts with small pieces.
	for i, size := range [][3]int{{70001 * scale, 1, 1}, {37, 1999 * scale, 1}, {19, 3, 1201 * scale}, {5003, 7 * scale, 3}, {24 * 3001 * scale, 1, 1}} {
		visits, grid, launch := make([]int32, device.Volume(size)), runtime.Range(size[:]...), launchVisit
		if i == 4 {
			grid, launch = grid.Group(24), launchVisitInGroups
		}
		commands.Store(0)
		launch(q, grid, visits, 3)
		rig.Wait(t, q)
		rig.Equal(t, visits, slices.Repeat([]int32{1}, len(visits)))
		if commands.Load() < 3 || events != i+1 || q.Stats().Launches != int64(i+1) {
			t.Errorf("%v took %d commands, and left %d events and %+v", size, commands.Load(), events, q.Stats())
		}
	}
}

func TestKnownShortLaunchIsOneCommand(t *testing.T) {
	d := rig.Devices(t)[0]
	q, commands, n := rig.Open(t, d), countCommands(t), 1<<13*d.Info().ComputeUnits
	soon(t, func() {
		for commands.Load() != 1 { // a launch that the machine holds up teaches the next to be careful
			commands.Store(0)
			launchSearch(q, runtime.Range(n), count(1), 2)
			rig.Wait(t, q)
		}
	})
}

// On a CPU, a launch starts with small pieces unless it knows the memory that decides its loops to be as it was.
func TestChangedBoundsAreProbedAgain(t *testing.T) {
	d := rig.Devices(t)[0]
	q, commands, n := rig.Open(t, d), countCommands(t), 1<<14*d.Info().ComputeUnits
	rounds, found := []int32{2, 2}, count(1)
	search := func(rounds []int32) int64 {
		rig.Wait(t, q)
		commands.Store(0)
		launchSearchBy(q, runtime.Range(n), found, rounds)
		rig.Wait(t, q)
		return commands.Load()
	}
	runtime.Keep(q, rounds)
	for name, change := range map[string]func() []int32{
		"a Put":        func() []int32 { runtime.Put(q, rounds); return rounds[:1] },
		"a kernel":     func() []int32 { launchAdd(q, runtime.Range(2), rounds, 1); return rounds[:1] },
		"another part": func() []int32 { return rounds[1:] },
		"the host's":   func() []int32 { return []int32{2} },
	} {
		soon(t, func() {
			for search(rounds[:1]) != 1 { // a launch that the machine holds up teaches the next to be careful
				runtime.Get(q, rounds)
			}
		})
		if got := search(change()); got < 3 && d.Kind() == runtime.CPU {
			t.Errorf("%s: %d commands", name, got)
		}
	}
}

func TestDeadlineStopsALongLaunch(t *testing.T) {
	for name, launch := range map[string]func(q *runtime.Queue, grid runtime.Grid, found []int32, rounds int){
		"argument": launchSearch,
		"memory": func(q *runtime.Queue, grid runtime.Grid, found []int32, rounds int) {
			launchSearchBy(q, grid, found, []int32{int32(rounds)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
				found := make([]int32, 1<<17) // a CPU works on it in place, so Wait must see the device stop
				soon(t, func() {
					// The first launch teaches a size of piece that would be far too large for the second.
					for _, rounds := range []int{1, 50000} {
						launch(q, runtime.Range(1<<16, 4), found, 1)
						rig.Wait(t, q)
						launch(q, endless, found, rounds)
						wantDeadline(t, q, 100*time.Millisecond)
						wantWorking(t, q)
					}
				})
			})
		})
	}
}

func TestLongLaunchLetsOtherQueuesIn(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		soon(t, func() {
			launchSearch(q, endless, count(1), 1000)
			for range 3 {
				other, visits := rig.Open(t, q.Device()), make([]int32, 1<<17)
				launchSearch(other, runtime.Range(100), count(1), 1)
				launchAdd(other, runtime.Range(len(visits)), visits, 1)
				rig.Wait(t, other)
				rig.Equal(t, visits, slices.Repeat([]int32{1}, len(visits)))
			}
			wantDeadline(t, q, 0)
		})
	})
}

func TestFaultEndsALongLaunch(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		soon(t, func() {
			launchAssign(q, runtime.Range(1, 1<<50), nil, count(1))
			rig.WantFault(t, q, "index out of range [0] with length 0")

			launchAssign(q, runtime.Range(1), nil, count(1))
			launchSearch(q, endless, count(1), 10)
			rig.WantFault(t, q, "index out of range [0] with length 0")
			wantWorking(t, q)
		})
	})
}

func TestFallbackDoesNotHoldUpALauncher(t *testing.T) {
	q := rig.Open(t, rig.Devices(t)[0], runtime.Fallback(nil))
	patience = 100
	soon(t, func() {
		launchSearchPatiently(q, endless, count(1))
		wantDeadline(t, q, 10*time.Millisecond)
	})
}

// The device is so busy that no call that waits for it returns.
func TestBusyDeviceBlocksNobody(t *testing.T) {
	rig.OnOpenCL(t, func(t *testing.T, hog *runtime.Queue) {
		d := hog.Device()
		warm := rig.Open(t, d)
		wantWorking(t, warm)
		wantWorking(t, hog)
		launchAdd(hog, runtime.Range(2), count(2), 1)
		free := make(chan struct{})
		cl.Inject(func(call string) cl.Status {
			switch call {
			case "clFinish", "clWaitForEvents", "clEnqueueMapBuffer", "clCreateCommandQueue", "clEnqueueFillBuffer":
				<-free
			}
			return cl.Success
		})
		defer cl.Inject(nil)

		var q *runtime.Queue
		var made, kept []int32
		soon(t, func() {
			// More queues than closed ones can have left for reuse.
			for range 70 {
				q = rig.Open(t, d)
			}
			made = runtime.Make[int32](q, 54321).Slice()
			launchAdd(q, runtime.Range(2), count(2), 1)
			wantDeadline(t, q, 10*time.Millisecond)

			if kept = count(1 << 17); d.Kind() == runtime.CPU { // a GPU copies beside its kernels
				launchAdd(warm, runtime.Range(2), count(1<<18), 1)
				wantDeadline(t, warm, 10*time.Millisecond)
				runtime.Keep(warm, kept)
				wantDeadline(t, warm, 10*time.Millisecond)
				clear(kept)
			}
		})
		close(free)
		runtime.Keep(q, kept)
		made[5] = 1
		runtime.Get(q, made)
		runtime.Get(q, kept)
		rig.Wait(t, q)
		rig.Equal(t, made, make([]int32, len(made)))
		rig.Equal(t, kept, count(len(kept)))
	})
}

func TestCancelledKeepsTakeEffectWithoutAGoroutineEach(t *testing.T) {
	const n = 2000
	rig.OnOpenCL(t, func(t *testing.T, q *runtime.Queue) {
		release, free := holdUp(q), make(chan struct{})
		rows := rig.Fill(n, func(i int) []int32 { return []int32{int32(i)} })
		for _, row := range rows {
			buffer := runtime.Keep(q, row)
			defer func() {
				if err := buffer.Close(); err != nil {
					t.Error(err)
				}
			}()
		}
		cl.Inject(func(call string) cl.Status {
			if call == "clFinish" {
				<-free
			}
			return cl.Success
		})
		defer cl.Inject(nil)
		before := goruntime.NumGoroutine()
		soon(t, func() { wantDeadline(t, q, 0) })
		if more := goruntime.NumGoroutine() - before; more > n/10 {
			t.Errorf("%d goroutines are left", more)
		}
		close(free)
		release()
		for _, row := range rows {
			row[0] = -1
			runtime.Get(q, row)
		}
		rig.Wait(t, q)
		rig.Equal(t, slices.Concat(rows...), count(n))
	})
}

func TestUploadBeyondTheGraceIsAnErrorUntilRepeated(t *testing.T) {
	large := make([]int32, device.GraceBytes/4+1)
	devices := rig.Devices(t)
	rig.On(t, []*runtime.Device{devices[0], devices[len(devices)-1]}, func(t *testing.T, q *runtime.Queue) {
		read := func(part []int32) error {
			dst := make([]int32, len(part))
			launchAssign(q, runtime.Range(len(dst)), dst, part)
			err := q.Wait(t.Context())
			if err == nil {
				rig.Equal(t, dst, part)
			}
			return err
		}
		launchSearch(q, endless, count(1), 1000)
		dropped := runtime.Keep(q, large)
		wantDeadline(t, q, 0)
		rig.WantError(t, read(large[:4]), "cancelled Wait", "runtime.Keep again")
		kept := runtime.Keep(q, large)
		if err := read(large[:4]); err != nil {
			t.Fatal(err)
		}

		copy(large, count(8))
		launchSearch(q, endless, count(1), 1000)
		runtime.Put(q, large)
		wantDeadline(t, q, 0)
		runtime.Put(q, large[2:6])
		rig.WantError(t, read(large[1:3]), "cancelled Wait", "runtime.Put again")
		runtime.Get(q, large[5:7])
		rig.WantError(t, q.Wait(t.Context()), "cancelled Wait", "runtime.Put again")
		if err := errors.Join(read(large[2:6]), runtime.Release(dropped, kept)); err != nil {
			t.Fatal(err)
		}
		clear(large[:8])
	})
}
