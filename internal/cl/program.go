package cl

import (
	"errors"
	"fmt"
)

// Handles of code.
type (
	// A Program is built OpenCL C.
	Program uintptr
	// A Kernel is an entry point and its arguments. Only one goroutine at a time may set those and enqueue it.
	Kernel uintptr
)

var (
	createProgram  = declare("clCreateProgramWithSource")
	buildProgram   = declare("clBuildProgram")
	releaseProgram = declare("clReleaseProgram")
	createKernel   = declare("clCreateKernel")
	setKernelArg   = declare("clSetKernelArg")
	releaseKernel  = declare("clReleaseKernel")
)

// ExactDivision is the build option that makes float32 division and square root round as Go's do.
const ExactDivision = "-cl-fp32-correctly-rounded-divide-sqrt"

// Build compiles source for d. The error of a failed build holds the driver's log.
func (c Context) Build(d Device, source, options string) (_ Program, err error) {
	if masked != nil {
		if source, err = masked.admit(source, options); err != nil {
			return 0, err
		}
	}
	defer keepSignals()()
	f := newFrame()
	defer f.free()
	handle, err := f.create(createProgram, uintptr(c), 1, f.word(0, uint64(f.text(source))), 0)
	if err != nil {
		return 0, err
	}
	p := Program(handle)
	if err := f.call(buildProgram, handle, 1, f.word(0, uint64(d)), f.text(options), 0, 0); err != nil {
		log, logErr := Get(build{p, d}, buildLog)
		if log != "" {
			err = fmt.Errorf("%w\n%s", err, log)
		}
		return 0, errors.Join(err, logErr, p.Release())
	}
	return p, nil
}

// Release gives up the handle.
func (p Program) Release() error { return release(releaseProgram, uintptr(p)) }

// NewKernel returns the entry point of that name. Apple's driver finishes compiling only here, and reports a failure
// with a status that OpenCL does not list for the call. That too is a [BuildFailure].
func (p Program) NewKernel(name string) (Kernel, error) {
	f := newFrame()
	defer f.free()
	handle, err := f.create(createKernel, uintptr(p), f.text(name))
	if errors.Is(err, InvalidKernel) {
		err = fmt.Errorf("%w: %w", BuildFailure, err)
	}
	return Kernel(handle), err
}

// SetNumber sets an argument to the low size bytes of bits.
func (k Kernel) SetNumber(index int, bits uint64, size int) error {
	f := newFrame()
	defer f.free()
	return f.call(setKernelArg, uintptr(k), uintptr(index), uintptr(size), f.word(0, bits))
}

// SetBuffer sets a pointer argument.
func (k Kernel) SetBuffer(index int, b Buffer) error { return k.SetNumber(index, uint64(b), 8) }

// SetBytes sets an argument of any size.
func (k Kernel) SetBytes(index int, value []byte) error {
	f := newFrame()
	defer f.free()
	return f.call(setKernelArg, uintptr(k), uintptr(index), uintptr(len(value)), f.bytes(value))
}

// SetLocal gives a local pointer argument that many bytes, which must be at least one.
func (k Kernel) SetLocal(index, size int) error {
	return call(setKernelArg, uintptr(k), uintptr(index), uintptr(size), 0)
}

// Release gives up the handle.
func (k Kernel) Release() error { return release(releaseKernel, uintptr(k)) }
