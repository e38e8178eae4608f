// Package device is the contract between a queue and the two kinds of device, OpenCL and Go.
//
// A call that may wait takes a channel named stop, which may be nil. Once that is closed, the call returns
// [context.Canceled] as soon as it is safe to, and the stream must be abandoned.
package device

import (
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A Kind is runtime.Kind. The best comes first.
type Kind int

// The kinds.
const (
	GPU Kind = iota
	Accelerator
	CPU
	Go
)

// Info is runtime.Info, which documents it, without the platform.
type Info struct {
	Vendor, Driver, Version            string
	ComputeUnits                       int
	Memory, MaxAllocation, LocalMemory int64
	MaxGroup                           int
	MaxGroupSize                       [3]int
	SharedMemory                       bool
	Float64, Atomics64, ExactDivision  bool
	Extensions                         []string
}

// Platform is runtime.Platform.
type Platform struct {
	Name, Vendor, Version string
	Extensions            []string
}

// A Description is what is known of a device before it is opened, and the memory kept on it since.
type Description struct {
	Name     string
	Kind     Kind
	Info     Info
	Platform Platform
	Kept     kept.Table
}

// DenySharedMemory makes the device copy arguments as if it had memory of its own. It is for tests.
func (d *Description) DenySharedMemory() { d.Info.SharedMemory = false }

// CheckSize returns an error if the device cannot hold that many bytes in one piece.
func (d *Description) CheckSize(bytes int64) error {
	if bytes > d.Info.MaxAllocation {
		return Unfitf("%w: %d bytes in one piece are more than the limit of %d on %s; work in parts, as runtime.Pool does",
			ErrOutOfMemory, bytes, d.Info.MaxAllocation, d.Name)
	}
	return nil
}

// KernelInfo is runtime.KernelInfo.
type KernelInfo struct {
	Name, Variant              string
	MaxGroup, GroupMultiple    int
	LocalMemory, PrivateMemory int64
}

// A Device runs kernels. It is safe for concurrent use.
type Device interface {
	Describe() *Description

	// NewStream returns a stream that reports to log.
	NewStream(options Options, log *Log) (Stream, error)

	// NewMemory returns memory for those host addresses, which a stream's Keep completes unless it is scratch.
	NewMemory(base, size uintptr) (*kept.Memory, error)

	// Compile builds each variant of k that a launch could take.
	Compile(k *Kernel, stop <-chan struct{}) ([]KernelInfo, error)
}

// Options are the choices that a stream is opened with.
type Options struct {
	Variant string // the name of the variant to prefer
	Heap    int64  // the most bytes for a launch's stacks and allocations; 0 leaves it to the device
	Serial  bool   // the Go device runs one item at a time
	Sure    bool   // a launch is unfit if software might fault on it, since another device can take it
}

// A Stream does one queue's work, in order, for one goroutine at a time.
type Stream interface {
	// TryLaunch is Launch if that would return at once. Otherwise it does nothing, and reports false.
	TryLaunch(l *Launch) (bool, error)
	Launch(l *Launch, stop <-chan struct{}) error

	// Keep gives new memory its first contents, which are zeros if host is empty, and makes it ready. Like Put, it
	// takes effect even if stop is closed, as far as [GraceBytes] go; it may then be done after it returns.
	Keep(m *kept.Memory, host region.Range, stop <-chan struct{}) error

	// KeepGraph is Keep for a graph, whose contents it gathers from the host's memory. It holds no copy on the way.
	KeepGraph(m *kept.Memory, stop <-chan struct{}) error

	// Prompt reports whether a Put or Get would return at once.
	Prompt(c Copy) bool
	Put(c Copy, stop <-chan struct{}) error
	Get(c Copy, stop <-chan struct{}) error

	// Finish completes all work, and brings back what it wrote. It returns a *Fault if there was one.
	Finish(stop <-chan struct{}) error

	// Abandon gives up the work since the last Finish, and returns once none of it will touch host memory.
	Abandon()

	// Close follows a Finish or an Abandon.
	Close() error
}

// A Copy is a part of kept memory, and the host memory that it comes from or goes to.
type Copy struct {
	Memory *kept.Memory
	Offset int // in the storage
	Host   region.Range
}
