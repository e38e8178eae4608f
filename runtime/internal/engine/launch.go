package engine

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// Launch enqueues k. The argument struct at root is the launch's own, until it goes to k.Recycle.
func (q *Queue) Launch(k *Kernel, grid device.Box, root unsafe.Pointer) {
	if !q.enter() {
		k.Recycle(root)
		return
	}
	defer q.leave()
	s := q.state
	loaded, err := k.load()
	if err == nil && s.record != nil {
		s.record(loaded)
	} else if err == nil {
		err = named(loaded.Name, grid.Validate())
	}
	if err != nil || s.idle() || grid.Empty() {
		s.fail(err)
		k.Recycle(root)
		return
	}
	if loaded.Grouped && grid.Group[0] == 0 {
		grid.Group = grid.DefaultGroup(loaded.General().Private)
	}
	if s.deferred(k, loaded, grid, root) {
		return
	}
	o, err := s.collect(k, loaded, grid, root)
	if err != nil {
		s.fail(err)
		return
	}
	onGo := s.device == Go()
	// The user's own function reads the variables themselves, so it must be done before they can change.
	inStep := (k.variables || len(k.Assumptions) > 0) && (onGo || s.mayFallBackToGo(o))
	if k.variables && !onGo {
		s.snapshots.Take(&o.launch.Args, &s.hostWrites)
	}
	if s.submit(o); inStep {
		s.join(nil)
	}
}

// collect returns the op for a launch, which takes over root.
func (s *state) collect(k *Kernel, loaded *device.Kernel, grid device.Box, root unsafe.Pointer) (*op, error) {
	o := s.newOp(opLaunch)
	o.kernel, o.launch.Kernel, o.launch.Grid = k, loaded, grid
	set := &o.launch.Args
	err := s.collector.Collect(set, loaded.Layout, root)
	if err == nil {
		err = s.admit(set, len(set.Bundles) > 0 && loaded.MayRunOut())
	}
	if err == nil {
		err = s.checkVariables(k, set)
	}
	if err != nil {
		s.recycle(o)
		return nil, named(loaded.Name, err)
	}
	if loaded.Originals != nil {
		loaded.Layout.FindOriginals(k.assumed)
	}
	s.noteChanges(loaded, set)
	return o, nil
}

var errNoPut = errors.New("the host has changed it since it was kept, and the device would not see that; call runtime.Put")

// admit applies the rules for memory to a launch's spans, and notes what it writes. Repeats says that a device may undo
// the launch and run it again.
func (s *state) admit(set *args.Set, repeats bool) error {
	if err := set.FindKept(s.find); err != nil {
		return err
	}
	for _, onDevice := range [...]bool{false, true} {
		set.Claims(func(span *args.Span, r region.Range) {
			if (span.Kept != nil) == onDevice && !isScratch(r) {
				s.ranges = append(s.ranges, r)
			}
		})
		err := s.claim(onDevice, s.ranges...)
		if s.ranges = region.Empty(s.ranges); err != nil {
			return err
		}
	}
	for i := range set.Spans {
		span := &set.Spans[i]
		span.Current = span.Direct && span.Kept == nil && !s.hostWrites.Overlaps(span.Range)
		if span.Read && span.Kept != nil && span.Kept.Torn(span.Range) {
			return fmt.Errorf("argument %s: %w", span.Name, kept.ErrTorn)
		}
		if (span.Read || span.Written || span.Headers) && s.changed(span.Kept, span.Range) {
			return fmt.Errorf("argument %s: %w", span.Name, errNoPut)
		}
		if span.Written {
			if err := s.claimGraph(span.Kept, len(span.Stores) > 0); err != nil {
				return err
			}
		}
	}
	return s.admitBundles(set, repeats)
}

// changed reports whether the queue checks kept memory, and the host has changed this part of it without a Put.
func (s *state) changed(m *kept.Memory, r region.Range) bool {
	return s.Check && m != nil && !hostWriters.claimed(r) && m.Changed(r)
}

func (s *state) claim(onDevice bool, ranges ...region.Range) error {
	if onDevice {
		return s.device.writers.claim(&s.keptWrites, ranges...)
	}
	return hostWriters.claim(&s.hostWrites, ranges...)
}

// find returns the kept or scratch memory that holds r, with a reference for the caller.
func (s *state) find(r region.Range) (*kept.Memory, error) {
	if isScratch(r) {
		return s.findScratch(r)
	}
	return s.device.Describe().Kept.Find(r)
}

// writes reports whether work on the queue may write a byte of r, on the host or on the device.
func (s *state) writes(r region.Range) bool {
	return s.hostWrites.Overlaps(r) || s.keptWrites.Overlaps(r)
}

func (s *state) checkVariables(k *Kernel, set *args.Set) error {
	for _, a := range k.Assumptions {
		pending := slices.ContainsFunc(a.parts, func(p part) bool { return s.writes(p.live) })
		if pending || !a.holds() {
			return fmt.Errorf("it has the initial value of %s built in, and the program or a launch has changed that; pass it as an argument", a.name)
		}
	}
	if !k.variables {
		return nil
	}
	for _, e := range k.Expectations {
		written := func(r region.Range) bool { return s.writes(r) || slices.ContainsFunc(set.SpareRanges(), r.Overlaps) }
		if s.device != Go() && !e.met(written) {
			return e.failure()
		}
	}
	for i := 1; i < len(set.Layout.Nodes); i++ {
		if v := &set.Spans[i]; v.Copied && s.writes(v.Range) {
			return fmt.Errorf("it reads the package-level variable %s, which this launch or an earlier one writes through an argument; "+
				"pass it as an argument here too", v.Name)
		}
	}
	return nil
}
