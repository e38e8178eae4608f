package engine

import (
	"errors"
	"slices"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/opencl"
)

// A fallbackRun is a kernel that has run on another device.
type fallbackRun struct {
	kernel *device.Kernel
	to     *Device
	why    error
}

func unfit(err error) bool {
	_, ok := errors.AsType[*device.Unfit](err)
	return ok
}

// mayFallBackToGo reports whether a launch could end up on the Go device. If that is unlikely it is ruled out, so that
// the launcher need not wait to see.
func (s *state) mayFallBackToGo(o *op) bool {
	stream, ok := s.stream.(*opencl.Stream)
	if !ok || !slices.Contains(s.Fallbacks, Go()) {
		return false
	}
	log := &device.Log{Timed: s.log.Timed}
	o.notOnGo = stream.Suits(o.launch, log)
	if len(log.Events) > 0 {
		s.submitCall(true, func() error {
			s.log.Events = append(s.log.Events, log.Events...)
			return nil
		})
	}
	return !o.notOnGo
}

// fallBack runs a launch that failed with why on the next device that can, if why is that its own could not.
// The queue stays where its kept memory is, and lends the launch copies of that.
func (s *state) fallBack(o *op, why error) error {
	l := o.launch
	if !unfit(why) {
		return why
	}
	own := slices.Clone(l.Args.Kept)
	copies := make([]device.Copy, len(own))
	for i, m := range own {
		copies[i] = device.Copy{Memory: m, Offset: m.Skew(), Host: region.Of(make([]byte, m.Room()-m.Skew()))}
		if err := s.stream.Get(copies[i], s.stop); err != nil {
			return err
		}
	}
	if err := s.stream.Finish(s.stop); err != nil {
		return err
	}
	for _, d := range s.Fallbacks {
		if d == Go() && o.notOnGo {
			continue
		}
		err := s.runOn(d, l, copies)
		if unfit(err) {
			continue
		}
		if !slices.ContainsFunc(s.fallbackRuns, func(known fallbackRun) bool { return known.kernel == l.Kernel && known.to == d }) {
			s.fallbackRuns = append(s.fallbackRuns, fallbackRun{l.Kernel, d, named(l.Kernel.Name, why)})
		}
		if err != nil {
			return err
		}
		for _, b := range l.Args.Bundles {
			if b.Written {
				if err := s.stream.Put(copies[slices.Index(own, b.Kept)], s.stop); err != nil {
					return err
				}
			}
		}
		for _, r := range l.Args.Merge(func(span *args.Span) bool { return span.Written && span.Kept != nil }) {
			if err := s.stream.Put(partOf(copies[slices.Index(own, r.Kept)], r.Range), s.stop); err != nil {
				return err
			}
		}
		return nil
	}
	return why
}

// partOf narrows a copy of a whole memory to the part that r stands for.
func partOf(c device.Copy, r region.Range) device.Copy {
	offset := c.Memory.Offset(r.Start())
	return device.Copy{Memory: c.Memory, Offset: offset, Host: region.Of(c.Host.Bytes()[offset-c.Offset:][:r.Size])}
}

// runOn runs l on d to its end. Its kept memory comes from, and goes back to, the host sides of copies.
func (s *state) runOn(d *Device, l *device.Launch, copies []device.Copy) (err error) {
	stream, err := d.backend.NewStream(s.Options, &s.log)
	if err != nil {
		return &device.Unfit{Err: err}
	}
	defer func() {
		if err != nil {
			stream.Abandon()
		}
		if failure := stream.Close(); err == nil {
			err = failure
		}
	}()
	if d == Go() {
		if err := l.Args.Unpack(); err != nil {
			return err
		}
	}
	lent := slices.Clone(copies)
	for i, c := range copies {
		m, err := d.backend.NewMemory(uintptr(c.Offset), c.Host.Size)
		if err != nil {
			return err
		}
		m.StandFor(c.Memory.Graph, c.Memory.Base, c.Memory.Size)
		defer m.Release()
		if err := stream.Keep(m, c.Host, s.stop); err != nil {
			return err
		}
		lent[i].Memory = m
		l.Args.Swap(c.Memory, m)
		defer l.Args.Swap(m, c.Memory)
	}
	if err := stream.Launch(l, s.stop); err != nil {
		return err
	}
	for _, c := range lent {
		if err := stream.Get(c, s.stop); err != nil {
			return err
		}
	}
	return stream.Finish(s.stop)
}
