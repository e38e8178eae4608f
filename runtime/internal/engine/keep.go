package engine

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// CheckSlice returns an error if the queue's device cannot keep n elements of that type.
func (q *Queue) CheckSlice(element reflect.Type, n int) error {
	size := int64(element.Size())
	switch {
	case n < 0:
		return fmt.Errorf("the length %d is negative", n)
	case size > 0 && int64(n) > 1<<62/size:
		return fmt.Errorf("%w: %d elements of %d bytes are more than any device holds", device.ErrOutOfMemory, n, size)
	}
	return q.opened().device.Describe().CheckSize(int64(n) * size)
}

// Keep makes r kept, which is elements of that type, with the host's bytes if upload is set and zeros otherwise. It
// returns nil if there is nothing to close.
func (q *Queue) Keep(element reflect.Type, r region.Range, upload bool) *kept.Entry {
	if !q.enter() {
		return nil
	}
	defer q.leave()
	s := q.state
	if s.idle() || r.Size == 0 || isScratch(r) {
		return nil
	}
	links := region.HasPointers(element)
	if s.catchUp(links); links {
		e, err := s.keepGraph(element, r)
		s.fail(prefixed("Keep", err))
		return e
	}
	var m *kept.Memory
	e, created, err := s.device.Describe().Kept.Hold(r, nil, func() (_ *kept.Memory, err error) {
		if m, err = s.device.backend.NewMemory(r.Start(), r.Size); err != nil {
			return nil, err
		}
		if m.Retain(); s.Check {
			if m.Watch(); upload {
				s.exchange(device.Copy{Memory: m, Host: r})
			}
		}
		return m, nil
	})
	if !created {
		s.fail(prefixed("Keep", err))
		return e
	}
	if !upload {
		r = region.Range{}
	}
	s.submitCall(true, func() error {
		defer m.Release()
		return s.stream.Keep(m, r, s.stop)
	})
	return e
}

// exchange notes, for a queue that checks, that host and device will agree on some memory.
func (s *state) exchange(c device.Copy) {
	switch {
	case !s.Check:
	case s.hostWrites.Overlaps(c.Host):
		s.exchanged = append(s.exchanged, c) // its bytes are not there yet
	default:
		c.Memory.Agree(c.Host)
	}
}

var errUnkept = errors.New("the slice is not kept on this device; only memory from Keep or Make needs it")

// Put enqueues a copy to the device of r, which is elements of that type, and of all that they reach.
func (q *Queue) Put(element reflect.Type, r region.Range) {
	if !q.enter() {
		return
	}
	defer q.leave()
	q.state.fail(prefixed("Put", q.state.copy(opPut, element, r)))
}

// Get enqueues a copy from the device, of the same memory as a Put.
func (q *Queue) Get(element reflect.Type, r region.Range) {
	if !q.enter() {
		return
	}
	defer q.leave()
	q.state.fail(prefixed("Get", q.state.copy(opGet, element, r)))
}

func (s *state) copy(kind opKind, element reflect.Type, r region.Range) error {
	if s.idle() || r.Size == 0 {
		return nil
	}
	s.catchUp(region.HasPointers(element))
	m, err := s.device.Describe().Kept.Find(r)
	if err != nil {
		return err
	}
	if m == nil {
		return errUnkept
	}
	if m.Graph != nil && region.HasPointers(element) {
		if kind == opPut {
			return s.putGraph(m, element, r)
		}
		return s.getGraph(m, element, r)
	}
	if kind == opGet && m.Torn(r) {
		m.Release()
		return kept.ErrTorn
	}
	if err = s.claim(kind == opPut, r); err == nil && kind == opPut {
		err = s.claimGraph(m, false)
	}
	if err != nil {
		m.Release()
		return err
	}
	m.Rewrite(m.Offset(r.Start()), r.Size)
	o := s.newOp(kind)
	o.copy = device.Copy{Memory: m, Offset: m.Offset(r.Start()), Host: r}
	s.exchange(o.copy)
	s.submit(o)
	return nil
}
