package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/gokernel/gokernel/runtime"
)

// A rig is one device, and the rows measured on it.
type rig struct {
	q            *runtime.Queue
	shrink, runs int
	rows         []*row

	// The rest belongs to the benchmark that is running.
	name     string
	set      set
	err      error // the first; nothing is timed after it
	releases []func() error
	busy     time.Duration // in kernels
	variant  string        // of the last kernel
}

func newRig(shrink, runs int) (r *rig, err error) {
	r = &rig{shrink: shrink, runs: runs}
	r.q, err = runtime.Open(runtime.Require(runtime.GPU, runtime.Accelerator, runtime.CPU), runtime.Observe(func(e runtime.Event) {
		if e.Kind == runtime.LaunchEvent {
			r.busy += e.Duration
			r.variant = e.Variant
		}
	}))
	if err != nil {
		return nil, err
	}
	if shrink < 0 {
		r.shrink = 6
		if r.q.Device().Kind() == runtime.GPU {
			r.shrink = 0
		}
	}
	return r, nil
}

func (r *rig) measure(b benchmark) error {
	r.name, r.set, r.err, r.releases = b.name, b.set, nil, nil
	b.run(r)
	for _, release := range slices.Backward(r.releases) {
		r.check(release())
	}
	if r.err != nil {
		return fmt.Errorf("%s: %w", b.name, r.err)
	}
	return nil
}

// check keeps the first error, and reports whether there has been none.
func (r *rig) check(err error) bool {
	r.err = cmp.Or(r.err, err)
	return r.err == nil
}

func (r *rig) require(holds bool, otherwise string) {
	if !holds {
		r.check(errors.New(otherwise))
	}
}

func (r *rig) wait() { r.check(r.q.Wait(context.Background())) }

// size shrinks a length whose given power is the amount of work.
func (r *rig) size(full, power int) int { return full >> (r.shrink / power) }

// A trial runs one side once, and returns how long it took.
type trial func() time.Duration

// onDevice returns a trial that adds up the device time of all the kernels of a call.
func (r *rig) onDevice(call func()) trial {
	return func() time.Duration {
		r.busy = 0
		call()
		r.wait()
		return r.busy
	}
}

// byTheClock returns a trial that counts the host's time too.
func byTheClock(job func()) trial {
	return func() time.Duration {
		start := time.Now()
		job()
		return time.Since(start)
	}
}

// medians runs the trials in turn, once to warm up and then that many times.
func (r *rig) medians(runs int, trials ...trial) []time.Duration {
	medians, times := make([]time.Duration, len(trials)), make([][]time.Duration, len(trials))
	for range runs + 1 {
		for i, t := range trials {
			if r.err != nil {
				return medians
			}
			times[i] = append(times[i], t())
		}
	}
	for i := range trials {
		medians[i] = slices.Sorted(slices.Values(times[i][1:]))[runs/2]
	}
	return medians
}

func (r *rig) report(line row) {
	if r.err == nil {
		line.name = r.name
		r.rows = append(r.rows, &line)
	}
}

// keep puts s on the device until the benchmark ends.
func keep[T any](r *rig, s []T) []T {
	r.releases = append(r.releases, runtime.Keep(r.q, s).Close)
	return s
}

// fetch returns s once it holds what the device has.
func fetch[T any](r *rig, s []T) []T {
	runtime.Get(r.q, s)
	r.wait()
	return s
}

// random returns n fresh random elements, made on all cores.
func random[T any](n int, element func(*rand.Rand) T) []T {
	s := make([]T, n)
	var wg sync.WaitGroup
	for part := range slices.Chunk(s, 1<<20) {
		wg.Go(func() {
			source := rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))
			for i := range part {
				part[i] = element(source)
			}
		})
	}
	wg.Wait()
	return s
}

func floats(n int) []float32 { return random(n, (*rand.Rand).Float32) }
