package engine

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/channel"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// ErrClosed is the error of anything that has been closed.
var ErrClosed = errors.New("use after Close")

// Config is what a queue is opened with.
type Config struct {
	device.Options
	Check bool // watch kept memory for a forgotten Put

	// Closed, if set, is called last.
	Closed func()

	// Fallbacks, if set, are the devices for launches that the queue's own cannot run.
	Fallbacks []*Device
}

// Listeners are the user's functions, which may refer to the queue.
type Listeners struct {
	Observe  func([]device.Event) // gets each Wait's events, if set
	FellBack func(to *Device, why error)
}

// A Queue is a handle. Goroutines hold only the state behind it, so that the collector notices a dropped queue.
type Queue struct {
	state     *state
	listeners Listeners
	cleanup   runtime.Cleanup
}

type state struct {
	Config
	device *Device
	log    device.Log

	entered atomic.Bool // a goroutine is in a call, and so is "the user's"
	shared  atomic.Bool // another tried to add work meanwhile

	deferring bool // the user's goroutine has left launches for the runner to collect

	// The user's goroutine owns these, unless it is deferring.
	changes                changes
	closed                 bool
	record                 func(*device.Kernel) // if set, the queue runs nothing
	hostWrites, keptWrites region.Set
	ranges                 []region.Range
	writesGraphs           bool
	collector              args.Collector
	snapshots              args.Snapshots
	spans                  args.SpanCache
	exchanged              []device.Copy // to show to their mirrors at Wait
	scratch                [ScratchSlots]scratch

	// Whoever is doing the work owns these: the runner while there is one, and otherwise the user's goroutine.
	stream       device.Stream
	err          error
	fallbackRuns []fallbackRun

	stop        chan struct{} // closed to drop the work
	runner      func()        // made once, since a go statement on a method allocates
	runnerEnded chan struct{} // has a token after a runner ends

	mu            sync.Mutex
	running       bool
	head, tail    *op // the backlog
	spareLaunches spareOps
	spareOthers   spareOps
}

// Open returns a queue on d.
func Open(d *Device, c Config, l Listeners) (*Queue, error) {
	s := &state{Config: c, device: d, stop: make(chan struct{}), runnerEnded: make(chan struct{}, 1)}
	s.runner, s.log.Timed = s.runBacklog, l.Observe != nil
	s.collector = args.Collector{Kept: &d.Describe().Kept, Written: &s.hostWrites, InPlace: d == Go(), Exact: c.Check}
	var err error
	if s.stream, err = d.backend.NewStream(c.Options, &s.log); err != nil {
		return nil, err
	}
	q := &Queue{state: s, listeners: l}
	q.cleanup = runtime.AddCleanup(q, func(s *state) { go s.discard() }, s)
	return q, nil
}

// Recorder returns a queue that runs nothing, and passes each kernel that is launched on it to record.
func Recorder(d *Device, record func(*device.Kernel)) *Queue {
	return &Queue{state: &state{device: d, record: record}}
}

// Device returns the queue's device.
func (q *Queue) Device() *Device { return q.opened().device }

// Recording reports whether the queue is a Recorder.
func (q *Queue) Recording() bool { return q.opened().record != nil }

// Log returns the queue's counts.
func (q *Queue) Log() *device.Log { return &q.opened().log }

// Fail makes err the next Wait's error, unless earlier work fails.
func (q *Queue) Fail(err error) {
	if !q.enter() {
		return
	}
	defer q.leave()
	q.state.fail(err)
}

func (s *state) fail(err error) {
	switch {
	case s.closed || err == nil:
	case s.record != nil || !s.isRunning():
		s.err = cmp.Or(s.err, err)
	default:
		s.submitCall(true, func() error { return err })
	}
}

// idle reports whether the queue takes no work.
func (s *state) idle() bool { return s.closed || s.record != nil }

// Wait returns the first error of the work since the last Wait, and whether done was closed before the work's end.
func (q *Queue) Wait(done <-chan struct{}) (stopped bool, first error) {
	if err := q.enterToWait(); err != nil {
		return false, prefixed("Wait", err)
	}
	s := q.state
	switch {
	case s.closed:
		q.leave()
		return false, prefixed("the queue is closed", ErrClosed)
	case s.record != nil:
		defer q.leave()
		return false, s.err
	}
	return q.complete(done)
}

// complete waits for the work, and leaves the queue. It then calls the user's functions, which may use it.
func (q *Queue) complete(done <-chan struct{}) (stopped bool, first error) {
	s := q.state
	stopped, first = s.wait(done)
	fallbackRuns, events := s.fallbackRuns, s.log.Events
	s.fallbackRuns, s.log.Events = nil, nil
	if q.leave(); s.shared.Load() {
		first = errShared
	}
	for _, d := range fallbackRuns {
		q.listeners.FellBack(d.to, d.why)
	}
	if len(events) > 0 {
		slices.SortStableFunc(events, func(a, b device.Event) int { return a.Start.Compare(b.Start) })
		q.listeners.Observe(events)
	}
	return stopped, first
}

func (s *state) wait(done <-chan struct{}) (stopped bool, first error) {
	if stopped = channel.Closed(done) || !s.join(done); !stopped {
		err := s.stream.Finish(done)
		stopped = errors.Is(err, context.Canceled)
		// No launch is enqueued after an error, so a fault came before it.
		if _, fault := errors.AsType[*device.Fault](err); fault || s.err == nil && !stopped {
			s.err = err
		}
	}
	if stopped {
		close(s.stop)
		s.join(nil)
		s.stream.Abandon()
		s.stop = make(chan struct{})
	}
	for _, c := range s.exchanged {
		c.Memory.Agree(c.Host)
	}
	s.exchanged = region.Empty(s.exchanged)
	s.releaseScratch()
	s.snapshots.Rest()
	s.spans.Reset()
	s.collector.Rest()
	s.deferring, s.changes = false, changes{}
	if s.writesGraphs {
		s.writesGraphs = false
		s.device.writers.releaseGraphs(&s.keptWrites)
	}
	hostWriters.release(&s.hostWrites)
	s.device.writers.release(&s.keptWrites)
	first, s.err = s.err, nil
	return stopped, first
}

// Close waits for the work, and releases the queue.
func (q *Queue) Close() error {
	if err := q.enterToWait(); err != nil {
		return prefixed("Close", err)
	}
	s := q.state
	if s.idle() {
		q.leave()
		return nil
	}
	_, first := q.complete(nil)
	if err := q.enterToWait(); err != nil {
		return cmp.Or(first, prefixed("Close", err))
	}
	defer q.leave()
	if s.closed {
		return first // an observer has closed it
	}
	q.cleanup.Stop()
	_, late := s.wait(nil) // for what an observer has launched
	return cmp.Or(first, late, s.close())
}

func (s *state) close() error {
	s.closed, s.scratch = true, [ScratchSlots]scratch{}
	if s.Closed != nil {
		s.Closed()
	}
	return s.stream.Close()
}

// discard ends a queue that was dropped. Nobody is left to want its results, or to hear of errors.
func (s *state) discard() {
	now := make(chan struct{})
	close(now)
	_, _ = s.wait(now)
	_ = s.close()
}
