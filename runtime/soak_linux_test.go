package runtime_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	goruntime "runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/runtime/internal/opencl"
)

var soakLaunches = flag.Int("soak", 4000, "how many launches TestSoak makes")

// A client is one goroutine of a service. Each of its requests checks its own result.
type client struct {
	*rand.Rand
	q        *runtime.Queue
	table    []int32 // kept, and shared by all
	launches int
}

func (c *client) size() int { return 1 + c.IntN(1<<c.IntN(18)) }

func (c *client) add(s []int32, times int) {
	for range times {
		launchAdd(c.q, runtime.Range(len(s)), s, 1)
	}
	c.launches += times
}

func (c *client) expect(ctx context.Context, s []int32, shift int) error {
	if err := c.q.Wait(ctx); err != nil {
		return err
	}
	for i, v := range s {
		if int(v) != i+shift {
			return fmt.Errorf("element %d of %d is %d, want %d", i, len(s), v, i+shift)
		}
	}
	return nil
}

func (c *client) request(ctx context.Context) (err error) {
	s, times := count(c.size()), 1+c.IntN(6)
	switch c.IntN(8) {
	case 0: // a fault
		c.add(s, times)
		launchGather(c.q, runtime.Range(1), s, c.table, []int32{-1})
		c.launches++
		if _, ok := errors.AsType[*runtime.Fault](c.q.Wait(ctx)); !ok {
			return errors.New("a fault was lost")
		}
		return nil
	case 1: // a cancellation, after which the slice is ours again
		c.add(s, 3*times)
		short, cancel := context.WithTimeout(ctx, time.Duration(c.IntN(300))*time.Microsecond)
		defer cancel()
		if err := c.q.Wait(short); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		copy(s, count(len(s)))
		c.add(count(1), 1)
		return c.expect(ctx, s, 0)
	case 2, 3: // a buffer, closed or dropped
		b := runtime.Keep(c.q, s)
		c.add(s, times)
		if runtime.Get(c.q, s); times%2 == 0 {
			err = b.Close()
		}
		return errors.Join(err, c.expect(ctx, s, times))
	case 4: // the shared table
		dst := make([]int32, len(s))
		launchGather(c.q, runtime.Range(len(s)), dst, c.table, s)
		c.launches++
		return c.expect(ctx, dst, 0)
	case 5: // a new queue, with the old one closed or dropped
		if times > 1 {
			err = c.q.Close()
		}
		q, failure := runtime.Open(runtime.On(c.q.Device()))
		c.q = q
		return errors.Join(err, failure)
	}
	c.add(s, times)
	return c.expect(ctx, s, times)
}

type usage struct{ handles, goroutines, residentMiB int }

func measure(t *testing.T) usage {
	t.Helper()
	for range 3 {
		debug.FreeOSMemory()
		time.Sleep(20 * time.Millisecond) // for cleanups
	}
	for _, d := range opencl.Installed().Devices { // idle buffers follow the busiest moment, until a timer frees them
		if err := d.Trim(); err != nil {
			t.Fatal(err)
		}
	}
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		t.Fatal(err)
	}
	var size, resident int
	if _, err := fmt.Sscan(string(statm), &size, &resident); err != nil {
		t.Fatal(err)
	}
	return usage{cl.Live(), goruntime.NumGoroutine(), resident * os.Getpagesize() >> 20}
}

func TestSoak(t *testing.T) {
	const clients, rounds = 64, 10
	d, err := runtime.Pick(runtime.Require(runtime.GPU, runtime.Accelerator, runtime.CPU))
	if err != nil {
		d = rig.Devices(t)[0] // GOKERNEL_DEVICE asks for the Go device, which has no handles
	}
	q := rig.Open(t, d)
	table := runtime.Keep(q, count(1<<17)).Slice()
	rig.Wait(t, q)

	var history []usage
	for round := range rounds {
		var all sync.WaitGroup
		for i := range clients {
			c := &client{Rand: rand.New(rand.NewPCG(uint64(round), uint64(i))), table: table}
			if c.q, err = runtime.Open(runtime.On(d)); err != nil {
				t.Fatal(err)
			}
			all.Go(func() {
				for c.launches*clients*rounds < *soakLaunches {
					if err := c.request(t.Context()); err != nil {
						t.Errorf("round %d, client %d: %v", round, i, err)
						return
					}
				}
				if err := c.q.Close(); err != nil {
					t.Error(err)
				}
			})
		}
		all.Wait()
		history = append(history, measure(t))
		t.Logf("round %d on %v: %+v", round+1, d, history[round])
	}
	for name, c := range map[string]struct {
		of    func(usage) int
		slack int
	}{
		"handles":         {func(u usage) int { return u.handles }, 8},
		"goroutines":      {func(u usage) int { return u.goroutines }, 8},
		"resident memory": {func(u usage) int { return u.residentMiB }, 64},
	} {
		values := rig.Fill(rounds, func(i int) int { return c.of(history[i]) })
		if slices.Min(values[rounds-3:]) > slices.Max(values[:rounds/2])+c.slack {
			t.Errorf("%s did not level off: %v", name, values)
		}
	}
}
