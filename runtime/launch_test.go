package runtime_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	_ "embed"

	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

//go:embed kernels_test.go
var kernelsSource []byte

func TestEachItemRunsOnce(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		for _, size := range [][3]int{{0, 5, 5}, {1, 1, 1}, {997, 1, 1}, {1, 997, 1}, {1, 1, 997}, {17, 5, 3}, {257, 33, 2}} {
			s := make([]int32, size[0]*size[1]*size[2]+1)
			launchNumber(q, runtime.Range(size[:]...), s)
			rig.Wait(t, q)
			rig.Equal(t, s, append(rig.Fill(len(s)-1, func(i int) int32 {
				return int32(1 + i%size[0] + 1000*(i/size[0]%size[1]) + 1000000*(i/size[0]/size[1]))
			}), 0))
		}
	})
}

func TestRangePast31Bits(t *testing.T) {
	q, n, last := rig.Open(t, rig.Devices(t)[0]), int64(1<<31+1001), 0
	launchLastOf(q, runtime.Range(int(n)), &last)
	rig.Wait(t, q)
	if int64(last) != n-1 {
		t.Errorf("the last item is %d", last)
	}
}

func TestFaultNamesItsPlaceAndSparesTheRest(t *testing.T) {
	before, _, _ := bytes.Cut(kernelsSource, []byte("the line of gather's fault"))
	line := 1 + bytes.Count(before, []byte("\n"))
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		dst, src := make([]int32, 3), count(2)
		launchGather(q, runtime.Range(3), dst, src, []int32{1, -1, 0})
		launchGather(q, runtime.Range(3), dst, src, []int32{1, 0, 7})
		runtime.Get(q, src) // an error too, and later
		f := rig.WantFault(t, q, "index out of range [-1]")
		if f.Kernel != "gather" || path.Base(f.File) != "kernels_test.go" || f.Line != line || f.Item != (kernel.Dim{X: 1}) {
			t.Errorf("got %+v", f)
		}
		rig.Equal(t, src, count(2))
		launchGather(q, runtime.Range(3), dst, src, []int32{1, 0, 1})
		rig.Wait(t, q)
		rig.Equal(t, dst, []int32{1, 0, 1})
	})
}

func TestBadGridsAreErrors(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		s := make([]int32, 12)
		for want, grid := range map[string]runtime.Grid{
			"not made by runtime.Range":         {},
			"1 to 3 dimensions, not 0":          runtime.Range(),
			"1 to 3 dimensions, not 4":          runtime.Range(1, 1, 1, 1),
			"3×-1 is negative":                  runtime.Range(3, -1),
			"more than 2⁶³":                     runtime.Range(math.MaxInt, math.MaxInt, 8),
			"5 does not divide the range 12":    runtime.Range(12).Group(5),
			"0 does not divide":                 runtime.Range(12).Group(0),
			"2×2 does not divide the range 12×": runtime.Range(12).Group(2, 2),
			"whose limit is":                    runtime.Range(1 << 20).Group(1 << 20),
		} {
			launchAdd(q, grid, s, 1)
			launchAdd(q, runtime.Range(12), s, 1)
			rig.WantError(t, q.Wait(t.Context()), "kernel add", want)
		}
		rig.Equal(t, s, make([]int32, 12))
	})
}

func TestMemoryMovesOncePerWait(t *testing.T) {
	rig.OnOpenCL(t, func(t *testing.T, q *runtime.Queue) {
		dst, src, from := make([]int32, 10), count(100), count(10)
		for range 20 {
			launchGather(q, runtime.Range(5), dst, src, from)
		}
		rig.Wait(t, q)
		if s := q.Stats(); s.Launches != 20 || s.BytesUp > 4*120 || s.BytesUp < 4*110 || s.BytesDown != 4*10 {
			t.Errorf("got %+v", s)
		}
	})
}

func TestLargeSlicesTravelWhole(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		const n = 5<<20 + 3
		for skip := range 2 {
			s, before := count(n), q.Stats()
			launchAdd(q, runtime.Range(n-2), s[skip:n-1], 1)
			rig.Wait(t, q)
			rig.Equal(t, s[skip:][:n-2], count(n)[skip+1:][:n-2])
			inPlace := q.Device().Kind() == runtime.Go || q.Device().Kind() == runtime.CPU && q.Device().Info().SharedMemory && skip == 0
			if copied := q.Stats().BytesUp > before.BytesUp; copied == inPlace {
				t.Errorf("from element %d: copied is %v", skip, copied)
			}
		}
	})
}

func TestManyRows(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		row := func(i int) []int32 { return count(i % 5) }
		rows, want := rig.Fill(50000, row), rig.Fill(50000, row)
		for range 2 {
			launchAddRows(q, runtime.Range(1), rows, nil)
			addRows(kernel.Item{}, want, nil)
		}
		rig.Wait(t, q)
		for i := 0; i < len(rows) && !t.Failed(); i++ {
			rig.Equal(t, rows[i], want[i])
		}
	})
}

func TestLinkedStructsWithKeptParts(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		kept := runtime.Make[int32](q, 5).Slice()
		launchAdd(q, runtime.Range(5), kept, 10)
		a := &account{name: "\x01", entries: count(9)[:3]}
		b := &account{name: "\x02", entries: kept[1:3], next: a}
		a.next = b
		launchAudit(q, runtime.Range(1), a, 3)
		rig.Wait(t, q)
		rig.Equal(t, []int32{a.total, b.total}, []int32{2 * 3004, 2022})
		if a.next != b || b.next != a || cap(a.entries) != 9 || &b.entries[0] != &kept[1] || kept[1] != 0 {
			t.Errorf("the host's links have changed: %+v, %+v", a, b)
		}
	})
}

func TestArgumentsPastTheDriversLimit(t *testing.T) {
	w := new(wide)
	copy(w.table[:], count(len(w.table)))
	for i := range w.rows {
		w.rows[i] = []int32{int32(i)}
	}
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		dst := make([]int32, len(w.rows))
		launchLookUp(q, runtime.Range(len(dst)), *w, dst)
		rig.Wait(t, q)
		rig.Equal(t, dst, rig.Fill(len(dst), func(i int) int32 { return int32(51 * i) }))
	})
}

func TestVariablesHaveTheirValuesAtTheLaunch(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		s := []int32{1, 1}
		for i := range int32(20) {
			weights, offsets = [4]int32{1, -1}, []int32{i, 0}
			launchWeigh(q, runtime.Range(2), s)
			weights, offsets = [4]int32{}, nil
		}
		rig.Wait(t, q)
		rig.Equal(t, s, []int32{191, 1})

		offsets = count(4)
		launchWeigh(q, runtime.Range(2), weights[2:])
		rig.WantError(t, q.Wait(t.Context()), "package-level variable", "weights")
		launchAdd(q, runtime.Range(1), weights[:1], 1)
		launchWeigh(q, runtime.Range(2), s)
		rig.WantError(t, q.Wait(t.Context()), "package-level variable", "weights")
	})
}

func TestVariableThatLeadsToKeptMemory(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		s := make([]int32, 2)
		offsets = runtime.Keep(q, []int32{5, 6}).Slice()
		defer func() { offsets = nil }()
		launchWeigh(q, runtime.Range(2), s)
		rig.Wait(t, q)
		rig.Equal(t, s, []int32{5, 6})

		clear(s)
		launchAdd(q, runtime.Range(2), offsets, 1)
		launchWeigh(q, runtime.Range(2), s)
		if q.Device().Kind() == runtime.Go {
			rig.WantError(t, q.Wait(t.Context()), "pass it as an argument")
			return
		}
		rig.Wait(t, q)
		rig.Equal(t, s, []int32{6, 7})
	})
}

func init() {
	children["speak"] = func() error {
		q, err := runtime.Open()
		if err != nil {
			return err
		}
		launchSpeak(q, runtime.Range(1), "one")
		if err := q.Wait(context.Background()); err != nil {
			return err
		}
		launchSpeak(q, runtime.Range(1), "größe")
		return q.Close()
	}
}

func TestPrintsReachStandardError(t *testing.T) {
	for _, device := range []string{"opencl", "go"} {
		if got := runChild(t, "speak", "GOKERNEL_DEVICE="+device); got != "one 0 0.5 true\ngröße 0 0.5 true\n" {
			t.Errorf("%s printed %q", device, got)
		}
	}
}

func TestCancelDropsLaunchesAndKeepsPuts(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		const launches, n = 500, 1 << 18
		runs, data := runtime.Make[atomic.Int32](q, 1).Slice(), runtime.Make[int32](q, n).Slice()
		s := make([]uint64, 1)
		launchChurn(q, runtime.Range(1), s, 1, &runs[0])
		rig.Wait(t, q)

		copy(data, count(n))
		for range launches {
			launchChurn(q, runtime.Range(1), s, 1<<22, &runs[0])
		}
		runtime.Put(q, data)
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		if err := q.Wait(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("got %v", err)
		}
		clear(data)
		s[0] = 42

		other := rig.Open(t, q.Device())
		runtime.Get(other, data)
		runtime.Get(other, runs)
		rig.Wait(t, other)
		rig.Equal(t, data, count(n))
		if ran := runs[0].Load(); ran > launches/2 {
			t.Errorf("%d launches ran", ran)
		}
		launchAdd(q, runtime.Range(1), data, 1)
		rig.Wait(t, q)
		rig.Equal(t, s, []uint64{42})
	})
}

func TestCancelledFaultIsNotReportedLater(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		for range 10 {
			s := count(2)
			launchGather(q, runtime.Range(1), s[:1], s[1:], []int32{5})
			if err := q.Wait(ctx); !errors.Is(err, context.Canceled) {
				t.Fatalf("got %v", err)
			}
			launchGather(q, runtime.Range(1), s[:1], s[1:], []int32{0})
			rig.Wait(t, q)
		}
	})
}

func TestCloseCompletesTheWork(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		s := count(2)
		launchAdd(q, runtime.Range(2), s, 1)
		if err := errors.Join(q.Close(), q.Close()); err != nil {
			t.Fatal(err)
		}
		launchAdd(q, runtime.Range(2), s, 1)
		runtime.Get(q, runtime.Keep(q, s).Slice())
		if err := q.Wait(t.Context()); !errors.Is(err, runtime.ErrClosed) {
			t.Errorf("got %v", err)
		}
		rig.Equal(t, s, []int32{1, 2})
	})
}

func TestSerialModeRunsItemsInOrderUnderTheLauncher(t *testing.T) {
	t.Setenv("GOKERNEL_SERIAL", "1")
	devices := rig.Devices(t)
	q, s := rig.Open(t, devices[len(devices)-1]), count(100000)
	launchAssign(q, runtime.Range(len(s)-1), s[1:], s)
	rig.Equal(t, s, make([]int32, len(s)))
}

func TestBadEnvironmentIsAnError(t *testing.T) {
	for _, name := range []string{"GOKERNEL_CHECK", "GOKERNEL_SERIAL", "GOKERNEL_VARIANT", "GOKERNEL_PROFILE", "GOKERNEL_DEVICE"} {
		t.Run(strings.ToLower(name), func(t *testing.T) {
			t.Setenv(name, "nonsense")
			_, err := runtime.Open()
			rig.WantError(t, err, name, "nonsense")
			if _, err := os.Stat("nonsense"); err == nil {
				t.Error("it made a file")
			}
		})
	}
}

// The fault leaves a list whose first element leads to itself.
func TestLaunchThatMightNotEndIsDroppedAfterAFault(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		steps, next := make([]int32, 1), make([]int32, 1)
		for _, from := range []int32{5, 0} {
			launchGather(q, runtime.Range(1), next, []int32{-1}, []int32{from})
			launchWalk(q, runtime.Range(1), steps, next)
			err := q.Wait(ctx)
			if _, fault := errors.AsType[*runtime.Fault](err); fault != (from == 5) || !fault && err != nil {
				t.Fatalf("from %d: got %v", from, err)
			}
		}
		rig.Equal(t, steps, []int32{1})
	})
}

func TestOverwrittenSliceDoesNotGoUp(t *testing.T) {
	rig.OnOpenCL(t, func(t *testing.T, q *runtime.Queue) {
		dst, src := make([]int32, 100), count(90)
		dst[95] = 7
		launchAssign(q, runtime.Range(90), dst, src)
		rig.Wait(t, q)
		if up := q.Stats().BytesUp; up != 4*(90+10) || dst[89] != 89 || dst[95] != 7 {
			t.Errorf("%d bytes went up, and dst is %v", up, dst)
		}
	})
}

func TestRowsGoUpOnlyIfTheyHaveGaps(t *testing.T) {
	rig.OnOpenCL(t, func(t *testing.T, q *runtime.Queue) {
		for _, c := range []struct{ width, height, up int }{{3, 2, 2 * 2}, {4, 2, 8 + 2}, {3, 3, 2 + 8}, {2, 1, 8 + 8}} {
			rows, columns, before := count(8), count(8), q.Stats().BytesUp
			wantRows, wantColumns := count(8), count(8)
			for i := range 6 {
				wantRows[i/3*c.width+i%3], wantColumns[i%3*c.height+i/3] = 1, 1
			}
			launchPaint(q, runtime.Range(3, 2), rows, columns, c.width, c.height)
			rig.Wait(t, q)
			rig.Equal(t, rows, wantRows)
			rig.Equal(t, columns, wantColumns)
			if up := q.Stats().BytesUp - before; up != int64(4*c.up) {
				t.Errorf("%+v: %d bytes went up", c, up)
			}
		}
	})
}

func TestLoopWithALoadedLimitIsDroppedAfterAFault(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		launchGather(q, runtime.Range(1), make([]int32, 1), nil, []int32{0})
		launchRepeat(q, runtime.Range(1), make([]int64, 1), []int64{1 << 62})
		if _, fault := errors.AsType[*runtime.Fault](q.Wait(ctx)); !fault {
			t.Error("the fault was lost")
		}
	})
}

func TestSliceLongerThanMemoryIsRefused(t *testing.T) {
	rig.OnOpenCL(t, func(t *testing.T, q *runtime.Queue) {
		launchIsHuge(q, runtime.Range(1), new(bool), make([]struct{}, math.MaxInt))
		rig.WantError(t, q.Wait(t.Context()), "kernel isHuge", "the limit")
	})
}
