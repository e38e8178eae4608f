package engine

import (
	"fmt"
	"reflect"

	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/opencl"
)

// LaunchRaw enqueues the kernel of that name, from a program that was built for the device on.
func (q *Queue) LaunchRaw(on *Device, p *opencl.Program, name string, grid device.Box, values []reflect.Value) {
	if !q.enter() {
		return
	}
	defer q.leave()
	q.state.fail(named(name, q.state.launchRaw(on, p, name, grid, values)))
}

func (s *state) launchRaw(on *Device, p *opencl.Program, name string, grid device.Box, values []reflect.Value) error {
	if s.idle() {
		return nil
	}
	stream, ok := s.stream.(*opencl.Stream)
	if !ok || on != s.device {
		return fmt.Errorf("its program was built for %s, and the queue is on %s", on.Describe().Name, s.device.Describe().Name)
	}
	call, err := p.Bind(name, grid, values)
	if err != nil || grid.Empty() {
		return err
	}
	if !p.Retain() {
		return prefixed("its program is closed", ErrClosed)
	}
	s.catchUp(false)
	o := s.newOp(opCall)
	o.call = func() error { return named(name, stream.Call(call, s.stop)) }
	o.undo = func() {
		call.Args.Reset()
		_ = p.Release() // only after the program's own Close can this fail, and nobody is then left to tell
	}
	if err := s.admit(&call.Args, false); err != nil {
		s.recycle(o)
		return err
	}
	s.submit(o)
	return nil
}
