package opencl

import (
	"errors"
	"time"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A commandQueue is an OpenCL command queue, and all that its commands in flight refer to.
type commandQueue struct {
	handle cl.Queue
	device *Device
	log    *device.Log
	timed  bool

	// Until the next sync:
	ring     ring
	inUse    inUse
	busy     bool     // commands have been enqueued
	last     cl.Event // of the last command, unless something else has taken it
	spent    error    // from releasing those before
	timings  []timing
	launches int
	lastMark cl.Event // see throttle
	marked   marked
	gates    []*gate // that know of its commands

	// A wait that can be stopped is made by a goroutine.
	awaited   cl.Event
	waiter    func()
	waited    chan error
	stoppable bool // the last wait could be stopped, and so the next probably can
	batch     int  // the launches before the last wait, and so probably before the next
	stranded  bool // a stopped wait's goroutine has yet to answer
}

// A timing is an event whose times will be known when its command is done.
type timing struct {
	device.Event
	done      cl.Event
	continues bool // its time adds to that of the event before
}

func (q *commandQueue) open(d *Device, handle cl.Queue, timed bool) error {
	q.handle, q.device, q.timed, q.waited = handle, d, timed, make(chan error, 1)
	q.inUse.held = map[*kept.Memory]bool{}
	q.waiter = func() { q.waited <- errors.Join(q.awaited.Wait(), q.awaited.Release()) }
	return q.ring.pin(d.context, q.handle, ringSize)
}

func (q *commandQueue) destroy() error {
	return errors.Join(q.ring.unpin(q.handle), q.handle.Release())
}

// command notes that a command is about to be enqueued, and returns a place for its event if that is likely to be
// awaited. On a GPU, an event costs a fifth of an empty launch, and a marker in its place twice as much.
func (q *commandQueue) command() *cl.Event {
	q.spent = errors.Join(q.spent, q.last.Release())
	q.last = 0
	q.setBusy(true)
	if q.stoppable && (q.launches == q.batch || q.launches == 0) || q.atMark() {
		return &q.last
	}
	return nil
}

func (q *commandQueue) setBusy(busy bool) {
	if busy && !q.busy {
		q.device.busy.Add(1)
	} else if q.busy && !busy {
		q.device.busy.Add(-1)
	}
	q.busy = busy
}

// othersBusy reports whether another command queue may have commands on the device.
func (q *commandQueue) othersBusy() bool {
	n := q.device.busy.Load()
	return n > 1 || n == 1 && !q.busy
}

// timedCommand is command for one that an observer hears of.
func (q *commandQueue) timedCommand(e device.Event) *cl.Event {
	done := q.command()
	if !q.timed {
		return done
	}
	e.Device, e.Start = q.device, time.Now()
	q.timings = append(q.timings, timing{Event: e})
	return &q.timings[len(q.timings)-1].done
}

// crowded reports whether so much waits for a sync that it is time for one.
func (q *commandQueue) crowded() bool {
	return q.inUse.crowded() || len(q.ring.arrivals) > 256 || len(q.timings) > 4096
}

// sync waits for all commands, completes their downloads, and frees what only they used.
func (q *commandQueue) sync(stop <-chan struct{}) error {
	if err := q.wait(stop); err != nil {
		return err
	}
	q.ring.deliver()
	return errors.Join(q.report(), q.free())
}

// report logs the timed commands. The host read its clock a little before each was queued, so the latest of those
// readings says best when the device's clock started.
func (q *commandQueue) report() error {
	var epoch time.Time
	var starts []time.Duration
	first := len(q.log.Events)
	for _, t := range q.timings {
		if t.done == 0 {
			continue // it was never enqueued
		}
		times, err := t.done.Times()
		// With other threads at work, NVIDIA's driver may not yet have the times of a command before one that is done.
		if err != nil && t.done.Wait() == nil {
			times, err = t.done.Times()
		}
		if err != nil {
			return err
		}
		queued, began, took := q.device.elapsed(times.Queued), q.device.elapsed(times.Start), q.device.elapsed(times.End-times.Start)
		if t.continues {
			q.log.Events[len(q.log.Events)-1].Duration += took
			continue
		}
		if start := t.Start.Add(-queued); starts == nil || start.After(epoch) {
			epoch = start
		}
		t.Duration, starts = took, append(starts, began)
		q.log.Events = append(q.log.Events, t.Event)
	}
	for i, start := range starts {
		q.log.Events[first+i].Start = epoch.Add(start)
	}
	return nil
}

// free lets go of what was held for commands, which are done.
func (q *commandQueue) free() error {
	err := errors.Join(q.spent, q.last.Release(), q.lastMark.Release(), q.inUse.free())
	for _, t := range q.timings {
		err = errors.Join(err, t.done.Release())
	}
	for _, g := range q.gates {
		err = errors.Join(err, g.forget(q))
	}
	q.gates = q.gates[:0]
	q.ring.reset()
	q.timings, q.spent, q.last, q.lastMark, q.launches = region.Empty(q.timings), nil, 0, 0, 0
	q.marked = marked{}
	return err
}
