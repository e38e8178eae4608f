package runtime_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	goruntime "runtime"
	"runtime/debug"
	"slices"
	"strings"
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
	return allAre(s, func(i int) int { return i + shift })
}

func allAre(s []int32, want func(i int) int) error {
	for i, v := range s {
		if int(v) != want(i) {
			return fmt.Errorf("element %d of %d is %d, want %d", i, len(s), v, want(i))
		}
	}
	return nil
}

func (c *client) request(ctx context.Context) (err error) {
	s, times := count(c.size()), 1+c.IntN(6)
	switch c.IntN(17) {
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
	case 6:
		return c.ownQueue(ctx)
	case 7:
		return c.giveUp(ctx, s)
	case 8:
		return c.windows(ctx, 8*times)
	case 9:
		return c.rows(ctx, 8*times)
	case 10:
		return c.strings(ctx, 8*times)
	case 11:
		return c.keptSlices(ctx, 8*times)
	case 12:
		return c.variables(ctx, 4*times)
	case 13: // a launch that would take years, if it went on after its fault
		launchAssign(c.q, endless, s, c.table[:len(s)-1])
		c.launches++
		if _, ok := errors.AsType[*runtime.Fault](c.q.Wait(ctx)); !ok {
			return errors.New("a fault in a long launch was lost")
		}
		return nil
	case 14:
		return c.locks(ctx, times)
	}
	c.add(s, times)
	return c.expect(ctx, s, times)
}

// ownQueue opens a queue for one launch, whose size and cost vary.
func (c *client) ownQueue(ctx context.Context) error {
	q, err := runtime.Open(runtime.On(c.q.Device()))
	if err != nil {
		return err
	}
	visits := make([]int32, 1000+c.IntN(19000))
	launchVisit(q, runtime.Range(len(visits)), visits, c.IntN(50))
	c.launches++
	if err := errors.Join(q.Wait(ctx), q.Close()); err != nil {
		return err
	}
	return allAre(visits, func(int) int { return 1 })
}

// giveUp cancels a launch that would take years.
func (c *client) giveUp(ctx context.Context, s []int32) error {
	launchSearch(c.q, endless, s, 1000)
	c.launches++
	short, cancel := context.WithTimeout(ctx, time.Duration(c.IntN(20))*time.Millisecond)
	defer cancel()
	if err := c.q.Wait(short); !errors.Is(err, context.DeadlineExceeded) {
		return errors.Join(errors.New("an endless launch ended"), err)
	}
	copy(s, count(len(s)))
	c.add(s, 1)
	return c.expect(ctx, s, 1)
}

// windows writes n windows of a signal, each of which overlaps the next by half.
func (c *client) windows(ctx context.Context, n int) error {
	const hop = 256
	signal := make([]int32, hop*(n+1))
	for _, i := range c.Perm(n) {
		c.add(signal[hop*i:][:2*hop], 1)
	}
	if err := c.q.Wait(ctx); err != nil {
		return err
	}
	return allAre(signal, func(i int) int { return min(i/hop, 1) + min(n-i/hop, 1) })
}

// rows makes n launches on a few rows each.
func (c *client) rows(ctx context.Context, n int) error {
	const batch = 5
	rows := rig.Fill(batch*n, func(int) []int32 { return []int32{1, 1, 1} })
	c.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	for part := range slices.Chunk(rows, batch) {
		launchAddRows(c.q, runtime.Range(1), part, nil)
	}
	c.launches += n
	if err := c.q.Wait(ctx); err != nil {
		return err
	}
	return allAre(slices.Concat(rows...), func(i int) int { return 3 + i/3%batch })
}

// strings makes n launches on a few strings each.
func (c *client) strings(ctx context.Context, n int) error {
	const batch = 7
	words, sums := rig.Fill(batch*n, func(i int) string { return strings.Repeat("\x02", i) }), make([]int32, batch*n)
	for i := 0; i < len(words); i += batch {
		launchSumBytes(c.q, runtime.Range(batch), sums[i:][:batch], words[i:][:batch])
	}
	c.launches += n
	if err := c.q.Wait(ctx); err != nil {
		return err
	}
	return allAre(sums, func(i int) int { return 2 * i })
}

// tariffLock is held from a change of tariff until the launchers that read it have returned.
var tariffLock sync.Mutex

// variables changes what lies behind a package-level variable before each of n launches.
func (c *client) variables(ctx context.Context, n int) error {
	out, base := make([]int32, n), c.IntN(1000)
	for i := range out {
		tariffLock.Lock()
		if tariff == nil || c.IntN(4) == 0 {
			tariff = &rates{steps: make([]int32, 1+c.IntN(3000))}
		}
		at := c.IntN(len(tariff.steps))
		tariff.base, tariff.steps[at] = int32(base), int32(i)
		launchCharge(c.q, runtime.Range(1), &out[i], at)
		tariff.base, tariff.steps[at] = -1, -1
		tariffLock.Unlock()
	}
	c.launches += n
	return c.expect(ctx, out, base)
}

// locks has many items add to each of n wallets.
func (c *client) locks(ctx context.Context, n int) error {
	const deposits = 50
	wallets := make([]wallet, n)
	launchDeposit(c.q, runtime.Range(n*deposits), wallets)
	c.launches++
	if err := c.q.Wait(ctx); err != nil {
		return err
	}
	return allAre(rig.Fill(n, func(i int) int32 { return wallets[i].balance }), func(int) int { return deposits })
}

// keptSlices keeps n small slices at once.
func (c *client) keptSlices(ctx context.Context, n int) error {
	rows, buffers := make([][]int32, n), make([]io.Closer, n)
	for i := range rows {
		rows[i] = []int32{int32(i), int32(i)}
		buffers[i] = runtime.Keep(c.q, rows[i])
		c.add(rows[i], 1)
		runtime.Get(c.q, rows[i])
	}
	if err := errors.Join(c.q.Wait(ctx), runtime.Release(buffers...)); err != nil {
		return err
	}
	return allAre(slices.Concat(rows...), func(i int) int { return i/2 + 1 })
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
