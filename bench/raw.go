package main

import (
	"embed"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
	"unsafe"

	"github.com/gokernel/gokernel/internal/cl"
)

//go:embed baselines/*.cl
var baselines embed.FS

// raw is a device, without the runtime.
type raw struct {
	device  cl.Device
	context cl.Context
	queue   cl.Queue
}

func openRaw(name string) (*raw, error) {
	platforms, err := cl.Platforms()
	failures := []error{fmt.Errorf("no OpenCL device is called %s", name), err}
	for _, p := range platforms {
		devices, err := p.Devices()
		failures = append(failures, err)
		for _, d := range devices {
			if found, err := cl.Get(d, cl.DeviceName); err != nil || strings.TrimSpace(found) != name {
				continue
			}
			context, err := p.NewContext(d)
			if err != nil {
				return nil, err
			}
			queue, err := context.NewQueue(d, true)
			if err != nil {
				return nil, errors.Join(err, context.Release())
			}
			return &raw{d, context, queue}, nil
		}
	}
	return nil, errors.Join(failures...)
}

func (w *raw) close() error { return errors.Join(w.queue.Release(), w.context.Release()) }

// An argument sets a parameter of a hand-written kernel.
type argument func(k cl.Kernel, index int) error

func number(bits uint64, size int) argument {
	return func(k cl.Kernel, index int) error { return k.SetNumber(index, bits, size) }
}

func i32(n int) argument     { return number(uint64(n), 4) }
func f32(x float32) argument { return number(uint64(math.Float32bits(x)), 4) }
func f64(x float64) argument { return number(math.Float64bits(x), 8) }

// An array is on the device twice, once for each side.
type array[T any] struct {
	kept   []T
	buffer cl.Buffer
}

func (a array[T]) arg(k cl.Kernel, index int) error { return k.SetBuffer(index, a.buffer) }

func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

func share[T any](r *rig, s []T) array[T] {
	buffer, err := r.raw.context.NewBuffer(len(bytesOf(s)))
	if r.check(err); err == nil {
		r.releases = append(r.releases, buffer.Release)
		r.check(r.raw.queue.Write(buffer, 0, bytesOf(s)))
	}
	return array[T]{keep(r, s), buffer}
}

// baseline builds the benchmark's hand-written kernel, in the float mode of generated ones.
func (r *rig) baseline(args []argument) (k cl.Kernel) {
	source, err := baselines.ReadFile("baselines/" + r.name + ".cl")
	if !r.check(err) {
		return k
	}
	program, err := r.raw.context.Build(r.raw.device, "#pragma OPENCL FP_CONTRACT OFF\n"+string(source), cl.ExactDivision)
	if !r.check(err) {
		return k
	}
	r.releases = append(r.releases, program.Release)
	if k, err = program.NewKernel(r.name); !r.check(err) {
		return k
	}
	r.releases = append(r.releases, k.Release)
	for i, set := range args {
		r.check(set(k, i))
	}
	return k
}

// rawTrial returns a trial of one command's device time.
func (r *rig) rawTrial(enqueue func(done *cl.Event) error) trial {
	return func() time.Duration {
		var done cl.Event
		if !r.check(enqueue(&done)) {
			return 0
		}
		r.check(done.Wait())
		times, err := done.Times()
		r.check(errors.Join(err, done.Release()))
		return times.End - times.Start
	}
}
