package cl

import "time"

// Handles of work.
type (
	// A Queue runs commands in order.
	Queue uintptr
	// An Event tells when a command is done.
	Event uintptr
)

var (
	createQueue       = declare("clCreateCommandQueue")
	releaseQueue      = declare("clReleaseCommandQueue")
	enqueueKernel     = declare("clEnqueueNDRangeKernel")
	enqueueMarker     = declare("clEnqueueMarkerWithWaitList")
	flush             = declare("clFlush")
	finish            = declare("clFinish")
	waitForEvents     = declare("clWaitForEvents")
	getEventInfo      = declare("clGetEventInfo")
	getEventProfiling = declare("clGetEventProfilingInfo")
	retainEvent       = declare("clRetainEvent")
	releaseEvent      = declare("clReleaseEvent")
)

// NewQueue returns a queue. Only the events of a timed one have [Event.Times].
func (c Context) NewQueue(d Device, timed bool) (Queue, error) {
	f := newFrame()
	defer f.free()
	const profiling = 1 << 1
	var properties uintptr
	if timed {
		properties = profiling
	}
	handle, err := f.create(createQueue, uintptr(c), uintptr(d), properties)
	return Queue(handle), err
}

// Release gives up the handle.
func (q Queue) Release() error { return release(releaseQueue, uintptr(q)) }

// enqueue completes args with an empty wait list and a place for the event, if done asks for one.
func (f *frame) enqueue(fn *function, done *Event, args ...uintptr) error {
	var all [len(f.args)]uintptr
	n := copy(all[:], args) + 3
	if done != nil {
		all[n-1] = f.word(eventWord, 0)
	}
	if err := f.call(fn, all[:n]...); err != nil {
		return err
	}
	if done != nil {
		*done = Event(f.words[eventWord])
		created(fn, uintptr(*done))
	}
	return nil
}

// Launch enqueues k over global threads in groups of local. With a zero local, the driver chooses. Done may be nil.
func (q Queue) Launch(k Kernel, dims int, global, local [3]int, done *Event) error {
	f := newFrame()
	defer f.free()
	var globalAt, localAt uintptr
	for d := 2; d >= 0; d-- {
		globalAt, localAt = f.word(d, uint64(global[d])), f.word(3+d, uint64(local[d]))
	}
	if local[0] == 0 {
		localAt = 0
	}
	return f.enqueue(enqueueKernel, done, uintptr(q), uintptr(k), uintptr(dims), 0, globalAt, localAt)
}

// Marker returns an event for all the commands so far.
func (q Queue) Marker() (Event, error) {
	f := newFrame()
	defer f.free()
	var done Event
	err := f.enqueue(enqueueMarker, &done, uintptr(q))
	return done, err
}

// Flush makes sure that the commands so far will start.
func (q Queue) Flush() error { return call(flush, uintptr(q)) }

// Finish waits for the commands so far.
func (q Queue) Finish() error { return call(finish, uintptr(q)) }

// Wait waits for the event's command.
func (e Event) Wait() error {
	f := newFrame()
	defer f.free()
	return f.call(waitForEvents, 1, f.word(0, uint64(e)))
}

// A Stage is how far a command has come.
type Stage int32

// The stages, last first.
const (
	Complete Stage = iota
	Running
	Submitted
	Queued // it may not start before a [Queue.Flush]
)

// Stage returns how far the event's command has come. It is an error if the command failed.
func (e Event) Stage() (Stage, error) {
	f := newFrame()
	defer f.free()
	const executionStatus = 0x11D3
	if err := f.call(getEventInfo, uintptr(e), executionStatus, 4, f.word(0, 0), 0); err != nil {
		return Queued, err
	}
	if status := Status(f.words[0]); status < 0 {
		return Queued, &Error{getEventInfo.name, status}
	}
	return Stage(f.words[0]), nil
}

// Times are readings of the device's clock, which not every driver gives in nanoseconds.
type Times struct{ Queued, Start, End time.Duration }

// Times returns when a completed command of a timed queue ran.
func (e Event) Times() (Times, error) {
	f := newFrame()
	defer f.free()
	const queued, start, end = 0x1280, 0x1282, 0x1283
	for i, param := range [...]uintptr{queued, start, end} {
		if err := f.call(getEventProfiling, uintptr(e), param, 8, f.word(i, 0), 0); err != nil {
			return Times{}, err
		}
	}
	return Times{time.Duration(f.words[0]), time.Duration(f.words[1]), time.Duration(f.words[2])}, nil
}

// Retain adds a reference, which needs a Release of its own.
func (e Event) Retain() error {
	err := call(retainEvent, uintptr(e))
	if err == nil {
		created(retainEvent, uintptr(e))
	}
	return err
}

// Release gives up the handle.
func (e Event) Release() error { return release(releaseEvent, uintptr(e)) }
