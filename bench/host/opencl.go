package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	goruntime "runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/bench/internal/raw"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime"
)

// both calls f with a queue and with raw OpenCL, on the same device.
func (b *bench) both(f func(*runtime.Queue, *raw.Device) error) error {
	q, err := runtime.Open(runtime.On(b.device))
	if err != nil {
		return err
	}
	r, err := raw.Open(b.device.Name(), false)
	if err == nil {
		err = f(q, r)
	}
	return errors.Join(err, runtime.Release(q, r))
}

func random(n int) []uint32 {
	s := make([]uint32, n)
	inParts(n, func(start, end int) {
		for i, source := start, rand.NewPCG(1, uint64(start)); i < end; i++ {
			s[i] = uint32(source.Uint64())
		}
	})
	return s
}

// inParts shares the elements from 0 to n evenly among the cores.
func inParts(n int, f func(start, end int)) {
	var workers sync.WaitGroup
	for w, cores := 0, goruntime.GOMAXPROCS(0); w < cores; w++ {
		workers.Go(func() { f(n/cores*w+min(w, n%cores), n/cores*(w+1)+min(w+1, n%cores)) })
	}
	workers.Wait()
}

func (b *bench) copy() error {
	return b.both(func(q *runtime.Queue, r *raw.Device) (err error) {
		want := random(b.bytes / 4)
		s := slices.Clone(want)
		kept := runtime.Keep(q, s)
		defer func() { err = errors.Join(err, kept.Close()) }()
		buffer, err := r.Buffer(b.bytes)
		if err = errors.Join(err, q.Wait(b.ctx)); err != nil {
			return err
		}
		clear(s)
		runtime.Get(q, s)
		if err := q.Wait(b.ctx); err != nil || !slices.Equal(s, want) {
			return cmp.Or(err, errors.New("the data did not come back"))
		}
		host := region.Of(s).Bytes()
		for _, way := range []struct {
			name   string
			ours   func(*runtime.Queue, []uint32)
			theirs func() error
		}{
			{"up", runtime.Put[uint32], func() error { return errors.Join(r.Queue.Write(buffer, 0, host), r.Queue.Finish()) }},
			{"down", runtime.Get[uint32], func() error { return r.Queue.Read(buffer, 0, host) }},
		} {
			times, err := duel(b.runs, func() error { way.ours(q, s); return q.Wait(b.ctx) }, way.theirs)
			if err != nil {
				return err
			}
			b.row(fmt.Sprintf("%d MiB slice %s, over a plain OpenCL copy", b.bytes>>20, way.name), times,
				fmt.Sprintf("%.1f and %.1f GB/s", float64(b.bytes)/float64(times[0]), float64(b.bytes)/float64(times[1])))
		}
		return nil
	})
}

func (b *bench) launch() error {
	return b.both(func(q *runtime.Queue, r *raw.Device) error {
		k, err := r.Kernel("kernel void f() {}")
		if err != nil {
			return err
		}
		// A GPU takes time to turn from one context to another, so each side runs many times in a row.
		const row = 100
		repeat := func(f func() error) func() error {
			return func() (err error) {
				for i := 0; i < row && err == nil; i++ {
					err = f()
				}
				return err
			}
		}
		cancellable, cancel := context.WithCancel(b.ctx)
		defer cancel()
		for i, ctx := range []context.Context{context.WithoutCancel(b.ctx), cancellable} {
			times, err := duel(b.runs, repeat(func() error {
				launchEmpty(q, runtime.Range(1))
				return q.Wait(ctx)
			}), repeat(func() error {
				return errors.Join(r.Queue.Launch(k, 3, [3]int{1, 1, 1}, [3]int{1, 1, 1}, nil), r.Queue.Finish())
			}))
			if err != nil {
				return err
			}
			times[0], times[1] = times[0]/row, times[1]/row
			b.row("empty launch and Wait, over raw OpenCL", times, [...]string{"", "with a context that can end"}[i])
		}
		return nil
	})
}

func (b *bench) batch() (err error) {
	pool, err := runtime.NewPool([]*runtime.Device{b.device})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, pool.Close()) }()
	src := random(8 * (b.bytes / 4))
	dst := make([]uint32, len(src))
	batched := func() error {
		return runtime.Map(b.ctx, pool, runtime.Batch{Memory: int64(b.bytes)}, dst, src, launchScramble)
	}
	whole := func() error {
		return pool.Do(b.ctx, func(q *runtime.Queue) error { launchScramble(q, dst, src); return nil })
	}
	for _, f := range []func() error{batched, whole} {
		inParts(len(dst), func(start, end int) { clear(dst[start:end]) })
		if err := f(); err != nil {
			return err
		}
		var wrong atomic.Bool
		inParts(len(dst), func(start, end int) {
			if !slices.EqualFunc(dst[start:end], src[start:end], func(y, x uint32) bool { return y == scramble(x) }) {
				wrong.Store(true)
			}
		})
		if wrong.Load() {
			return errors.New("the result is wrong")
		}
	}
	times, err := duel(min(b.runs, 5), batched, whole)
	if err == nil {
		b.row(fmt.Sprintf("foreach over %d MiB in %d MiB, over unbatched", 8*b.bytes>>20, b.bytes>>20), times, "")
	}
	return err
}
