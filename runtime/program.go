package runtime

import (
	"fmt"
	"reflect"
	goruntime "runtime"
	"strings"
	"sync/atomic"

	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/opencl"
)

// A Program is OpenCL C of your own, built for one device. It is safe for concurrent use.
//
// Its kernels run on the same queues and kept slices as generated ones, but nothing checks what they do.
type Program struct {
	device  *Device
	program *opencl.Program
	closed  atomic.Bool
	cleanup goruntime.Cleanup
}

// LocalBytes is the argument for a parameter that is a local pointer: that much memory for each group.
type LocalBytes int

// Build compiles OpenCL C, with options such as "-DN=4". The error of a failed build holds the driver's log.
func (d *Device) Build(source string, options ...string) (*Program, error) {
	backend, ok := d.core().Backend().(*opencl.Device)
	if !ok {
		return nil, fmt.Errorf("%v cannot run OpenCL C; choose another device", d)
	}
	built, err := backend.Build(source, strings.Join(options, " "))
	if err != nil {
		return nil, fmt.Errorf("building for %v: %w", d, err)
	}
	p := &Program{device: d, program: built}
	p.cleanup = goruntime.AddCleanup(p, func(built *opencl.Program) { _ = built.Release() }, built)
	return p, nil
}

// Kernels describes the program's kernels.
func (p *Program) Kernels() []KernelInfo { return kernelInfos(p.program.Kernels()) }

// Launch enqueues the kernel of that name, with one work-item for each item of the grid.
//
// The arguments are checked against the kernel's parameters. A global or constant pointer takes a slice or a pointer,
// and counts as written unless it is const. A local pointer takes [LocalBytes]. A number takes the Go type of the
// same width and sign, a vector an array, and a struct a Go struct of the same layout.
func (p *Program) Launch(q *Queue, name string, grid Grid, args ...any) {
	defer goruntime.KeepAlive(p)
	if p.closed.Load() {
		q.core().Fail(fmt.Errorf("kernel %s: its program is closed: %w", name, ErrClosed))
		return
	}
	values := make([]reflect.Value, len(args))
	for i, arg := range args {
		if n, ok := arg.(LocalBytes); ok {
			arg = opencl.Local(n)
		}
		values[i] = reflect.ValueOf(arg)
	}
	q.core().LaunchRaw(p.device.core(), p.program, name, device.Grid(grid).Box(), values)
}

// Close releases the program, after the launches already queued. Closing again does nothing, and the collector
// releases a program that is dropped.
func (p *Program) Close() error {
	if p == nil || p.closed.Swap(true) {
		return nil
	}
	p.cleanup.Stop()
	defer goruntime.KeepAlive(p)
	return p.program.Release()
}
