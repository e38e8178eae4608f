// Package raw is OpenCL as a program would use it by hand, for benchmarks to compare the runtime with.
package raw

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gokernel/gokernel/internal/cl"
)

// A Device has a context and a queue of its own.
type Device struct {
	Queue cl.Queue

	id      cl.Device
	context cl.Context
	undo    []func() error
}

// Open opens the first device of that name. If timed is set, events on its queue have times.
func Open(name string, timed bool) (*Device, error) {
	platforms, err := cl.Platforms()
	if err != nil {
		return nil, err
	}
	for _, p := range platforms {
		devices, _ := p.Devices() // a broken platform is not the one that has the device
		for _, id := range devices {
			if found, _ := cl.Get(id, cl.DeviceName); strings.TrimSpace(found) != name {
				continue
			}
			d := &Device{id: id}
			if d.context, err = p.NewContext(id); err != nil {
				return nil, err
			}
			if d.Queue, err = d.context.NewQueue(id, timed); err != nil {
				return nil, errors.Join(err, d.context.Release())
			}
			return d, nil
		}
	}
	return nil, fmt.Errorf("there is no OpenCL device %q", name)
}

// Buffer allocates memory that lasts until Close.
func (d *Device) Buffer(size int) (cl.Buffer, error) {
	b, err := d.context.NewBuffer(size)
	d.undo = append(d.undo, b.Release)
	return b, err
}

// Kernel builds source, whose kernel is named f.
func (d *Device) Kernel(source string) (cl.Kernel, error) {
	p, err := d.context.Build(d.id, source, "")
	if err != nil {
		return 0, err
	}
	k, err := p.NewKernel("f")
	d.undo = append(d.undo, k.Release, p.Release)
	return k, err
}

// Close releases all that d has made.
func (d *Device) Close() (err error) {
	for _, release := range append(d.undo, d.Queue.Release, d.context.Release) {
		err = errors.Join(err, release())
	}
	return err
}
