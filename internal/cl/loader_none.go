//go:build !(linux || darwin || windows) || android || ios || !(amd64 || arm64) || gokernel_noopencl

package cl

import "errors"

// Linked reports whether this build can call OpenCL.
const Linked = false

func openLoader() (lookUp func(name string) (uintptr, error), err error) {
	return nil, errors.New("this program was built with the gokernel_noopencl tag, or for a platform that has only the Go device")
}

// invoke is out of reach, since every handle comes from Platforms.
func invoke(uintptr, []uintptr) uintptr { panic("cl: OpenCL is not linked") }

// ThreadStack returns the size of the stack of a thread that a driver starts.
func ThreadStack() int64 { return 0 }

func keepSignals() (restore func()) { return func() {} }
