package opencl

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A driver copies Go's memory at the speed of one core. So a large copy is cut into segments, which goroutines take
// through pinned memory, each on a lane of its own. A command costs NVIDIA's driver about 65 µs however many queues
// there are, so smaller segments are slower. Larger ones would leave too few lanes within 128 MiB.
const (
	maxLanes     = 15
	lanesPerCopy = 12
	laneSize     = 8 << 20
)

// A lane is a command queue, and pinned memory if it has needed any.
type lane struct {
	queue  cl.Queue
	pinned cl.Buffer
	memory []byte
}

// pin gives the lane that much pinned memory.
func (l *lane) pin(c cl.Context, size int) (err error) {
	if l.pinned, err = c.NewPinned(size); err == nil {
		l.memory, err = l.queue.Map(l.pinned, 0, size, true)
	}
	return err
}

func (l *lane) destroy() (err error) {
	if l.memory != nil {
		err = l.queue.Unmap(l.pinned, l.memory)
	}
	if l.queue != 0 {
		err = errors.Join(err, l.queue.Finish())
	}
	return errors.Join(err, l.pinned.Release(), l.queue.Release())
}

type lanes struct {
	slots chan struct{}
	mu    sync.Mutex
	idle  []*lane
}

func (s *lanes) init() { s.slots = make(chan struct{}, maxLanes) }

func (s *lanes) trim() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range s.idle {
		err = errors.Join(err, l.destroy())
	}
	s.idle = nil
	return err
}

// onLane calls f with a lane, and waits for the commands that it enqueues.
func (d *Device) onLane(f func(*lane) error) (err error) {
	s := &d.lanes
	s.slots <- struct{}{}
	defer func() { <-s.slots }()
	var l *lane
	s.mu.Lock()
	if n := len(s.idle); n > 0 {
		l, s.idle = s.idle[n-1], s.idle[:n-1]
	}
	s.mu.Unlock()
	if l == nil {
		l = new(lane)
		l.queue, err = d.context.NewQueue(d.id, false)
	}
	if err == nil {
		err = f(l)
	}
	if err == nil {
		err = l.queue.Finish()
	}
	if err != nil {
		return errors.Join(err, l.destroy())
	}
	s.mu.Lock()
	s.idle = append(s.idle, l)
	s.mu.Unlock()
	return nil
}

func (d *Device) zero(b cl.Buffer, size int) error {
	return d.onLane(func(l *lane) error { return l.queue.Zero(b, 0, size) })
}

// copySegments copies to or from blocks that no command is using, and returns when that is done.
func (d *Device) copySegments(kind device.EventKind, segments []segment, stop <-chan struct{}) error {
	if len(segments) == 1 {
		return d.onLane(func(l *lane) error { return d.copySegment(l, kind, segments[0]) })
	}
	var (
		next    atomic.Int64
		failure atomic.Pointer[error]
		workers sync.WaitGroup
	)
	// A worker holds a lane for many segments, so that its memory stays in one core's cache, but not for so many that
	// other copies starve.
	turn := func(l *lane) error {
		for range 32 {
			i := next.Add(1) - 1
			if i >= int64(len(segments)) || failure.Load() != nil {
				break
			}
			if kept.Closed(stop) {
				failure.CompareAndSwap(nil, &context.Canceled)
			} else if err := d.copySegment(l, kind, segments[i]); err != nil {
				return err
			}
		}
		return nil
	}
	for range min(len(segments), runtime.GOMAXPROCS(0), lanesPerCopy) {
		workers.Go(func() {
			for next.Load() < int64(len(segments)) && failure.Load() == nil {
				if err := d.onLane(turn); err != nil {
					failure.CompareAndSwap(nil, &err)
				}
			}
		})
	}
	workers.Wait()
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}

func (d *Device) copySegment(l *lane, kind device.EventKind, s segment) error {
	buffer, offset := s[0].block.Buffer, s[0].offset
	if d.Info.SharedMemory && len(s) == 1 { // staging would only add a copy
		if kind == device.Uploaded {
			return l.queue.Write(buffer, offset, s[0].Bytes())
		}
		return l.queue.Read(buffer, offset, s[0].Bytes())
	}
	if l.memory == nil {
		if err := l.pin(d.context, laneSize); err != nil {
			return err
		}
	}
	stage := l.memory[:s.size()]
	if kind == device.Uploaded {
		s.gather(stage)
		return l.queue.Write(buffer, offset, stage)
	}
	if err := l.queue.Read(buffer, offset, stage); err != nil {
		return err
	}
	for _, p := range s {
		copy(p.Bytes(), stage[p.offset-offset:])
	}
	return nil
}
