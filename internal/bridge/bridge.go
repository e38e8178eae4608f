// Package bridge lets the module's own packages use what Go keeps them from importing: the parts of the runtime under
// runtime/internal. Package gen1, which every package with kernels imports, fills in the variables.
package bridge

import (
	"reflect"
	"unsafe"

	"github.com/gokernel/gokernel/runtime"
)

// A Queue is what collectives need of a queue beyond its public methods.
type Queue interface {
	// Fail makes err the error of the next Wait, unless earlier work fails.
	Fail(err error)

	// Scratch returns the address of n elements of device memory in a slot. If they cannot be had, the queue fails.
	Scratch(slot int, element reflect.Type, n int) unsafe.Pointer
}

// A Device is what tests need of an OpenCL device beyond its public methods.
type Device interface {
	// Trim releases the buffers that no launch is using.
	Trim() error

	// DenySharedMemory makes the device copy arguments, as a GPU must.
	DenySharedMemory()
}

var (
	// QueueOf returns the inside of a queue.
	QueueOf func(*runtime.Queue) Queue

	// Elastic returns a line of groups, whose size a device cuts down to what the compiled kernel allows.
	Elastic func(runtime.Grid) runtime.Grid

	// OpenCL returns the OpenCL devices by name, in the order of their discovery.
	OpenCL func() (names []string, devices []Device)
)
