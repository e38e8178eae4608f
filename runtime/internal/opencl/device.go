package opencl

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// maxIdleWorkspaces bounds what closed queues leave for later ones.
const maxIdleWorkspaces = 64

// A Device is an OpenCL device. Its context and programs last as long as the process.
type Device struct {
	device.Description
	platform  cl.Platform
	id        cl.Device
	alignment uintptr // of a buffer's start
	eager     bool    // the driver starts each command without a flush
	exact     bool    // buffers are not rounded up, since the device is there to find accesses past their ends

	macros []string // options that tell generated code of the driver's instructions and faults

	mu      sync.Mutex
	context cl.Context // set by open
	idle    []*workspace

	busy atomic.Int64 // how many command queues are

	pool       pool
	copyQueues copyQueues
	programs   sync.Map // of a *format.Variant, or of mirrorEntry: its *build
}

// Describe implements [device.Device].
func (d *Device) Describe() *device.Description { return &d.Description }

func (d *Device) open() (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.context == 0 {
		d.context, err = d.platform.NewContext(d.id)
	}
	return err
}

// NewMemory implements [device.Device]. The first stream to use the memory allocates it.
func (d *Device) NewMemory(base, size uintptr) (*kept.Memory, error) {
	m := kept.New(base, size)
	if err := d.CheckSize(int64(m.Room())); err != nil {
		return nil, err
	}
	return m, nil
}

// idleWorkspace returns a workspace that a closed queue has left, or nil.
func (d *Device) idleWorkspace(timed bool) *workspace {
	d.mu.Lock()
	defer d.mu.Unlock()
	for i, w := range slices.Backward(d.idle) {
		if w.queue.timed == timed {
			d.idle = slices.Delete(d.idle, i, i+1)
			return w
		}
	}
	return nil
}

func (d *Device) returnWorkspace(w *workspace) {
	w.queue.log = nil
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.idle) < maxIdleWorkspaces {
		d.idle = append(d.idle, w)
		return
	}
	// This waits for the device. If it fails, a sick driver shows in the next call.
	go func() { _ = w.destroy() }()
}

// Trim releases all that the device holds only for reuse, apart from programs.
func (d *Device) Trim() error {
	d.mu.Lock()
	idle := d.idle
	d.idle = nil
	d.mu.Unlock()
	err := errors.Join(d.pool.trim(), d.copyQueues.trim())
	for _, w := range idle {
		err = errors.Join(err, w.destroy())
	}
	return err
}

// explain adds to a driver's error that the device is lost, if it is. OpenCL has no code for that, and drivers use
// many, so it tries the simplest work on a fresh queue.
func (d *Device) explain(err error) error {
	if _, driver := errors.AsType[*cl.Error](err); !driver || errors.Is(err, device.ErrLost) {
		return err
	}
	if probe := d.probe(); probe == nil || errors.Is(err, device.ErrOutOfMemory) && exhausted(probe) {
		return err
	}
	return fmt.Errorf("%w: %s no longer responds; open another device, or restart the program: %w", device.ErrLost, d.Name, err)
}

func (d *Device) probe() (err error) {
	q, err := d.context.NewQueue(d.id, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, q.Release()) }()
	done, err := q.Marker()
	if err != nil {
		return err
	}
	return errors.Join(q.Finish(), done.Release())
}

// inPlace reports whether the device can work on host memory itself.
func (d *Device) inPlace() bool { return d.Kind == device.CPU && d.Info.SharedMemory }
