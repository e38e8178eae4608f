package opencl

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// spinTime is how long a wait polls a GPU. Waking a goroutine takes longer than many a kernel.
const spinTime = time.Millisecond

// await waits for an event, and releases it.
func (l *line) await(e cl.Event, stop <-chan struct{}) error {
	for start, flushed := time.Now(), false; ; {
		stage, err := e.Stage()
		if err == nil && stage == cl.Queued && !flushed {
			flushed, err = true, l.queue.Flush()
		}
		if stage == cl.Complete || err != nil {
			return errors.Join(err, e.Release())
		}
		spun := time.Since(start)
		if l.device.Kind == device.CPU || spun > spinTime {
			break
		}
		if spun > spinTime/20 {
			runtime.Gosched()
		}
	}
	l.awaited = e
	go l.waiter()
	select {
	case err := <-l.waited:
		return err
	case <-stop:
		l.stranded = true
		return context.Canceled
	}
}

// mark returns an event for all the commands so far, which the caller releases.
func (l *line) mark() (e cl.Event, err error) {
	if e, l.last = l.last, 0; e != 0 {
		return e, nil
	}
	return l.queue.Marker()
}

// wait waits for all commands.
func (l *line) wait(stop <-chan struct{}) (err error) {
	switch {
	case !l.busy:
		return nil
	case kept.Closed(stop):
		err = context.Canceled
	case stop == nil:
		err = l.queue.Finish()
	default:
		var e cl.Event
		if e, err = l.mark(); err == nil {
			err = l.await(e, stop)
		}
	}
	l.busy, l.stoppable = err != nil, stop != nil
	return err
}

// stride is half the number of launches that the driver may hold. It cannot drop them, so it gets only enough to
// keep the device at work.
func (l *line) stride() int {
	if l.device.Kind == device.CPU {
		return 2
	}
	return 4
}

func (l *line) atStride() bool { return l.launches > 0 && l.launches%l.stride() == 0 }

// throttled reports whether throttle would wait.
func (l *line) throttled() bool {
	if !l.atStride() || l.lastMark == 0 {
		return false
	}
	stage, _ := l.lastMark.Stage() // throttle asks again, and reports the error
	return stage != cl.Complete
}

// throttle comes before each launch. At each stride it marks the queue, and waits for the mark before.
func (l *line) throttle(stop <-chan struct{}) (err error) {
	if l.atStride() {
		last := l.lastMark
		if l.lastMark, err = l.mark(); err == nil {
			err = l.queue.Flush()
		}
		if err != nil {
			return errors.Join(err, last.Release())
		}
		if last != 0 {
			err = l.await(last, stop)
		}
	}
	l.launches++
	return err
}

// drain waits for the commands, whatever has happened to the line.
func (l *line) drain() (err error) {
	if l.stranded {
		l.stranded, err = false, <-l.waited
	}
	if failure := l.queue.Finish(); failure != nil {
		// Memory is about to be reused, so do not take a passing failure's word that the device is done with it.
		err = errors.Join(err, failure, l.queue.Finish())
	}
	l.busy = false
	return err
}
