package main

import (
	"errors"
	"fmt"

	"github.com/gokernel/gokernel/internal/cl"
)

// A raw is OpenCL as a program would use it by hand.
type raw struct {
	device  cl.Device
	context cl.Context
	queue   cl.Queue
	undo    []func() error
}

// openRaw opens the first device of that name.
func openRaw(name string) (*raw, error) {
	platforms, err := cl.Platforms()
	if err != nil {
		return nil, err
	}
	for _, p := range platforms {
		devices, _ := p.Devices() // a broken platform is not the one that has the device
		for _, d := range devices {
			if found, _ := cl.Get(d, cl.DeviceName); found != name {
				continue
			}
			r := &raw{device: d}
			if r.context, err = p.NewContext(d); err != nil {
				return nil, err
			}
			if r.queue, err = r.context.NewQueue(d, false); err != nil {
				return nil, errors.Join(err, r.context.Release())
			}
			return r, nil
		}
	}
	return nil, fmt.Errorf("there is no OpenCL device %q", name)
}

func (r *raw) buffer(size int) (cl.Buffer, error) {
	b, err := r.context.NewBuffer(size)
	r.undo = append(r.undo, b.Release)
	return b, err
}

// kernel builds source, whose kernel is named f.
func (r *raw) kernel(source string) (cl.Kernel, error) {
	p, err := r.context.Build(r.device, source, "")
	if err != nil {
		return 0, err
	}
	k, err := p.NewKernel("f")
	r.undo = append(r.undo, k.Release, p.Release)
	return k, err
}

// Close releases all that r has made.
func (r *raw) Close() (err error) {
	for _, release := range append(r.undo, r.queue.Release, r.context.Release) {
		err = errors.Join(err, release())
	}
	return err
}
