package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gokernel/gokernel/runtime"
)

// A trial is one job on the device that GOKERNEL_DEVICE picks.
type trial struct {
	job
	data   data // its queue is the one that is timed, and has no observer to slow it
	launch launcher

	observed, reference *runtime.Queue
	variants            []string // that ran on observed
}

// measure returns a row for each job that agrees with its reference.
func measure(jobs []job, small bool) (rows []row, err error) {
	// Checking is mostly builds and copies, so a few jobs do it at once. Nothing else runs while one is timed.
	for batch := range slices.Chunk(jobs, 5) {
		trials, failures := make([]trial, len(batch)), make([]error, len(batch))
		for i, j := range batch {
			failures[i] = trials[i].open(j, small)
		}
		var wg sync.WaitGroup
		for i := range trials {
			if failures[i] == nil {
				wg.Go(func() { failures[i] = trials[i].check() })
			}
		}
		wg.Wait()
		for i := range trials {
			t := &trials[i]
			r := row{name: t.name, variants: t.variants}
			if failures[i] == nil {
				r.ours, failures[i] = t.median()
			}
			if failure := errors.Join(failures[i], runtime.Release(&t.data, t.data.q, t.observed, t.reference)); failure != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", t.name, failure))
				continue
			}
			rows = append(rows, r)
		}
	}
	return rows, err
}

// open changes the environment for a moment, so only one may run at a time.
func (t *trial) open(j job, small bool) (err error) {
	t.job, t.data.small = j, small
	if t.data.q, err = runtime.Open(); err != nil {
		return err
	}
	t.observed, err = runtime.Open(runtime.Observe(func(e runtime.Event) {
		if e.Kind == runtime.LaunchEvent && !slices.Contains(t.variants, e.Variant) {
			t.variants = append(t.variants, e.Variant)
		}
	}))
	if err != nil {
		return err
	}
	const variable = "GOKERNEL_VARIANT"
	chosen := os.Getenv(variable)
	if err := os.Setenv(variable, "fast"); err != nil {
		return err
	}
	t.reference, err = runtime.Open()
	return errors.Join(err, os.Setenv(variable, chosen))
}

// check compares the variant that the runtime chooses with the fast one, which runs each item as it is written.
func (t *trial) check() error {
	t.launch = t.setUp(&t.data)
	want, err := t.data.result(t.reference, t.launch)
	if err != nil {
		return fmt.Errorf("the reference: %w", err)
	}
	want = slices.Clone(want)
	got, err := t.data.result(t.observed, t.launch)
	if err != nil {
		return err
	}
	return compare(got, want, t.precision.tolerance(true))
}

// median times a launch by the host's clock, in the same way as peers.py. A run is as many launches as take about
// 4 ms, which hides the latency of waiting.
func (t *trial) median() (time.Duration, error) {
	var err error
	run := func(launches int) time.Duration {
		start := time.Now()
		for range launches {
			t.launch(t.data.q)
		}
		err = errors.Join(err, wait(t.data.q))
		return time.Since(start) / time.Duration(launches)
	}
	once := max(min(run(1), run(1)), 100*time.Microsecond)
	launches, runs := max(1, int(4*time.Millisecond/once)), 21
	if once >= 20*time.Millisecond {
		runs = 3
	}
	times := make([]time.Duration, runs)
	for i := 0; i < runs && err == nil; i++ {
		times[i] = run(launches)
	}
	slices.Sort(times)
	return times[runs/2], err
}
