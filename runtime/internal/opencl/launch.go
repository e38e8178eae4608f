package opencl

import (
	"context"
	"errors"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// atOnce, as a stop channel, has work give up where it would first wait. Placing can then be done again.
var atOnce = func() <-chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

// TryLaunch implements [device.Stream].
func (s *Stream) TryLaunch(launch *device.Launch) (bool, error) {
	w := s.work
	if w == nil || len(launch.Args.Spans) > 256 || !bundlesReady(&launch.Args) || awaited(&launch.Args) || w.queue.crowded() || w.records.mayFault && launch.Kernel.Seeks {
		return false, nil
	}
	if err := s.begin(launch); err != nil {
		return true, err
	}
	b := s.device.built(s.variant)
	if b == nil || launch.Grid.Shrink(b.info.MaxGroup) || launch.Kernel.MayRunOut() || !w.placer.prompt(&launch.Args, s.regions) || w.queue.throttled() {
		return false, nil
	}
	err := s.run(launch, b, nil, atOnce)
	if errors.Is(err, context.Canceled) {
		return false, nil
	}
	return true, s.device.explain(err)
}

// Launch implements [device.Stream].
func (s *Stream) Launch(launch *device.Launch, stop <-chan struct{}) error {
	if err := s.begin(launch); err != nil {
		return err
	}
	b, err := s.device.build(launch.Kernel, s.variant, s.log, stop)
	if err == nil && launch.Grid.Shrink(b.info.MaxGroup) {
		return s.Launch(launch, stop) // the plan depends on the group
	}
	if err == nil {
		err = s.prepare(&launch.Args, stop)
	}
	if err == nil && (launch.Kernel.Seeks || launch.Kernel.MayRunOut()) {
		err = s.work.records.faultSoFar(stop)
	}
	var y *yield
	if awaited(&launch.Args) {
		y = new(yield)
	}
	if err == nil {
		err = s.run(launch, b, y, stop)
	}
	if err != nil || y == nil {
		return s.device.explain(err)
	}
	if err := s.Finish(stop); err != nil {
		return err
	}
	return y.deliver(&launch.Args)
}

// Suits reports whether only other work, by filling the device, could make a launch unfit for it. It waits for the
// compiler, and tells log of that, but not for the device. Any goroutine may call it.
func (s *Stream) Suits(launch *device.Launch, log *device.Log) bool {
	d, p := s.device, planner{prefer: s.prefer, sure: s.sure}
	if p.plan(d, launch) != nil {
		return false
	}
	b, err := d.build(launch.Kernel, p.variant, log, nil)
	if err != nil {
		return false
	}
	var bytes int64
	for _, r := range p.regions {
		if r.Kept == nil || r.Arena {
			bytes += int64(r.Size)
		}
	}
	if n := len(launch.Args.Bundles); n > 0 {
		bytes += int64(launch.Args.Bundles[n-1].End())
	}
	shape, err := d.shape(launch, p.variant, p.division, b.info.MaxGroup)
	return err == nil && (launch.Grid.Elastic || device.Volume(shape.group) <= int64(b.info.MaxGroup)) && bytes <= d.Info.MaxAllocation/2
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

// run enqueues the planned launch. If that is awaited, it fills in y.
func (s *Stream) run(launch *device.Launch, b *build, y *yield, stop <-chan struct{}) error {
	places, set, v := &s.work.placer, &launch.Args, s.variant
	shape, err := s.device.shape(launch, v, s.division, b.info.MaxGroup)
	if err != nil {
		return err
	}
	first, last := v.PassRange(s.division)
	s.startPass(launch.Kernel, first)
	d := s.newDispatch(set, b, shape, stop)
	if stop == atOnce && (!d.whole() || first < last) {
		return context.Canceled
	}
	if err := s.work.beforePlacing(s.regions, stop); err != nil {
		return err
	}
	defer places.leave(set)
	places.noteFills(set, &s.planner)
	if err := places.place(set, s.regions, stop); err != nil {
		return err
	}
	if err := places.placeBundles(set, s.regions, stop); err != nil {
		return err
	}
	if err := s.bind(launch, b, stop); err != nil {
		return err
	}
	if err := s.work.queue.throttle(stop); err != nil {
		return err
	}
	if y != nil {
		if err := places.watch(set, y, stop); err != nil {
			return err
		}
	}
	if launch.Kernel.MayRunOut() {
		err = s.runWithHeap(launch, b, y, stop)
	} else {
		err = s.runPasses(launch, &d)
	}
	if err == nil && y != nil {
		err = places.harvest(set, s.regions, y, stop)
	}
	if err != nil {
		return err
	}
	s.log.Launches.Add(1)
	if v != launch.Kernel.General() {
		s.log.Fast.Add(1)
	}
	if v.Name == "fused" {
		s.log.Fused.Add(1)
	}
	if err := places.returnBundles(); err != nil {
		return err
	}
	return places.noteWrites(set)
}

// runPasses enqueues a launch that is placed and bound.
func (s *Stream) runPasses(launch *device.Launch, d *dispatch) error {
	if err := d.run(); err != nil && d.started {
		return err
	} else if err != nil {
		return s.device.blameGroup(&d.build.entry, launch.Grid, d.shape.group, err)
	}
	first, last := s.variant.PassRange(s.division)
	for pass := first + 1; pass <= last; pass++ {
		s.startPass(launch.Kernel, pass)
		*d = s.newDispatch(&launch.Args, d.build, d.shape, d.stop)
		s.bindValues()
		d.started = true
		if err := d.run(); err != nil {
			return err
		}
	}
	return nil
}

// startPass sets the inputs that the launch's division decides.
func (s *Stream) startPass(k *device.Kernel, pass int) {
	if s.variant.Team == 0 {
		return
	}
	for i, in := range k.Inputs {
		if value, chosen := s.division.Input(in.Kind, pass); chosen {
			s.inputs[i] = value
		}
	}
}

// eagerThreads is the size from which a launch is sure to start at once. A flush costs a fifth of a smaller one, which
// a driver may therefore hold back until the next flush or wait.
const eagerThreads = 1024

// A command runs a kernel.
type command struct {
	dims          int
	global, group [3]int // threads; a zero group is the driver's choice
	continues     bool   // it is a piece of the same launch as the last
}

// start enqueues a command.
func (q *commandQueue) start(e *entry, arguments []argument, c command, stop <-chan struct{}) (err error) {
	if e.gate != nil {
		if err := e.gate.enter(q, e, c, stop); err != nil {
			return err
		}
		defer e.gate.leave()
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.set(arguments); err != nil {
		return err
	}
	done := q.timedCommand(device.Event{Kind: device.Launched, Kernel: e.info.Name, Variant: e.info.Variant, Software: e.software})
	if q.timed {
		q.timings[len(q.timings)-1].continues = c.continues
	} else if e.gate != nil {
		done = &q.last
	}
	if err = q.handle.Launch(e.kernel, c.dims, c.global, c.group, done); err == nil && e.gate != nil {
		err = e.gate.passed(q, e, c, *done)
	}
	if err != nil || q.device.eager || device.Volume(c.global) < eagerThreads {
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
