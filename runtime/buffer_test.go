package runtime_test

import (
	"errors"
	"io"
	"math"
	goruntime "runtime"
	"sync"
	"testing"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
)

func TestMisusedKeptMemoryIsAnError(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		s := count(8)
		runtime.Keep(q, s[2:6])
		for _, c := range []struct {
			want   string
			misuse func()
		}{
			{"argument s: it is only partly kept", func() { launchAdd(q, runtime.Range(1), s[:3], 1) }},
			{"partly kept", func() { launchAddRows(q, runtime.Range(1), [][]int32{s}, nil) }},
			{"Keep: it is only partly kept", func() { runtime.Keep(q, s[4:]) }},
			{"Put: it is only partly kept", func() { runtime.Put(q, s) }},
			{"Put: the slice is not kept", func() { runtime.Put(q, s[6:]) }},
			{"Get: the slice is not kept", func() { runtime.Get(q, s[:2]) }},
			{"Keep: it reaches memory that another Keep holds", func() { runtime.Keep(q, [][]int32{s}) }},
			{"Make: the length -1 is negative", func() { runtime.Make[int32](q, -1) }},
			{"out of device memory", func() { runtime.Make[[1 << 20]byte](q, 1<<30) }},
			{"out of device memory", func() { runtime.Make[int64](q, math.MaxInt) }},
		} {
			c.misuse()
			rig.WantError(t, q.Wait(t.Context()), c.want)
		}
		rig.Equal(t, s, count(8))
	})
}

func TestKeepAndPutOutlastAnError(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		a, b := runtime.Make[int32](q, 4).Slice(), count(4)
		copy(a, b)
		launchAdd(q, runtime.Range(-1), nil, 0)
		runtime.Put(q, a)
		runtime.Keep(q, b)
		rig.WantError(t, q.Wait(t.Context()), "negative")
		for _, s := range [][]int32{a, b} {
			clear(s)
			runtime.Get(q, s)
			rig.Wait(t, q)
			rig.Equal(t, s, count(4))
		}
	})
}

func TestMakeIsZeroInAReusedBuffer(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		for range 3 {
			b := runtime.Make[int32](q, 1001)
			launchAdd(q, runtime.Range(1001), b.Slice(), 1)
			runtime.Get(q, b.Slice())
			if err := b.Close(); err != nil {
				t.Fatal(err)
			}
			rig.Wait(t, q)
			rig.Equal(t, b.Slice(), rig.Fill(1001, func(int) int32 { return 1 }))
		}
		if up := q.Stats().BytesUp; up != 0 {
			t.Errorf("%d bytes went up", up)
		}
	})
}

func TestFreshSlicesAtOldAddressesAreNotKept(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		for range 10 {
			for range 50 {
				runtime.Make[int32](q, 64)
			}
			rig.Wait(t, q)
			goruntime.GC()
			fresh := rig.Fill(50, func(int) []int32 { return make([]int32, 64) })
			launchAddRows(q, runtime.Range(1), fresh, nil)
			rig.Wait(t, q)
			for i, s := range fresh {
				rig.Equal(t, s[:1], []int32{int32(i)})
			}
		}
	})
}

var static [4]int32

func TestKeptVariableStaysUntilClose(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		static = [4]int32{}
		b := runtime.Keep(q, static[:])
		launchAdd(q, runtime.Range(4), static[:], 1)
		rig.Wait(t, q)
		goruntime.GC()
		runtime.Get(q, static[:1])
		if err := runtime.Release(b, q); err != nil {
			t.Fatal(err)
		}
		rig.Equal(t, static[:], []int32{1, 0, 0, 0})
	})
}

func TestQueuesKeepOneTableAtOnce(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, first *runtime.Queue) {
		table := count(1 << 20)
		var queues sync.WaitGroup
		for i := range int32(16) {
			q := rig.Open(t, first.Device())
			queues.Go(func() {
				b, dst := runtime.Keep(q, table), make([]int32, 1)
				launchGather(q, runtime.Range(1), dst, table, []int32{1<<20 - 1 - i})
				if err := errors.Join(b.Close(), q.Wait(t.Context())); err != nil || dst[0] != 1<<20-1-i {
					t.Errorf("queue %d: %v, %v", i, dst, err)
				}
			})
		}
		queues.Wait()
	})
}

func TestTwoQueuesMayNotWriteTheSameMemory(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		other := rig.Open(t, q.Device())
		for _, s := range [][]int32{count(4), runtime.Keep(q, count(4)).Slice()} {
			launchAdd(q, runtime.Range(1), s[:2], 1)
			launchAdd(other, runtime.Range(1), s[2:], 1)
			rig.Wait(t, other)
			launchAdd(other, runtime.Range(1), s[1:], 1)
			rig.WantError(t, other.Wait(t.Context()), "another queue is writing")
			rig.Wait(t, q)
			launchAdd(other, runtime.Range(1), s[1:], 1)
			rig.Wait(t, other)
		}
	})
}

func TestCheckCatchesAForgottenPut(t *testing.T) {
	t.Setenv("GOKERNEL_CHECK", "1")
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		s := count(4)
		launchAdd(q, runtime.Range(4), s, 1)
		runtime.Keep(q, s)
		for range 2 {
			launchAdd(q, runtime.Range(4), s, 1)
			runtime.Get(q, s[:2])
			launchAdd(q, runtime.Range(4), s, 1)
			rig.Wait(t, q)
		}
		s[3] = 100
		launchAdd(q, runtime.Range(3), s[:3], 1)
		rig.Wait(t, q)
		launchAdd(q, runtime.Range(4), s, 1)
		rig.WantError(t, q.Wait(t.Context()), "argument s", "runtime.Put")
		runtime.Put(q, s[3:])
		launchAdd(q, runtime.Range(4), s, 1)
		rig.Wait(t, q)
	})
}

type closer struct {
	err    error
	closed bool
}

func (c *closer) Close() error {
	c.closed = true
	return c.err
}

func TestReleaseClosesAll(t *testing.T) {
	failing, last := &closer{err: io.ErrClosedPipe}, new(closer)
	err := runtime.Release(nil, (*closer)(nil), (*runtime.Queue)(nil), failing, (*runtime.Buffer[int])(nil), last)
	if !errors.Is(err, io.ErrClosedPipe) || !last.closed {
		t.Errorf("got %v, and closed is %v", err, last.closed)
	}
}

func TestDroppedObjectsAreReleased(t *testing.T) {
	if err := rig.Leaks(); err != nil {
		t.Fatal(err)
	}
	before, d := cl.Live(), rig.Devices(t)[0]
	var q *runtime.Queue // its observer refers to it
	q, err := runtime.Open(runtime.On(d), runtime.Observe(func(runtime.Event) { t.Log(q.Stats()) }))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := d.Build(rawSource); err != nil {
		t.Fatal(err)
	}
	launchAdd(q, runtime.Range(10), runtime.Make[int32](q, 10).Slice(), 1)
	if cl.Live() <= before {
		t.Error("nothing was made")
	}
	if err := rig.Leaks(); err != nil {
		t.Error(err)
	}
}
