package engine

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/channel"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A graph is kept memory with links. A device knows only its storage, which this file takes to and from the many
// places that it has on the host. The caller's goroutine follows the links, and the bytes move in their turn.

// keepGraph is Keep for elements that hold links.
func (s *state) keepGraph(element reflect.Type, r region.Range) (*kept.Entry, error) {
	table := &s.device.Describe().Kept
	e, err := table.HoldKnown(r)
	if e != nil || err != nil {
		return e, err
	}
	g := args.NewGraph(element, r)
	var m *kept.Memory
	e, created, err := table.Hold(r, g, func() (_ *kept.Memory, err error) {
		if m, err = s.newGraphMemory(g, r); err != nil {
			return nil, fmt.Errorf("all that the []%v reaches: %w", element, err)
		}
		m.Retain()
		return m, nil
	})
	if created {
		s.fillGraph(m, r, nil)
	}
	return e, err
}

func (s *state) newGraphMemory(g *args.Graph, slice region.Range) (*kept.Memory, error) {
	m, err := s.device.backend.NewMemory(0, uintptr(g.Room()))
	if err != nil {
		return nil, err
	}
	if m.StandFor(g, slice.Start(), slice.Size); s.Check {
		m.Watch()
	}
	return m, nil
}

// fillGraph enqueues the Keep of a graph's memory, and takes over a reference to it. Its contents are the host's,
// unless merge is set.
func (s *state) fillGraph(m *kept.Memory, slice region.Range, merge func(storage []byte, stop <-chan struct{}) error) {
	g := args.GraphOf(m)
	if s.Check {
		s.exchangeAll(m, g.Ranges())
	}
	written := !s.hostWrites.IsEmpty()
	s.submitCall(true, func() error {
		defer m.Release()
		defer runtime.KeepAlive(slice)
		if written {
			s.settle()
		}
		if merge == nil {
			return s.stream.KeepGraph(m, s.stop)
		}
		storage, stop := g.NewStorage(), s.stopBeyondGrace(g.Room())
		if err := merge(storage, stop); errors.Is(err, context.Canceled) || channel.Closed(stop) {
			return device.DropKeep(m)
		} else if err != nil {
			return device.EndKeep(m, err)
		}
		return s.stream.Keep(m, region.Of(storage), s.stop)
	})
}

// stopBeyondGrace returns the channel that stops the gathering of an upload, or nil if it may outlast a cancellation.
func (s *state) stopBeyondGrace(size int) <-chan struct{} {
	if size > device.GraceBytes {
		return s.stop
	}
	return nil
}

func (s *state) exchangeAll(m *kept.Memory, ranges []region.Range) {
	for _, r := range ranges {
		s.exchange(device.Copy{Memory: m, Host: r})
	}
}

// settle completes the work so far, so that the host's memory is current, and reports whether it could.
func (s *state) settle() bool {
	err := s.stream.Finish(s.stop)
	_, fault := errors.AsType[*device.Fault](err)
	if s.note(err); fault {
		s.err = err // no launch is enqueued after an error, so this came before it
	}
	return err == nil || fault
}

// download reads runs of a graph's storage.
func (s *state) download(m *kept.Memory, runs []args.Run) error {
	for _, run := range runs {
		if err := s.stream.Get(device.Copy{Memory: m, Offset: run.Offset, Host: region.Of(run.Bytes)}, s.stop); err != nil {
			return err
		}
	}
	if !s.settle() {
		return context.Canceled // settle has noted any other error
	}
	return nil
}

// getGraph is Get for elements with links, which lie in m. It takes over a reference to that.
func (s *state) getGraph(m *kept.Memory, element reflect.Type, r region.Range) error {
	g := args.GraphOf(m)
	slice, err := s.device.Describe().Kept.Slice(m)
	var ranges []region.Range
	if err == nil && m.TornAnywhere() {
		err = kept.ErrTorn
	}
	if err == nil {
		ranges = g.Part(element, r).Ranges()
		err = s.claim(false, ranges...)
	}
	if runtime.KeepAlive(slice); err != nil {
		m.Release()
		return err
	}
	s.changes.all = s.changes.all || g.HasStored()
	s.exchangeAll(m, ranges)
	stage := g.Stage(ranges, true)
	s.submitCall(true, func() error {
		defer m.Release()
		if channel.Closed(s.stop) {
			return nil
		}
		stage.Ready()
		err := s.download(m, stage.Runs)
		if err == nil {
			stage.Scatter(s.stop)
			g.GetStored(ranges)
		}
		runtime.KeepAlive(ranges)
		return prefixed("Get", err)
	})
	return nil
}

// putGraph is Put for elements with links, which lie in m. It takes over a reference to that.
func (s *state) putGraph(m *kept.Memory, element reflect.Type, r region.Range) error {
	g, part := args.GraphOf(m), args.NewGraph(element, r)
	if !g.Holds(part) {
		return s.replaceGraph(m, part, g.Is(element, r))
	}
	ranges := part.Ranges()
	err := s.claimGraph(m, false)
	if err == nil {
		err = s.claim(true, ranges...)
	}
	if err != nil {
		m.Release()
		return err
	}
	s.exchangeAll(m, ranges)
	stage, written := g.Stage(ranges, false), !s.hostWrites.IsEmpty()
	if m.TornAnywhere() {
		for _, run := range stage.Runs {
			m.Rewrite(run.Offset, uintptr(run.Size))
		}
	}
	s.submitCall(true, func() error {
		defer m.Release()
		defer runtime.KeepAlive(ranges)
		if written {
			s.settle()
		}
		return prefixed("Put", s.upload(m, stage))
	})
	return nil
}

func (s *state) upload(m *kept.Memory, stage *args.Stage) error {
	stop := s.stopBeyondGrace(stage.Size())
	if stage.Gather(stop); channel.Closed(stop) {
		m.TearRuns(stage.Intervals)
		return nil
	}
	for _, run := range stage.Runs {
		err := s.stream.Put(device.Copy{Memory: m, Offset: run.Offset, Host: region.Of(run.Bytes)}, s.stop)
		if err != nil && !errors.Is(err, context.Canceled) { // the others still take effect, or are torn
			return err
		}
	}
	return nil
}

// replaceGraph is putGraph for a part whose links have changed. The graph is kept anew, and what is not in the part
// comes from the old storage, by way of the host.
func (s *state) replaceGraph(old *kept.Memory, part *args.Graph, whole bool) (err error) {
	defer old.Release()
	table, g := &s.device.Describe().Kept, part
	start, err := table.Slice(old)
	if err != nil {
		return err
	}
	if !whole {
		if old.TornAnywhere() {
			return kept.ErrTorn
		}
		g = args.GraphOf(old).With(part)
	}
	if err := s.claimGraph(old, true); err != nil {
		return err
	}
	slice := region.Range{Ptr: start, Size: old.Size}
	m, err := s.newGraphMemory(g, slice)
	if err != nil {
		return err
	}
	m.Retain()
	if err := table.Replace(old, m); err != nil {
		return err
	}
	if whole {
		s.fillGraph(m, slice, nil)
		return nil
	}
	ranges := part.Ranges()
	old.Retain()
	s.fillGraph(m, slice, func(storage []byte, stop <-chan struct{}) error {
		defer runtime.KeepAlive(ranges)
		before := make([]byte, args.GraphOf(old).Room())
		err := s.download(old, []args.Run{{Size: len(before), Bytes: before}})
		if err == nil {
			g.Merge(storage, args.GraphOf(old), before, part, stop)
		}
		return err
	})
	s.submitCall(true, func() error { old.Release(); return nil })
	return nil
}

// admitBundles is admit for the graphs that a launch does not walk.
func (s *state) admitBundles(set *args.Set, repeats bool) error {
	for i := range set.Bundles {
		b := &set.Bundles[i]
		if b.Kept != nil && b.Kept.TornAnywhere() {
			return fmt.Errorf("argument %s: %w", b.Name(), kept.ErrTorn)
		}
		if !b.Written {
			continue
		}
		// A graph that is copied to a launch's arena comes back whole, and so does one whose launch is undone.
		if err := s.claimGraph(b.Kept, s.device != Go() && (set.Joins() || repeats)); err != nil {
			return err
		}
		for _, t := range b.Starts {
			if err := s.claim(true, t.Range()); err != nil {
				return err
			}
		}
	}
	return nil
}

// claimGraph notes that the queue writes some or all of m, if that is a graph.
func (s *state) claimGraph(m *kept.Memory, all bool) error {
	if m == nil || m.Graph == nil {
		return nil
	}
	s.writesGraphs = true
	return s.device.writers.claimGraph(graphClaim{&s.keptWrites, m, all})
}
