//go:build (linux || darwin) && !android && !ios && (amd64 || arm64) && !gokernel_noopencl

package cl

import (
	"cmp"
	"runtime"
	"syscall"

	"github.com/ebitengine/purego"
)

// Linked reports whether this build can call OpenCL.
const Linked = true

func openLoader() (lookUp func(name string) (uintptr, error), err error) {
	names := []string{"libOpenCL.so.1", "libOpenCL.so"}
	if runtime.GOOS == "darwin" {
		names = []string{"/System/Library/Frameworks/OpenCL.framework/OpenCL"}
	}
	for _, name := range names {
		library, failure := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
		if failure == nil {
			return func(name string) (uintptr, error) { return purego.Dlsym(library, name) }, nil
		}
		err = cmp.Or(err, failure)
	}
	return nil, err
}

func invoke(address uintptr, args []uintptr) uintptr {
	result, _, _ := purego.SyscallN(address, args...)
	return result
}

// ThreadStack returns the size of the stack of a thread that a driver starts. A CPU device keeps the private memory
// of a whole group there.
func ThreadStack() int64 {
	if runtime.GOOS == "darwin" {
		return 512 << 10
	}
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_STACK, &limit); err != nil || limit.Cur > 1<<40 {
		return 2 << 20 // what glibc takes when there is no limit
	}
	return int64(limit.Cur)
}
