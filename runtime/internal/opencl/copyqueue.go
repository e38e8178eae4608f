package opencl

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/runtime/internal/channel"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// A driver copies Go's memory at the speed of one core. So a large copy is cut into segments, which goroutines take
// through pinned memory, each on a copy queue of its own. A command costs NVIDIA's driver about 65 µs however many queues
// there are, so smaller segments are slower. Larger ones would leave too few queues within 128 MiB.
const (
	maxCopyQueues = 15
	queuesPerCopy = 12
	queuesPerFill = 14 // making pieces takes more of a core than copying does
	segmentSize   = 8 << 20
)

// pinned is host memory that the device copies from and to at full speed.
type pinned struct {
	buffer cl.Buffer
	memory []byte
}

func (p *pinned) pin(c cl.Context, q cl.Queue, size int) (err error) {
	if p.buffer, err = c.NewPinned(size); err == nil {
		p.memory, err = q.Map(p.buffer, 0, size, true)
	}
	return err
}

// unpin waits for the commands of q, and releases the memory.
func (p *pinned) unpin(q cl.Queue) (err error) {
	if p.memory != nil {
		err = q.Unmap(p.buffer, p.memory)
	}
	if q != 0 {
		err = errors.Join(err, q.Finish())
	}
	return errors.Join(err, p.buffer.Release())
}

// A copyQueue is a command queue for large copies, with pinned memory if it has needed any.
type copyQueue struct {
	handle cl.Queue
	pinned
}

func (q *copyQueue) destroy() error { return errors.Join(q.unpin(q.handle), q.handle.Release()) }

type copyQueues struct {
	slots chan struct{}
	mu    sync.Mutex
	idle  []*copyQueue
}

func (s *copyQueues) init() { s.slots = make(chan struct{}, maxCopyQueues) }

func (s *copyQueues) trim() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, q := range s.idle {
		err = errors.Join(err, q.destroy())
	}
	s.idle = nil
	return err
}

// takeCopyQueue returns a copy queue, with pinned memory if asked, for finishCopies to take back.
func (d *Device) takeCopyQueue(pinned bool, stop <-chan struct{}) (*copyQueue, error) {
	s := &d.copyQueues
	if channel.Closed(stop) {
		return nil, context.Canceled
	}
	select {
	case s.slots <- struct{}{}:
	case <-stop:
		return nil, context.Canceled
	}
	q := s.takeIdle()
	if q.handle != 0 && (!pinned || q.memory != nil) {
		return q, nil
	}
	return obtain(stop, func() (_ *copyQueue, err error) {
		if q.handle == 0 {
			q.handle, err = d.context.NewQueue(d.id, false)
		}
		if err == nil && pinned {
			err = q.pin(d.context, q.handle, segmentSize)
		}
		if err != nil {
			return nil, d.finishCopies(q, err)
		}
		return q, nil
	}, s.giveBack)
}

// takeIdle returns an idle queue, or else one without a handle.
func (s *copyQueues) takeIdle() (q *copyQueue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := len(s.idle)
	if n == 0 {
		return new(copyQueue)
	}
	q, s.idle = s.idle[n-1], s.idle[:n-1]
	return q
}

func (s *copyQueues) giveBack(q *copyQueue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, q)
	<-s.slots
}

// finishCopies waits for the commands of q, and takes it back. Err is from enqueuing them.
func (d *Device) finishCopies(q *copyQueue, err error) error {
	if err == nil {
		err = q.handle.Finish()
	}
	if err == nil {
		d.copyQueues.giveBack(q)
		return nil
	}
	err = errors.Join(err, q.destroy())
	<-d.copyQueues.slots
	return err
}

// onCopyQueue calls f with a copy queue, and waits for the commands that it enqueues.
func (d *Device) onCopyQueue(pinned bool, stop <-chan struct{}, f func(*copyQueue) error) error {
	q, err := d.takeCopyQueue(pinned, stop)
	if err != nil {
		return err
	}
	return d.finishCopies(q, f(q))
}

func (d *Device) zero(b cl.Buffer, offset, size int) error {
	return d.onCopyQueue(false, nil, func(q *copyQueue) error { return q.handle.Zero(b, offset, size) })
}

// awaitTurn waits until the device runs a command, if kernels may be filling it. It comes before a call that cannot be
// stopped. A GPU with memory of its own copies beside its kernels, and has no need of it.
func (d *Device) awaitTurn(stop <-chan struct{}) error {
	if stop == nil || d.busy.Load() == 0 || d.Kind != device.CPU && !d.Info.SharedMemory {
		return nil
	}
	if channel.Closed(stop) {
		return context.Canceled
	}
	return detach(stop, func() error {
		var marker cl.Event
		err := d.onCopyQueue(false, stop, func(q *copyQueue) (err error) {
			marker, err = q.handle.Marker()
			return err
		})
		return errors.Join(err, marker.Release())
	})
}

// staged reports whether a segment goes through pinned memory, where that does not only add a copy.
func (d *Device) staged(s segment) bool { return !d.Info.SharedMemory || len(s) > 1 }

// copySegments copies to or from extents that no command is using, and returns when that is done.
func (d *Device) copySegments(kind device.EventKind, segments []segment, stop <-chan struct{}) error {
	if err := d.awaitTurn(stop); err != nil {
		return err
	}
	pinned := slices.ContainsFunc(segments, d.staged)
	if len(segments) == 1 {
		return d.onCopyQueue(pinned, stop, func(q *copyQueue) error { return d.copySegment(q, kind, segments[0]) })
	}
	return d.onCopyQueues(len(segments), queuesPerCopy, pinned, stop, func(q *copyQueue, i int) error { return d.copySegment(q, kind, segments[i]) })
}

// A firstError is that of several goroutines.
type firstError struct{ err atomic.Pointer[error] }

func (f *firstError) note(err error) {
	if err != nil {
		first := err // only a failure allocates
		f.err.CompareAndSwap(nil, &first)
	}
}

func (f *firstError) get() error {
	if err := f.err.Load(); err != nil {
		return *err
	}
	return nil
}

// onCopyQueues is onCopyQueue for each number below n, on up to that many queues at once.
func (d *Device) onCopyQueues(n, queues int, pinned bool, stop <-chan struct{}, f func(q *copyQueue, i int) error) error {
	var (
		next    atomic.Int64
		failure firstError
		workers sync.WaitGroup
	)
	// A worker holds a queue for many segments, so that its memory stays in one core's cache, but not for so many that
	// other copies starve.
	batch := func(q *copyQueue) error {
		for range 32 {
			i := next.Add(1) - 1
			if done := i >= int64(n) || failure.get() != nil; done {
				break
			}
			if channel.Closed(stop) {
				failure.note(context.Canceled)
			} else if err := f(q, int(i)); err != nil {
				return err
			}
		}
		return nil
	}
	for range min(n, runtime.GOMAXPROCS(0), queues) {
		workers.Go(func() {
			for next.Load() < int64(n) && failure.get() == nil {
				failure.note(d.onCopyQueue(pinned, stop, batch))
			}
		})
	}
	workers.Wait()
	return failure.get()
}

func (d *Device) copySegment(q *copyQueue, kind device.EventKind, s segment) error {
	buffer, offset, stage := s[0].block.Buffer, s[0].offset, q.memory
	if !d.staged(s) {
		if kind == device.Uploaded {
			return q.handle.Write(buffer, offset, s[0].Bytes())
		}
		if overwritable(s[0].Bytes()) {
			return q.handle.Read(buffer, offset, s[0].Bytes())
		}
		stage = make([]byte, s.size())
	}
	stage = stage[:s.size()]
	if kind == device.Uploaded {
		s.gather(stage)
		return q.handle.Write(buffer, offset, stage)
	}
	if err := q.handle.Read(buffer, offset, stage); err != nil {
		return err
	}
	for _, p := range s {
		deliver(p.Bytes(), stage[p.offset-offset:])
	}
	return nil
}
