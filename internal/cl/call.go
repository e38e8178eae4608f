// Package cl binds the part of OpenCL 1.2 that this project uses. It loads the system's ICD loader at run time, so a
// program needs no cgo, and starts where there is no OpenCL.
//
// Handles are plain values, and each that a function here creates must be released once. A call in the steady path
// of a launch allocates nothing.
package cl

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A function is an entry point of the loader.
type function struct {
	name    string
	address uintptr
}

var functions []*function

func declare(name string) *function {
	f := &function{name: name}
	functions = append(functions, f)
	return f
}

// serial is held around each call, once it is wanted.
var serial struct {
	sync.Mutex
	wanted atomic.Bool
}

// Serialize makes all later calls run one at a time, for a driver that is not as safe for threads as OpenCL requires.
func Serialize() { serial.wanted.Store(true) }

func (fn *function) enter(args []uintptr) uintptr {
	if serial.wanted.Load() {
		serial.Lock()
		defer serial.Unlock()
	}
	return invoke(fn.address, args)
}

var load = sync.OnceValue(func() error {
	if err := errors.Join(configurePoCL(), configureIntel()); err != nil {
		return err
	}
	lookUp, err := openLoader()
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoLoader, err)
	}
	for _, f := range functions {
		if f.address, err = lookUp(f.name); err != nil {
			return fmt.Errorf("the OpenCL loader is older than version 1.2: %w", err)
		}
	}
	return nil
})

// A frame is heap memory for one call. C is given addresses as integers, which would not follow a moving stack.
type frame struct {
	args   [12]uintptr
	words  [eventWord + 1]uint64
	status Status
	pinner runtime.Pinner
}

// eventWord is the word of a frame that receives an event. Those before it hold arguments.
const eventWord = 6

var frames = sync.Pool{New: func() any { return new(frame) }}

func newFrame() *frame {
	f, _ := frames.Get().(*frame)
	return f
}

func (f *frame) free() {
	f.pinner.Unpin()
	frames.Put(f)
}

// word stores v in the frame, and returns its address. All supported platforms are little-endian, so that is also the
// address of v as a narrower integer.
func (f *frame) word(i int, v uint64) uintptr {
	f.words[i] = v
	return uintptr(unsafe.Pointer(&f.words[i]))
}

// bytes pins b until the frame is freed, and returns its address.
func (f *frame) bytes(b []byte) uintptr {
	if len(b) == 0 {
		return 0
	}
	f.pinner.Pin(&b[0])
	return uintptr(unsafe.Pointer(&b[0]))
}

func (f *frame) text(s string) uintptr { return f.bytes(append([]byte(s), 0)) }

// call calls a function that returns a status.
func (f *frame) call(fn *function, args ...uintptr) error {
	if status := injected(fn); status != Success {
		return &Error{fn.name, status}
	}
	return f.callAlways(fn, args...)
}

func (f *frame) callAlways(fn *function, args ...uintptr) error {
	n := copy(f.args[:], args)
	if status := Status(fn.enter(f.args[:n])); status != Success {
		return &Error{fn.name, status}
	}
	return nil
}

// produce calls a function that returns a value, and stores its status through a last argument.
func (f *frame) produce(fn *function, args ...uintptr) (uintptr, error) {
	if status := injected(fn); status != Success {
		return 0, &Error{fn.name, status}
	}
	n := copy(f.args[:], args)
	f.status, f.args[n] = Success, uintptr(unsafe.Pointer(&f.status))
	value := fn.enter(f.args[:n+1])
	if f.status != Success {
		return 0, &Error{fn.name, f.status}
	}
	return value, nil
}

// create is produce for a handle.
func (f *frame) create(fn *function, args ...uintptr) (uintptr, error) {
	handle, err := f.produce(fn, args...)
	if err == nil {
		created(fn, handle)
	}
	return handle, err
}

func call(fn *function, args ...uintptr) error {
	f := newFrame()
	defer f.free()
	return f.call(fn, args...)
}

// release gives up a handle, if there is one. The handle is gone even if the call fails.
func release(fn *function, handle uintptr) error {
	if handle == 0 {
		return nil
	}
	released(handle)
	f := newFrame()
	defer f.free()
	if err := f.callAlways(fn, handle); err != nil {
		return err
	}
	if status := injected(fn); status != Success {
		return &Error{fn.name, status}
	}
	return nil
}
