package opencl

import (
	"bytes"
	"context"
	"errors"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/channel"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A Stream implements [device.Stream].
type Stream struct {
	device    *Device
	log       *device.Log
	shelf     *shelf
	work      *workspace // nil while it is opening; and after an Abandon or a failure, until the next work
	opening   chan opened
	earlier   *abandonedWork // of the last Abandon, until it is known to be over
	latePuts  []latePut
	lateKeeps []lateKeep
	grace     device.Grace

	planner
	heapBytes int64 // 0 for the default
	arguments []argument
	mirrors   []int // by node: where the headers buffer mirrors it
}

// opened is what became of a new workspace.
type opened struct {
	work *workspace
	err  error
}

// An abandonedWork runs out by itself after an Abandon.
type abandonedWork struct {
	done chan struct{}
	err  error
}

// A latePut is a Put that was stopped before its turn. It has its own copy of the data, and follows the abandoned
// kernels: dropping it would leave kept memory silently wrong.
type latePut device.Copy

// NewStream implements [device.Device].
func (d *Device) NewStream(options device.Options, log *device.Log) (device.Stream, error) {
	if err := d.open(); err != nil {
		return nil, err
	}
	s := &Stream{device: d, log: log, shelf: &shelf{device: d}, planner: planner{prefer: options.Variant, sure: options.Sure}, heapBytes: options.Heap}
	if err := s.open(); err != nil {
		return nil, d.explain(err)
	}
	return s, nil
}

// resume makes sure that the stream has a workspace, and that the device has finished its abandoned work.
func (s *Stream) resume(stop <-chan struct{}) (err error) {
	if a := s.earlier; a != nil {
		select {
		case <-a.done:
		case <-stop:
			return context.Canceled
		}
		if s.earlier = nil; a.err != nil {
			return a.err
		}
	}
	if s.work == nil && s.opening == nil {
		err = s.open()
	}
	if s.opening == nil {
		return err
	}
	select {
	case o := <-s.opening:
		s.opening = nil
		s.adopt(o.work)
		return o.err
	case <-stop:
		return context.Canceled
	}
}

// open takes an idle workspace, or starts to make one, which waits for the device.
func (s *Stream) open() (err error) {
	d, timed := s.device, s.log.Timed
	if s.adopt(d.idleWorkspace(timed)); s.work != nil {
		return nil
	}
	// A device that cannot be used should fail Open, but a full one may hold up even this call.
	var queue cl.Queue
	if d.busy.Load() == 0 {
		if queue, err = d.context.NewQueue(d.id, timed); err != nil {
			return err
		}
	}
	opening := make(chan opened, 1)
	s.opening = opening
	go func() {
		w, err := newWorkspace(d, queue, timed)
		opening <- opened{w, err}
	}()
	return nil
}

func (s *Stream) adopt(w *workspace) {
	if s.work = w; w != nil {
		w.queue.log = s.log
	}
}

// Prompt implements [device.Stream].
func (s *Stream) Prompt(c device.Copy) bool {
	return s.work != nil && c.Memory.Idle() && s.work.placer.promptCopy(c)
}

// Put implements [device.Stream].
func (s *Stream) Put(c device.Copy, stop <-chan struct{}) error {
	writeTemplate(c)
	err := context.Canceled
	if len(s.latePuts) == 0 {
		err = s.copy(device.Uploaded, c, stop)
	}
	switch {
	case !errors.Is(err, context.Canceled):
	case !s.grace.Covers(c.Host.Size):
		c.Memory.Tear(c.Offset, c.Host.Size)
	default:
		c.Memory.Retain()
		c.Host = region.Of(bytes.Clone(c.Host.Bytes()))
		s.latePuts = append(s.latePuts, latePut(c))
	}
	return err
}

// Get implements [device.Stream].
func (s *Stream) Get(c device.Copy, stop <-chan struct{}) error {
	return s.copy(device.Downloaded, c, stop)
}

func (s *Stream) copy(kind device.EventKind, c device.Copy, stop <-chan struct{}) error {
	if err := c.Memory.Await(stop); err != nil {
		return err
	}
	err := s.resume(stop)
	if err == nil {
		err = s.work.placer.copyKept(kind, c, stop)
	}
	return s.device.explain(err)
}

// Finish implements [device.Stream].
func (s *Stream) Finish(stop <-chan struct{}) error {
	w := s.work
	if channel.Closed(stop) {
		return context.Canceled
	}
	if w == nil {
		return nil
	}
	fault, err := w.finish(stop)
	if errors.Is(err, context.Canceled) {
		return err
	}
	if err == nil {
		err = w.reset()
	}
	if err != nil {
		// The records on the device are in no known state, so the workspace goes.
		s.work = nil
		return s.device.explain(errors.Join(fault, err, w.queue.drain(), w.reset(), w.destroy()))
	}
	return fault
}

// Abandon implements [device.Stream].
func (s *Stream) Abandon() {
	w, puts, earlier := s.work, s.latePuts, s.earlier
	s.grace.Reset()
	s.startLateKeeps()
	if w != nil && !w.queue.busy && !w.queue.stranded && !w.records.mayFault && !w.records.mayPrint && len(puts) == 0 {
		_ = w.reset() // the caller has its context's error to report
		return
	}
	if w == nil && len(puts) == 0 {
		return
	}
	a := &abandonedWork{done: make(chan struct{})}
	s.work, s.latePuts, s.earlier = nil, nil, a

	written := map[*kept.Memory]bool{}
	for _, p := range puts {
		written[p.Memory] = true
	}
	if w != nil {
		if w.placer.wrapping {
			a.err = w.queue.drain()
		}
		for m, changed := range w.queue.inUse.held {
			written[m] = written[m] || changed
		}
	}
	var before []<-chan struct{}
	for m, changed := range written {
		if changed {
			before = append(before, m.Delay(a.done))
		}
	}
	go func() {
		defer close(a.done)
		for _, done := range before {
			<-done
		}
		if earlier != nil {
			<-earlier.done
			a.err = errors.Join(a.err, earlier.err)
		}
		a.err = errors.Join(a.err, s.device.runOut(w, puts))
	}()
}

// runOut waits for an abandoned workspace, if there is one, and then does the late Puts.
func (d *Device) runOut(w *workspace, puts []latePut) (err error) {
	if w != nil {
		if err = errors.Join(w.queue.drain(), w.records.clear(), w.reset()); err == nil {
			d.returnWorkspace(w)
		} else {
			err = errors.Join(err, w.destroy())
		}
	}
	for _, p := range puts {
		if p.Memory.Err() == nil && p.Memory.Storage != nil {
			p.Memory.Revise()
			err = errors.Join(err, d.write(stored(p.Memory, p.Offset, p.Host), nil))
		}
		p.Memory.Release()
	}
	return err
}

// Close implements [device.Stream].
func (s *Stream) Close() error {
	if s.work != nil {
		s.device.returnWorkspace(s.work)
	}
	if opening := s.opening; opening != nil {
		go func() {
			if o := <-opening; o.err == nil { // no work has needed it, so none has failed
				s.device.returnWorkspace(o.work)
			}
		}()
	}
	s.work, s.opening = nil, nil
	return nil
}
