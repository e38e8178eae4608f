package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/gokernel/gokernel/runtime/internal/channel"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// An op is a piece of work. The frequent kinds are plain data, so that they need no allocation.
type op struct {
	kind   opKind
	next   *op
	kernel *Kernel
	launch *device.Launch // nil unless it is an opLaunch
	copy   device.Copy    // holds a reference to its memory
	call   func() error
	undo   func() // follows the call, or its dropping

	notOnGo bool // the launch reads variables that may have changed since
}

type opKind int

const (
	opLaunch opKind = iota
	opPut
	opGet
	opCall   // dropped, like a launch, after an error or a stop
	opAlways // a call that is never dropped
)

// maxSpares bounds the ops in a spareOps.
const maxSpares = 64

// spareOps is a list of ops that a queue holds for reuse.
type spareOps struct {
	first *op
	count int
}

// sparesFor returns the list for a kind of op. Launches have their own, being several times as large as the rest.
func (s *state) sparesFor(kind opKind) *spareOps {
	if kind == opLaunch {
		return &s.spareLaunches
	}
	return &s.spareOthers
}

func (s *state) newOp(kind opKind) *op {
	s.mu.Lock()
	defer s.mu.Unlock()
	spares := s.sparesFor(kind)
	o := spares.first
	switch {
	case o == nil && kind == opLaunch:
		return &op{kind: kind, launch: new(device.Launch)}
	case o == nil:
		return &op{kind: kind}
	}
	spares.first, spares.count = o.next, spares.count-1
	o.kind, o.next, o.notOnGo = kind, nil, false
	return o
}

func (s *state) recycle(o *op) {
	if o.kernel != nil {
		o.kernel.Recycle(o.launch.Args.Spans[0].Ptr)
	}
	if o.launch != nil {
		o.launch.Args.Reset()
	}
	if o.copy.Memory != nil {
		o.copy.Memory.Release()
	}
	if o.undo != nil {
		o.undo()
	}
	o.kernel, o.copy, o.call, o.undo = nil, device.Copy{}, nil, nil
	s.mu.Lock()
	defer s.mu.Unlock()
	if spares := s.sparesFor(o.kind); spares.count < maxSpares {
		o.next, spares.first, spares.count = spares.first, o, spares.count+1
	}
}

func (s *state) isRunning() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.running
}

func (s *state) submitCall(always bool, call func() error) {
	o := s.newOp(opCall)
	if o.call = call; always {
		o.kind = opAlways
	}
	s.submit(o)
}

// submit does the work now if that takes no waiting, and otherwise adds it to the backlog.
func (s *state) submit(o *op) {
	if !s.isRunning() && s.try(o) {
		s.recycle(o)
		return
	}
	if o.kind == opLaunch && s.isRunning() {
		s.spans.Stow(&o.launch.Args)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.head == nil {
		s.head = o
	} else {
		s.tail.next = o
	}
	s.tail = o
	if !s.running {
		s.running = true
		go s.runner()
	}
}

func (s *state) try(o *op) bool {
	switch {
	case s.Serial && s.device == Go(), // a debugger then shows the launcher's caller below the kernel
		s.dropped(o),
		(o.kind == opPut || o.kind == opGet) && s.stream.Prompt(o.copy):
		s.do(o)
		return true
	case o.kind == opLaunch:
		done, err := s.stream.TryLaunch(o.launch)
		if s.Fallbacks != nil && unfit(err) {
			return false // nothing has run, and falling back takes waiting
		}
		s.note(named(o.launch.Kernel.Name, err))
		return done
	}
	return false
}

func (s *state) runBacklog() {
	for {
		s.mu.Lock()
		o := s.head
		if o == nil {
			s.running, s.tail = false, nil
			s.mu.Unlock()
			break
		}
		s.head = o.next
		s.mu.Unlock()
		s.do(o)
		s.recycle(o)
	}
	select {
	case s.runnerEnded <- struct{}{}:
	default:
	}
}

// join waits until there is no runner. It reports false if done is closed first.
func (s *state) join(done <-chan struct{}) bool {
	for s.isRunning() {
		select {
		case <-s.runnerEnded:
		case <-done:
			return false
		}
	}
	return true
}

// dropped reports whether o is not to run. Uploads to kept memory always run, since they outlast an error.
func (s *state) dropped(o *op) bool {
	if o.kind == opPut || o.kind == opAlways {
		return false
	}
	return channel.Closed(s.stop) || s.err != nil && o.kind != opGet
}

func (s *state) do(o *op) {
	if s.dropped(o) {
		return
	}
	switch o.kind {
	case opLaunch:
		o.launch.Args.Unstow()
		err := s.stream.Launch(o.launch, s.stop)
		if err != nil && s.Fallbacks != nil {
			err = s.fallBack(o, err)
		}
		if err == nil {
			err = s.applyEdits(&o.launch.Args)
		}
		s.note(named(o.launch.Kernel.Name, err))
	case opPut:
		s.note(prefixed("Put", s.stream.Put(o.copy, s.stop)))
	case opGet:
		s.note(prefixed("Get", s.stream.Get(o.copy, s.stop)))
	case opCall, opAlways:
		s.note(o.call())
	}
}

func (s *state) note(err error) {
	if s.err == nil && !errors.Is(err, context.Canceled) {
		s.err = err
	}
}

func prefixed(what string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", what, err)
}

// named adds a kernel's name to an error. A fault has it already.
func named(kernel string, err error) error {
	if _, fault := errors.AsType[*device.Fault](err); fault || err == nil {
		return err
	}
	return fmt.Errorf("kernel %s: %w", kernel, err)
}
