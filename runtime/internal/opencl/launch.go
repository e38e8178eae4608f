package opencl

import (
	"context"
	"errors"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// TryLaunch implements [device.Stream].
func (s *Stream) TryLaunch(launch *device.Launch) (bool, error) {
	w := s.work
	if w == nil || len(launch.Args.Spans) > 256 || w.queue.crowded() || w.records.mayFault && launch.Kernel.Seeks {
		return false, nil
	}
	if err := s.begin(launch); err != nil {
		return true, err
	}
	b := s.device.built(s.variant)
	if b == nil || !w.placer.prompt(&launch.Args, s.regions) || w.queue.throttled() {
		return false, nil
	}
	return true, s.device.explain(s.run(launch, b, nil))
}

// Launch implements [device.Stream].
func (s *Stream) Launch(launch *device.Launch, stop <-chan struct{}) error {
	if err := s.begin(launch); err != nil {
		return err
	}
	b, err := s.device.build(launch.Kernel, s.variant, s.log, stop)
	if err == nil {
		err = s.prepare(&launch.Args, stop)
	}
	if err == nil && launch.Kernel.Seeks {
		err = s.work.records.faultSoFar(stop)
	}
	if err == nil {
		err = s.run(launch, b, stop)
	}
	return s.device.explain(err)
}

// begin makes the launch's snapshots current, and plans it.
func (s *Stream) begin(launch *device.Launch) error {
	launch.Args.CatchUp(func(r region.Range) {
		if s.work != nil {
			s.work.placer.noteChange(r)
		}
	})
	return s.plan(s.device, launch)
}

// prepare waits until the stream can take a launch.
func (s *Stream) prepare(set *args.Set, stop <-chan struct{}) error {
	for _, m := range set.Kept {
		if err := m.Await(stop); err != nil {
			return err
		}
	}
	if err := s.resume(stop); err != nil || !s.work.queue.crowded() {
		return err
	}
	return s.work.queue.sync(stop)
}

// run enqueues the planned launch.
func (s *Stream) run(launch *device.Launch, b *build, stop <-chan struct{}) error {
	places, set, v := &s.work.placer, &launch.Args, s.variant
	shape, err := s.device.shape(launch, v, b.info.MaxGroup)
	if err != nil {
		return err
	}
	defer places.leave(set)
	places.noteFills(set, &s.planner)
	if err := places.place(set, s.regions, stop); err != nil {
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
	return places.noteWrites(set)
}

// enqueue gives the launch to the driver, in as many commands as its shape takes.
func (s *Stream) enqueue(launch *device.Launch, b *build, shape shape, stop <-chan struct{}) error {
	for origin := [3]int{}; origin[2] < shape.groups[2]; {
		if kept.Closed(stop) {
			return context.Canceled
		}
		if err := s.work.queue.throttle(stop); err != nil {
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
		if err := s.work.queue.start(&b.entry, s.arguments, len(global), global, shape.group); err != nil {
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
func (q *commandQueue) start(e *entry, arguments []argument, dims int, global, group [3]int) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.set(arguments); err != nil {
		return err
	}
	done := q.timedCommand(device.Event{Kind: device.Launched, Kernel: e.info.Name, Variant: e.info.Variant})
	if err := q.handle.Launch(e.kernel, dims, global, group, done); err != nil || device.Volume(global) < eagerThreads {
		return err
	}
	return q.handle.Flush()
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
