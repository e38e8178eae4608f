//go:build (amd64 || arm64) && !gokernel_noopencl

package cl

import (
	"cmp"
	"os"
	"path/filepath"
	"syscall"
)

// Linked reports whether this build can call OpenCL.
const Linked = true

func openLoader() (lookUp func(name string) (uintptr, error), err error) {
	// A bare name would also be looked for in the working folder.
	library, err := syscall.LoadLibrary(filepath.Join(cmp.Or(os.Getenv("SystemRoot"), `C:\Windows`), "System32", "OpenCL.dll"))
	if err != nil {
		return nil, os.NewSyscallError("loading OpenCL.dll", err)
	}
	return func(name string) (uintptr, error) { return syscall.GetProcAddress(library, name) }, nil
}

func invoke(address uintptr, args []uintptr) uintptr {
	result, _, _ := syscall.SyscallN(address, args...)
	return result
}

// ThreadStack returns the size of the stack of a thread that a driver starts.
func ThreadStack() int64 { return 1 << 20 }

func keepSignals() (restore func()) { return func() {} }
