package opencl

import (
	"context"
	"errors"
	"slices"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// TryLaunch implements [device.Stream].
func (s *Stream) TryLaunch(launch *device.Launch) (bool, error) {
	l := s.line
	if l == nil || len(launch.Args.Spans) > 256 || l.crowded() || l.mayFault && launch.Kernel.Seeks {
		return false, nil
	}
	if err := s.plan(s.device, launch); err != nil {
		return true, err
	}
	b := s.device.built(s.variant)
	if b == nil || !l.prompt(&launch.Args, s.regions) || l.throttled() {
		return false, nil
	}
	return true, s.device.explain(s.run(launch, b, nil))
}

// prompt reports whether placing a launch's memory would take no waiting.
func (l *line) prompt(set *args.Set, regions []args.Region) bool {
	if slices.ContainsFunc(set.Kept, func(m *kept.Memory) bool { return !m.Idle() }) {
		return false
	}
	var size uintptr
	for _, r := range regions {
		if _, present := l.home(r.Range, r.Kept); !present {
			if l.arriving(r.Range) {
				return false
			}
			if !l.canWrap(r.Range) {
				size += r.Size + ringAlignment
			}
		}
	}
	for i := range set.Spans {
		if span := &set.Spans[i]; span.Headers || span.Copied && span.Read {
			size += 2*span.Size + ringAlignment
		}
	}
	return size < ringSize && l.fits(int(size))
}

// Launch implements [device.Stream].
func (s *Stream) Launch(launch *device.Launch, stop <-chan struct{}) error {
	if err := s.plan(s.device, launch); err != nil {
		return err
	}
	b, err := s.device.build(launch.Kernel, s.variant, s.log, stop)
	if err == nil {
		err = s.prepare(&launch.Args, stop)
	}
	if err == nil && launch.Kernel.Seeks {
		err = s.line.faultSoFar(stop)
	}
	if err == nil {
		err = s.run(launch, b, stop)
	}
	return s.device.explain(err)
}

// prepare waits until the stream can take a launch.
func (s *Stream) prepare(set *args.Set, stop <-chan struct{}) error {
	for _, m := range set.Kept {
		if err := m.Await(stop); err != nil {
			return err
		}
	}
	if err := s.resume(stop); err != nil || !s.line.crowded() {
		return err
	}
	return s.line.sync(stop)
}

// run enqueues the planned launch.
func (s *Stream) run(launch *device.Launch, b *build, stop <-chan struct{}) error {
	l, set, v := s.line, &launch.Args, s.variant
	shape, err := s.device.shape(launch, v, b.info.MaxGroup)
	if err != nil {
		return err
	}
	defer l.leave(set)
	s.noteFills(set)
	if err := l.place(s.regions, stop); err != nil {
		return err
	}
	if err := s.bind(launch, b, stop); err != nil {
		return err
	}
	if err := s.enqueue(launch, b, shape, stop); err != nil {
		return err
	}
	s.log.Launches.Add(1)
	if v != launch.Kernel.General() {
		s.log.Fast.Add(1)
	}
	if v.Name == "fused" {
		s.log.Fused.Add(1)
	}
	return l.noteWrites(set)
}

func (s *Stream) noteFills(set *args.Set) {
	for _, f := range s.variant.Fills {
		span, count := &set.Spans[f.Node], s.results[f.Count]
		if span.Size == 0 || span.Kept != nil || count.Lo != count.Hi || count.Lo <= 0 {
			continue
		}
		// Another argument over the same memory might read it.
		if s.regions[region.Search(s.regions, span.Start())].Used == 1 {
			s.line.filled.Add(region.Range{Ptr: span.Ptr, Size: uintptr(min(count.Lo, int64(span.Len))) * span.Stride})
		}
	}
}

// noteWrites follows a launch: it marks what must come back to the host, and returns borrowed memory.
func (l *line) noteWrites(set *args.Set) error {
	for _, r := range set.Merge(func(s *args.Span) bool { return s.Written }) {
		if r.Kept == nil {
			l.written = append(l.written, r.Range)
			continue
		}
		home, _ := l.home(r.Range, r.Kept)
		if at := l.locate(r.Range, r.Kept); at.block != home.block {
			if err := l.copyWithin(home, at); err != nil {
				return err
			}
		}
	}
	l.dirty.Add(l.written...)
	return nil
}

// enqueue gives the launch to the driver, in as many commands as its shape takes.
func (s *Stream) enqueue(launch *device.Launch, b *build, shape shape, stop <-chan struct{}) error {
	for origin := [3]int{}; origin[2] < shape.groups[2]; {
		if kept.Closed(stop) {
			return context.Canceled
		}
		if err := s.line.throttle(stop); err != nil {
			return err
		}
		var global [3]int
		for d := range global {
			global[d] = min(shape.step[d], shape.groups[d]-origin[d]) * shape.group[d]
		}
		for i, p := range s.variant.Params {
			if p.Kind == format.Origin {
				s.arguments[i].bits = uint64(origin[p.Index])
			}
		}
		if err := s.line.start(&b.entry, s.arguments, len(global), global, shape.group); err != nil {
			return s.device.blameGroup(&b.entry, launch.Grid, shape.group, err)
		}
		for d := range origin {
			if origin[d] += min(shape.step[d], shape.groups[d]-origin[d]); origin[d] < shape.groups[d] || d == 2 {
				break
			}
			origin[d] = 0
		}
	}
	return nil
}

// eagerThreads is the size from which a launch is sure to start at once. A flush costs a fifth of a smaller one, which
// a driver may therefore hold back until the next flush or wait.
const eagerThreads = 1024

// start enqueues one command.
func (l *line) start(e *entry, arguments []argument, dims int, global, group [3]int) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.set(arguments); err != nil {
		return err
	}
	done := l.timedCommand(device.Event{Kind: device.Launched, Kernel: e.info.Name, Variant: e.info.Variant})
	if err := l.queue.Launch(e.kernel, dims, global, group, done); err != nil || device.Volume(global) < eagerThreads {
		return err
	}
	return l.queue.Flush()
}

// blameGroup explains a refused launch by the kernel's own limit on groups. That is not checked beforehand, because
// NVIDIA's driver reports 256 for kernels that run with 1,024.
func (d *Device) blameGroup(e *entry, g device.Box, group [3]int, err error) error {
	if device.Volume(group) > int64(e.info.MaxGroup) && (errors.Is(err, cl.InvalidWorkGroupSize) || errors.Is(err, cl.OutOfResources)) {
		return device.Unfitf("a group of %s items is too large for this kernel on %s, whose limit for it is %d: %w",
			g.Show(group), d.Name, e.info.MaxGroup, err)
	}
	return err
}
