package opencl

import (
	"bytes"
	"context"
	"errors"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/channel"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// stored returns the place of r at an offset in m's storage. It has no block if m has no storage yet.
func stored(m *kept.Memory, offset int, r region.Range) extent {
	if c, ok := m.Storage.(*cell); ok {
		return extent{r, c.slab.block, c.offset + offset}
	}
	b, _ := m.Storage.(*block)
	return extent{r, b, offset}
}

// Keep implements [device.Stream].
func (s *Stream) Keep(m *kept.Memory, host region.Range, stop <-chan struct{}) error {
	d := s.device
	writeTemplate(device.Copy{Memory: m, Host: host})
	err := context.Canceled
	if !channel.Closed(stop) {
		err = s.allocateKept(m, host, stop)
	}
	if err == nil && host.Size > 0 {
		e := device.Event{Kind: device.Uploaded, Device: d, Bytes: int64(host.Size), Start: s.log.Now()}
		if err = d.write(stored(m, m.Skew(), host), stop); err == nil {
			s.log.Count(e.Kind, e.Bytes)
			s.log.Ended(e)
			return device.EndKeep(m, nil)
		}
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		return device.EndKeep(m, d.explain(err))
	}
	if !s.grace.Covers(host.Size) {
		return device.DropKeep(m)
	}
	return s.keepLate(lateKeep{m, region.Of(bytes.Clone(host.Bytes()))}, stop)
}

// keepLate needs neither the host's memory nor the stream, so a cancelled Wait can leave it behind.
func (s *Stream) keepLate(late lateKeep, stop <-chan struct{}) error {
	s.log.Count(device.Uploaded, int64(late.data.Size))
	if late.memory.Retain(); channel.Closed(stop) {
		s.lateKeeps = append(s.lateKeeps, late)
		return context.Canceled
	}
	return detach(stop, func() error { return late.finish(s.shelf) })
}

// KeepGraph implements [device.Stream].
func (s *Stream) KeepGraph(m *kept.Memory, stop <-chan struct{}) error {
	g, err := args.GraphOf(m), context.Canceled
	if !channel.Closed(stop) {
		err = s.allocateKept(m, region.Range{}, stop)
	}
	if err == nil {
		err = s.device.fill(stretch{stored(m, 0, region.Range{}).block, 0, g.Room()}, g.Pieces(), s.log, stop)
	}
	if !errors.Is(err, context.Canceled) {
		return device.EndKeep(m, s.device.explain(err))
	}
	if !s.grace.Covers(uintptr(g.Room())) {
		return device.DropKeep(m)
	}
	storage := g.NewStorage()
	g.Gather(storage, nil)
	g.WriteTemplate(storage, 0)
	return s.keepLate(lateKeep{m, region.Of(storage)}, stop)
}

// A lateKeep is the rest of a Keep, with its own copy of the data and a reference to the memory.
type lateKeep struct {
	memory *kept.Memory
	data   region.Range
}

func (k lateKeep) finish(s *shelf) error {
	defer k.memory.Release()
	return device.EndKeep(k.memory, s.device.explain(s.fill(k.memory, k.data)))
}

// startLateKeeps leaves the Keeps that were stopped to one goroutine, however many they are.
func (s *Stream) startLateKeeps() {
	keeps := s.lateKeeps
	if s.lateKeeps = nil; keeps == nil {
		return
	}
	go func() {
		for _, k := range keeps {
			_ = k.finish(s.shelf) // whoever uses the memory gets the error
		}
	}()
}

// allocateKept gives m its storage, once the host's bytes are current.
func (s *Stream) allocateKept(m *kept.Memory, host region.Range, stop <-chan struct{}) error {
	relieve := func() error { return nil }
	if w := s.work; w != nil {
		// If this is stopped, what the launches wrote there is unspecified anyway.
		if err := w.placer.settle(host, stop); err != nil {
			return err
		}
		relieve = func() error { return w.queue.sync(stop) }
	}
	return s.shelf.giveStorage(m, relieve, stop)
}

func (s *shelf) giveStorage(m *kept.Memory, relieve func() error, stop <-chan struct{}) error {
	if m.Graph != nil { // it is an arena, which must start its buffer
		b, err := s.device.allocate(m.Room(), relieve, stop)
		if err == nil {
			m.Storage = b
		}
		return err
	}
	storage, err := s.allocate(m.Room(), relieve, stop)
	if err == nil {
		m.Storage = storage
	}
	return err
}

// fill gives m its first contents, which are zeros if data is empty.
func (s *shelf) fill(m *kept.Memory, data region.Range) error {
	d := s.device
	if m.Storage == nil {
		if err := s.giveStorage(m, func() error { return nil }, nil); err != nil {
			return err
		}
	}
	if data.Size == 0 {
		e := stored(m, 0, data)
		return d.zero(e.block.Buffer, e.offset, m.Room())
	}
	return d.write(stored(m, m.Skew(), data), nil)
}
