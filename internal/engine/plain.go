package engine

import (
	"errors"
	"runtime"

	"github.com/gokernel/gokernel/internal/godevice"
	"github.com/gokernel/gokernel/internal/region"
)

var errNotGo = errors.New("plain Go runs only on the Go device")

// View returns the memory that the Go device works on for r, and counts as a launch that reads or writes it.
func (q *Queue) View(r region.Range, written bool) region.Range {
	defer runtime.KeepAlive(q)
	view, err := q.state.view(r, written)
	if err != nil {
		q.state.fail(prefixed("a slice", err))
		return r
	}
	return view
}

func (s *state) view(r region.Range, written bool) (region.Range, error) {
	if s.idle() || r.Size == 0 || isScratch(r) {
		return r, nil
	}
	if s.device != Go() {
		return r, errNotGo
	}
	m, err := s.find(r)
	if err == nil && written {
		err = s.claim(m != nil, r)
	}
	if m == nil {
		return r, err
	}
	defer m.Release() // the collector frees this device's memory, so the view is enough to hold it
	if s.changed(m, r) {
		return r, errNoPut
	}
	if !m.Idle() {
		s.submitCall(false, func() error { return m.Await(s.stop) })
	}
	return godevice.View(m, r), err
}

// Do enqueues calls of f for each of the parts, which the Go device runs on all cores.
func (q *Queue) Do(name string, parts int, f func(part int)) {
	defer runtime.KeepAlive(q)
	s := q.state
	if s.idle() || parts <= 0 {
		return
	}
	stream, ok := s.stream.(*godevice.Stream)
	if !ok {
		s.fail(named(name, errNotGo))
		return
	}
	s.submitCall(false, func() error { return named(name, stream.Do(name, parts, f, s.stop)) })
}
