package opencl

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/runtime/internal/channel"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// spinTime is how long a wait polls a GPU. Waking a goroutine takes longer than many a kernel.
const spinTime = time.Millisecond

// await waits for an event, and releases it.
func (q *commandQueue) await(e cl.Event, stop <-chan struct{}) error {
	for start, flushed := time.Now(), false; ; {
		stage, err := e.Stage()
		if err == nil && stage == cl.Queued && !flushed {
			flushed, err = true, q.handle.Flush()
		}
		if stage == cl.Complete || err != nil {
			return errors.Join(err, e.Release())
		}
		spun := time.Since(start)
		if q.device.Kind == device.CPU || spun > spinTime {
			break
		}
		if spun > spinTime/20 {
			runtime.Gosched()
		}
	}
	q.awaited = e
	go q.waiter()
	select {
	case err := <-q.waited:
		return err
	case <-stop:
		q.stranded = true
		return context.Canceled
	}
}

// obtain returns what get does, unless stop is closed first. Then get runs on, with nobody to hear its error, and
// what it makes goes to unwanted.
//
// It is for calls that wait while the device is full. With NVIDIA's driver, those that make things do too.
func obtain[T any](stop <-chan struct{}, get func() (T, error), unwanted func(T)) (none T, _ error) {
	if stop == nil {
		return get()
	}
	type result struct {
		value T
		err   error
	}
	done := make(chan result)
	go func() {
		value, err := get()
		select {
		case done <- result{value, err}:
		case <-stop:
			if err == nil {
				unwanted(value)
			}
		}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-stop:
		return none, context.Canceled
	}
}

// detach is obtain for a function that makes nothing.
func detach(stop <-chan struct{}, f func() error) error {
	_, err := obtain(stop, func() (struct{}, error) { return struct{}{}, f() }, func(struct{}) {})
	return err
}

// mark returns an event for all the commands so far, which the caller releases.
func (q *commandQueue) mark() (e cl.Event, err error) {
	if e, q.last = q.last, 0; e != 0 {
		return e, nil
	}
	return q.handle.Marker()
}

// wait waits for all commands.
func (q *commandQueue) wait(stop <-chan struct{}) (err error) {
	switch {
	case !q.busy:
		return nil
	case channel.Closed(stop):
		err = context.Canceled
	case stop == nil:
		err = q.handle.Finish()
	default:
		var e cl.Event
		if e, err = q.mark(); err == nil {
			err = q.await(e, stop)
		}
	}
	q.setBusy(err != nil)
	q.stoppable, q.batch = stop != nil, cmp.Or(q.launches, q.batch)
	return err
}

// markEvery is half the number of launches that the driver may hold. It cannot drop them, so it gets only enough to
// keep the device at work. Where launches are short, the marks themselves would take a tenth of the host's time.
func (q *commandQueue) markEvery() int {
	switch {
	case q.device.Kind == device.CPU:
		return 2
	case q.marked.short:
		return 8
	}
	return 4
}

// marked is the latest mark's place among the launches.
type marked struct {
	launches int
	time     time.Time
	short    bool // it came within shortLaunches of the one before, waiting included
}

const shortLaunches = time.Millisecond

func (q *commandQueue) atMark() bool { return q.launches == q.marked.launches+q.markEvery() }

// throttled reports whether throttle would wait.
func (q *commandQueue) throttled() bool {
	if !q.atMark() || q.lastMark == 0 {
		return false
	}
	stage, _ := q.lastMark.Stage() // throttle asks again, and reports the error
	return stage != cl.Complete
}

// throttle comes before each launch. Every few launches it marks the queue, and waits for the mark before.
func (q *commandQueue) throttle(stop <-chan struct{}) (err error) {
	if q.atMark() {
		last := q.lastMark
		if q.lastMark, err = q.mark(); err == nil {
			err = q.handle.Flush()
		}
		if err != nil {
			return errors.Join(err, last.Release())
		}
		if stop == atOnce {
			stop = nil // throttled has seen that it is done
		}
		if last != 0 {
			err = q.await(last, stop)
		}
		now := time.Now()
		q.marked = marked{q.launches, now, last != 0 && err == nil && now.Sub(q.marked.time) < shortLaunches}
	}
	q.launches++
	return err
}

// drain waits for the commands, whatever has happened to the queue.
func (q *commandQueue) drain() (err error) {
	if q.stranded {
		q.stranded, err = false, <-q.waited
	}
	if failure := q.handle.Finish(); failure != nil {
		// Memory is about to be reused, so do not take a passing failure's word that the device is done with it.
		err = errors.Join(err, failure, q.handle.Finish())
	}
	q.setBusy(false)
	return err
}
