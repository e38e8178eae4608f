package opencl

import (
	"bytes"
	"context"
	"errors"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A Stream implements [device.Stream].
type Stream struct {
	device  *Device
	log     *device.Log
	line    *line      // nil after an Abandon or a failure, until the next work
	earlier *aftermath // of the last Abandon, until it is known to be over
	latePut []latePut

	planner
	arguments []argument
	mirrors   []int // by node: where the headers buffer mirrors it
}

// An aftermath is abandoned work, running out.
type aftermath struct {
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
	s := &Stream{device: d, log: log, planner: planner{prefer: options.Variant}}
	if err := s.resume(nil); err != nil {
		return nil, d.explain(err)
	}
	return s, nil
}

// resume makes sure that the stream has a line, and that the device has finished its abandoned work.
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
	if s.line == nil {
		s.line, err = s.device.takeLine(s.log)
	}
	return err
}

// Keep implements [device.Stream].
func (s *Stream) Keep(m *kept.Memory, host region.Range, stop <-chan struct{}) error {
	relieve := func() error { return nil }
	if l := s.line; l != nil {
		// If this is stopped, what the launches wrote there is unspecified anyway.
		if err := l.settle(host, stop); err != nil && !errors.Is(err, context.Canceled) {
			return s.device.explain(err)
		}
		relieve = func() error { return l.sync(nil) }
	}
	b, err := s.device.allocate(m.Offset(m.End()), relieve)
	if err != nil {
		return s.device.explain(err)
	}
	m.Storage = b
	if host.Size == 0 {
		return s.device.explain(s.device.zero(b.Buffer, m.Offset(m.End())))
	}
	e := device.Event{Kind: device.Uploaded, Device: s.device, Bytes: int64(host.Size), Start: s.log.Now()}
	if err := s.device.write(extent{host, b, m.Offset(m.Base)}); err != nil {
		return s.device.explain(err)
	}
	s.log.Count(e.Kind, e.Bytes)
	s.log.Ended(e)
	return nil
}

func storage(m *kept.Memory) *block {
	b, _ := m.Storage.(*block)
	return b
}

// Prompt implements [device.Stream].
func (s *Stream) Prompt(c device.Copy) bool {
	l := s.line
	return l != nil && c.Memory.Idle() && c.Host.Size < ringSize && l.fits(int(c.Host.Size)+ringAlignment) &&
		!l.crowded() && !l.arriving(c.Host) && len(l.under(c.Host)) == 0
}

// Put implements [device.Stream].
func (s *Stream) Put(c device.Copy, stop <-chan struct{}) error {
	err := context.Canceled
	if len(s.latePut) == 0 {
		err = s.copy(device.Uploaded, c, stop)
	}
	if errors.Is(err, context.Canceled) {
		c.Memory.Retain()
		c.Host = region.Of(bytes.Clone(c.Host.Bytes()))
		s.latePut = append(s.latePut, latePut(c))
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
		err = s.line.copy(kind, c, stop)
	}
	return s.device.explain(err)
}

func (l *line) copy(kind device.EventKind, c device.Copy, stop <-chan struct{}) error {
	if err := l.settle(c.Host, stop); err != nil {
		return err
	}
	if l.crowded() {
		if err := l.sync(stop); err != nil {
			return err
		}
	}
	if err := l.allocateScratch(c.Memory, stop); err != nil {
		return err
	}
	defer l.transfer.reset()
	l.transfer.add(extent{c.Host, storage(c.Memory), c.Offset})
	if small, err := l.startSmall(kind); small {
		l.hold(c.Memory, kind == device.Uploaded)
		return err
	}
	if err := l.sync(stop); err != nil {
		return err
	}
	if kind == device.Uploaded {
		stop = nil // finishing is quicker than setting the data aside
	}
	return l.copyLarge(kind, stop)
}

// Finish implements [device.Stream].
func (s *Stream) Finish(stop <-chan struct{}) error {
	l := s.line
	if kept.Closed(stop) {
		return context.Canceled
	}
	if l == nil {
		return nil
	}
	fault, err := l.finish(stop)
	if errors.Is(err, context.Canceled) {
		return err
	}
	if err == nil {
		err = l.reset()
	}
	if err != nil {
		// The records on the device are in no known state, so the line goes.
		s.line = nil
		return s.device.explain(errors.Join(fault, err, l.drain(), l.reset(), l.destroy()))
	}
	return fault
}

// Abandon implements [device.Stream].
func (s *Stream) Abandon() {
	l, puts, earlier := s.line, s.latePut, s.earlier
	if l != nil && !l.busy && !l.stranded && !l.mayFault && !l.mayPrint && len(puts) == 0 {
		_ = l.reset() // the caller has its context's error to report
		return
	}
	if l == nil && len(puts) == 0 {
		return
	}
	a := &aftermath{done: make(chan struct{})}
	s.line, s.latePut, s.earlier = nil, nil, a

	written := map[*kept.Memory]bool{}
	for _, p := range puts {
		written[p.Memory] = true
	}
	if l != nil {
		if l.wrapping {
			a.err = l.drain()
		}
		for m, w := range l.held {
			written[m] = written[m] || w
		}
	}
	var before []<-chan struct{}
	for m, w := range written {
		if w {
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
		a.err = errors.Join(a.err, s.device.runOut(l, puts))
	}()
}

// runOut waits for an abandoned line, if there is one, and then does the late Puts.
func (d *Device) runOut(l *line, puts []latePut) (err error) {
	if l != nil {
		if err = errors.Join(l.drain(), l.clearRecords(), l.reset()); err == nil {
			err = d.returnLine(l)
		} else {
			err = errors.Join(err, l.destroy())
		}
	}
	for _, p := range puts {
		if p.Memory.Err() == nil && p.Memory.Storage != nil {
			err = errors.Join(err, d.write(extent{p.Host, storage(p.Memory), p.Offset}))
		}
		p.Memory.Release()
	}
	return err
}

// Close implements [device.Stream].
func (s *Stream) Close() error {
	l := s.line
	if s.line = nil; l == nil {
		return nil
	}
	return s.device.returnLine(l)
}
