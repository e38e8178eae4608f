package cl

import (
	"encoding/binary"
	"errors"
)

// Handles of what exists before any context.
type (
	// A Platform is one vendor's driver.
	Platform uintptr
	// A Device is one processor of a platform.
	Device uintptr
	// A Context holds one device's memory, programs and queues.
	Context uintptr
)

var (
	getPlatformIDs = declare("clGetPlatformIDs")
	getDeviceIDs   = declare("clGetDeviceIDs")
	createContext  = declare("clCreateContext")
	releaseContext = declare("clReleaseContext")
)

// Platforms loads OpenCL, and returns the installed drivers. Having none is not an error.
func Platforms() ([]Platform, error) {
	defer keepSignals()()
	if err := errors.Join(load(), checkMask()); err != nil {
		return nil, err
	}
	return list[Platform](getPlatformIDs, PlatformNotFound)
}

// Devices returns the platform's devices. Having none is not an error.
func (p Platform) Devices() ([]Device, error) {
	defer keepSignals()()
	const allTypes = 0xFFFFFFFF
	return list[Device](getDeviceIDs, DeviceNotFound, uintptr(p), allTypes)
}

func list[H ~uintptr](fn *function, none Status, args ...uintptr) ([]H, error) {
	f := newFrame()
	defer f.free()
	err := f.call(fn, append(args, 0, 0, f.word(0, 0))...)
	n := int(f.words[0])
	if errors.Is(err, none) || err == nil && n == 0 {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	data := make([]byte, 8*n)
	if err := f.call(fn, append(args, uintptr(n), f.bytes(data), 0)...); err != nil {
		return nil, err
	}
	handles := make([]H, n)
	for i := range handles {
		handles[i] = H(binary.LittleEndian.Uint64(data[8*i:]))
	}
	return handles, nil
}

// NewContext returns a context for one device of p.
func (p Platform) NewContext(d Device) (Context, error) {
	defer keepSignals()()
	f := newFrame()
	defer f.free()
	const contextPlatform = 0x1084
	properties := f.word(0, contextPlatform)
	f.words[1], f.words[2] = uint64(p), 0
	handle, err := f.create(createContext, properties, 1, f.word(3, uint64(d)), 0, 0)
	return Context(handle), err
}

// Release gives up the handle.
func (c Context) Release() error { return release(releaseContext, uintptr(c)) }
