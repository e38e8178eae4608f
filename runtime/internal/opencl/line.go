package opencl

import (
	"errors"
	"time"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A line is a command queue, and all that its commands in flight refer to. A stream that abandons its work hands the
// line to a goroutine, and takes another.
type line struct {
	lane   // its memory is room for the fault record, and then the ring
	device *Device
	log    *device.Log
	timed  bool

	faults, prints, nothing cl.Buffer

	// Until the next sync:
	busy         bool     // commands have been enqueued
	last         cl.Event // of the last command, unless something else has taken it
	spent        error    // from releasing those before
	ringUsed     int
	arrivals     []arrival
	timings      []timing
	held         map[*kept.Memory]bool // whether it is written
	retired      []*block
	retiredBytes int
	launches     int
	lastMark     cl.Event // see throttle

	// Until the next Finish:
	extents            []extent // sorted and disjoint: memory that is not kept, and is on the device
	dirty              region.Set
	wrapping           bool             // the device works on host memory in place
	kernels            []*device.Kernel // a record's launch is an index here
	mayFault, mayPrint bool

	placement
	transfer transfer
	wrappers []*block // idle

	// A wait that can be stopped is made by a goroutine.
	awaited   cl.Event
	waiter    func()
	waited    chan error
	stoppable bool // the last wait could be stopped, and so the next probably can
	stranded  bool // a stopped wait's goroutine has yet to answer
}

// A timing is an event whose times will be known when its command is done.
type timing struct {
	device.Event
	done cl.Event
}

const faultBytes = 8 * format.FaultWords

func newLine(d *Device, timed bool) (_ *line, err error) {
	l := &line{device: d, timed: timed, ringUsed: faultBytes, held: map[*kept.Memory]bool{}, waited: make(chan error, 1)}
	l.waiter = func() { l.waited <- errors.Join(l.awaited.Wait(), l.awaited.Release()) }
	defer func() {
		if err != nil {
			err = errors.Join(err, l.destroy())
		}
	}()
	if l.queue, err = d.context.NewQueue(d.id, timed); err != nil {
		return nil, err
	}
	if err = l.pin(d.context, ringSize); err != nil {
		return nil, err
	}
	if l.nothing, err = d.context.NewBuffer(8); err != nil {
		return nil, err
	}
	if l.faults, err = d.context.NewBuffer(faultBytes); err != nil {
		return nil, err
	}
	return l, l.queue.Zero(l.faults, 0, faultBytes)
}

func (l *line) destroy() error {
	return errors.Join(l.lane.destroy(), l.faults.Release(), l.prints.Release(), l.nothing.Release())
}

// command notes that a command is about to be enqueued, and returns a place for its event if that is likely to be
// awaited. On a GPU, an event costs a fifth of an empty launch, and a marker in its place twice as much.
func (l *line) command() *cl.Event {
	l.spent = errors.Join(l.spent, l.last.Release())
	l.busy, l.last = true, 0
	if l.stoppable || l.atStride() {
		return &l.last
	}
	return nil
}

// timedCommand is command for one that an observer hears of.
func (l *line) timedCommand(e device.Event) *cl.Event {
	done := l.command()
	if !l.timed {
		return done
	}
	e.Device, e.Start = l.device, time.Now()
	l.timings = append(l.timings, timing{Event: e})
	return &l.timings[len(l.timings)-1].done
}

// hold keeps m from being freed until the next sync.
func (l *line) hold(m *kept.Memory, written bool) {
	before, held := l.held[m]
	if !held {
		m.Retain()
	}
	l.held[m] = before || written
}

// crowded reports whether so much waits for a sync that it is time for one.
func (l *line) crowded() bool {
	return len(l.retired) > 256 || l.retiredBytes > 256<<20 || len(l.arrivals) > 256 || len(l.held) > 4096 || len(l.timings) > 4096
}

// sync waits for all commands, completes their downloads, and frees what only they used.
func (l *line) sync(stop <-chan struct{}) error {
	if err := l.wait(stop); err != nil {
		return err
	}
	for _, a := range l.arrivals {
		copy(a.Bytes(), a.from)
	}
	return errors.Join(l.report(), l.free())
}

// report logs the timed commands. The host read its clock a little before each was queued, so the latest of those
// readings says best when the device's clock started.
func (l *line) report() error {
	var epoch time.Time
	var starts []time.Duration
	first := len(l.log.Events)
	for _, t := range l.timings {
		if t.done == 0 {
			continue // it was never enqueued
		}
		times, err := t.done.Times()
		if err != nil {
			return err
		}
		if start := t.Start.Add(-times.Queued); starts == nil || start.After(epoch) {
			epoch = start
		}
		t.Duration, starts = times.End-times.Start, append(starts, times.Start)
		l.log.Events = append(l.log.Events, t.Event)
	}
	for i, start := range starts {
		l.log.Events[first+i].Start = epoch.Add(start)
	}
	return nil
}

// free lets go of what was held for commands, which are done.
func (l *line) free() error {
	err := errors.Join(l.spent, l.last.Release(), l.lastMark.Release())
	for _, t := range l.timings {
		err = errors.Join(err, t.done.Release())
	}
	for _, b := range l.retired {
		if b.wrapped {
			err = errors.Join(err, b.Release())
			b.pinner.Unpin()
			l.wrappers = append(l.wrappers, b)
		} else {
			b.Free()
		}
	}
	for m := range l.held {
		m.Release()
	}
	clear(l.held)
	l.arrivals, l.timings, l.retired = region.Empty(l.arrivals), region.Empty(l.timings), region.Empty(l.retired)
	l.spent, l.last, l.lastMark, l.launches, l.retiredBytes, l.ringUsed = nil, 0, 0, 0, 0, faultBytes
	return err
}

// drop takes a user from a block.
func (l *line) drop(b *block) {
	if b.users--; b.users == 0 {
		l.retired = append(l.retired, b)
		l.retiredBytes += b.size
	}
}

// reset makes an idle line as good as new.
func (l *line) reset() error {
	for _, e := range l.extents {
		l.drop(e.block)
	}
	l.extents, l.kernels = region.Empty(l.extents), region.Empty(l.kernels)
	l.dirty.Reset()
	l.transfer.reset()
	l.wrapping, l.mayFault, l.mayPrint = false, false, false
	return l.free()
}
