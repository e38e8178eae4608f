package runtime_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/runtime/internal/opencl"
)

// keptRows are kept slices, and what the device should hold for each.
type keptRows struct {
	buffers    []*runtime.Buffer[int32]
	rows, want [][]int32
}

// keepRows keeps n slices, of the lengths in turn. No two elements are the same.
func keepRows(t *testing.T, q *runtime.Queue, n int, lengths ...int) *keptRows {
	t.Helper()
	k := new(keptRows)
	for i := range n {
		row := rig.Fill(lengths[i%len(lengths)], func(j int) int32 { return int32(i<<12 + j + 1) })
		k.buffers = append(k.buffers, runtime.Keep(q, row))
		k.rows, k.want = append(k.rows, row), append(k.want, slices.Clone(row))
	}
	t.Cleanup(k.close)
	rig.Wait(t, q)
	return k
}

func (k *keptRows) close() {
	for _, b := range k.buffers {
		_ = b.Close() // it cannot fail
	}
}

func (k *keptRows) add(q *runtime.Queue, i int, by int32) {
	launchAdd(q, runtime.Range(len(k.rows[i])), k.rows[i], by)
	for j := range k.want[i] {
		k.want[i][j] += by
	}
}

func (k *keptRows) check(t *testing.T, q *runtime.Queue) {
	t.Helper()
	for _, row := range k.rows {
		clear(row)
		runtime.Get(q, row)
	}
	rig.Wait(t, q)
	rig.Equal(t, slices.Concat(k.rows...), slices.Concat(k.want...))
}

// emptyPools leaves no idle buffer that could stand in for a new one.
func emptyPools(t *testing.T) {
	t.Helper()
	for _, d := range opencl.Installed().Devices {
		d.Kept.Collect()
		if err := d.Trim(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSmallKeptSlicesShareBuffers(t *testing.T) {
	rig.OnOpenCL(t, func(t *testing.T, q *runtime.Queue) {
		const n = 2000
		wantWorking(t, q)
		emptyPools(t)
		var created, released atomic.Int64
		cl.Inject(func(call string) cl.Status {
			switch call {
			case "clCreateBuffer":
				created.Add(1)
			case "clReleaseMemObject":
				released.Add(1)
			}
			return cl.Success
		})
		defer cl.Inject(nil)
		k := keepRows(t, q, n, 5, 32, 33, 128, 1024)
		if created.Load() > n/16 {
			t.Errorf("%d slices took %d buffers", n, created.Load())
		}

		// New slices take the places of closed ones, and do not see what those held.
		before := created.Load()
		for i := 0; i < n; i += 3 {
			if err := k.buffers[i].Close(); err != nil {
				t.Fatal(err)
			}
		}
		for i := 0; i < n; i += 3 {
			k.buffers[i] = runtime.Make[int32](q, len(k.rows[i]))
			k.rows[i] = k.buffers[i].Slice()
			clear(k.want[i])
		}
		if k.check(t, q); created.Load() > before+5 {
			t.Errorf("%d more buffers for as many slices as before", created.Load()-before)
		}

		k.close()
		if emptyPools(t); released.Load() < created.Load() {
			t.Errorf("%d of %d buffers were released", released.Load(), created.Load())
		}
	})
}

func TestKeptNeighboursLeaveEachOtherAlone(t *testing.T) {
	rig.OnOpenCL(t, func(t *testing.T, q *runtime.Queue) {
		const n = 300
		k, p := keepRows(t, q, n, 32), build(t, q.Device())
		for i := 0; i < n; i += 6 {
			rows, want := k.rows[i:], k.want[i:]
			k.add(q, i, 7)

			rows[1][31], want[1][31] = -1, -1
			runtime.Put(q, rows[1][31:])

			// Linked rows are in one buffer already, or else are gathered.
			launchBumpRows(q, runtime.Range(2), [][]int32{rows[2], rows[3][1:]})
			launchBumpRows(q, runtime.Range(3), [][]int32{rows[2], rows[3], make([]int32, 1)})
			want[2][0], want[3][0], want[3][1] = want[2][0]+2, want[3][0]+1, want[3][1]+1

			p.Launch(q, "reverse", runtime.Range(32).Group(1), rows[4], rows[5], runtime.LocalBytes(4), settings{by: -100}, [2]int32{})
			copy(want[4], want[5])
		}
		rig.Wait(t, q)
		if k.check(t, q); p.Close() != nil {
			t.Error("the program did not close")
		}

		var workers sync.WaitGroup
		for first := range 3 {
			other := rig.Open(t, q.Device())
			workers.Go(func() {
				for i := first; i < n; i += 3 {
					k.add(other, i, int32(i))
				}
				if err := other.Wait(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		workers.Wait()
		k.check(t, q)
	})
}

func TestSmallKeepsAndPutsOutlastACancelledWait(t *testing.T) {
	rig.OnOpenCL(t, func(t *testing.T, q *runtime.Queue) {
		k := keepRows(t, q, 100, 5)
		launchSearch(q, endless, count(1), 1000)
		for i := range 100 {
			k.rows[i][2], k.want[i][2] = -1, -1
			runtime.Put(q, k.rows[i][2:])
			row := slices.Repeat([]int32{int32(i)}, 5)
			k.buffers = append(k.buffers, runtime.Keep(q, row))
			k.rows, k.want = append(k.rows, row), append(k.want, slices.Clone(row))
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if err := q.Wait(ctx); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		k.check(t, q)
	})
}

func TestSmallKeepDoesWithoutASlab(t *testing.T) {
	rig.OnOpenCL(t, func(t *testing.T, q *runtime.Queue) {
		keepRows(t, q, 100, 5)
		emptyPools(t)
		var refusals atomic.Int32
		refusals.Store(2)
		cl.Inject(func(call string) cl.Status {
			if call == "clCreateBuffer" && refusals.Add(-1) >= 0 {
				return cl.AllocationFailure
			}
			return cl.Success
		})
		defer cl.Inject(nil)
		if keepRows(t, q, 2, 1000).check(t, q); refusals.Load() > 0 {
			t.Error("no slab was refused")
		}
	})
}
