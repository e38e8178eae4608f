package engine

import (
	"errors"
	"fmt"
	"runtime"
)

var (
	errNoQueue = errors.New("the queue is nil, or did not come from runtime.Open; check the error that Open returned")
	errShared  = errors.New("two goroutines used the queue at once, so it dropped work and takes no more; " +
		"open a queue for each goroutine, or share a runtime.Pool")
	errInUse = errors.New("another goroutine is using the queue, and only one may at a time; open a queue for each goroutine, " +
		"and to end another's Wait, cancel its context")
)

func (q *Queue) missing() bool { return q == nil || q.state == nil }

// opened returns the queue's state, for a call that has no error to return.
func (q *Queue) opened() *state {
	if q.missing() {
		panic(fmt.Errorf("gokernel: %w", errNoQueue))
	}
	return q.state
}

// enter begins a call that adds work, and reports whether it may. If so, the call ends with leave.
//
// Nothing tells which goroutine's Wait should hear of work that is dropped here, so all later ones do.
func (q *Queue) enter() bool {
	s := q.opened()
	if s.shared.Load() {
		return false
	}
	if !s.entered.CompareAndSwap(false, true) {
		s.shared.Store(true)
		return false
	}
	return true
}

// enterToWait is enter for Wait and Close, which can return an error, and lose no work by that.
func (q *Queue) enterToWait() error {
	switch {
	case q.missing():
		return errNoQueue
	case !q.state.entered.CompareAndSwap(false, true):
		return errInUse
	}
	return nil
}

func (q *Queue) leave() {
	q.state.entered.Store(false)
	runtime.KeepAlive(q) // or the collector could release the queue in the middle of the call
}
