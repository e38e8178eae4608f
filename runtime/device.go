package runtime

import (
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/engine"
)

// A Device runs kernels. There is one value for each, so devices compare with ==. It is safe for concurrent use.
type Device engine.Device

func (d *Device) core() *engine.Device { return (*engine.Device)(d) }

// A Kind is a class of devices.
type Kind int

// The kinds, best first.
const (
	GPU         Kind = iota
	Accelerator      // another OpenCL device
	CPU              // the host's cores, through OpenCL
	Go               // the host's cores, through goroutines
)

// String returns the constant's name.
func (k Kind) String() string {
	if k < GPU || k > Go {
		return fmt.Sprintf("Kind(%d)", int(k))
	}
	return [...]string{"GPU", "Accelerator", "CPU", "Go"}[k]
}

// MarshalText returns the constant's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// Info describes a device. Sizes are in bytes.
type Info struct {
	Vendor, Driver, Version string
	Platform                Platform

	ComputeUnits  int
	Memory        int64  // 0 if unknown
	MaxAllocation int64  // the largest slice
	LocalMemory   int64  // of one group
	MaxGroup      int    // items in a group
	MaxGroupSize  [3]int // in each dimension
	SharedMemory  bool   // the device's memory is the host's

	// What the hardware has; software stands in for the rest. ExactDivision is float32 division and square root that round
	// as Go's do.
	Float64, Atomics64, ExactDivision bool

	Extensions []string
}

// A Platform is one vendor's driver.
type Platform struct {
	Name, Vendor, Version string
	Extensions            []string
}

// Devices returns the devices, best first. The last is always the Go device. A driver that is missing or reports an
// error only shortens the list, and [Diagnose] explains it. Drivers run in this process, so one that crashes or hangs
// takes the program with it; "gokernel devices" names such a driver.
func Devices() ([]*Device, error) { return public(engine.All()), nil }

func public(devices []*engine.Device) []*Device {
	list := make([]*Device, len(devices))
	for i, d := range devices {
		list[i] = (*Device)(d)
	}
	return list
}

// Name returns the name that the driver gives the device, or "Go".
func (d *Device) Name() string { return d.core().Describe().Name }

// Kind returns the device's class.
func (d *Device) Kind() Kind {
	return [...]Kind{device.GPU: GPU, device.Accelerator: Accelerator, device.CPU: CPU, device.Go: Go}[d.core().Describe().Kind]
}

// String returns the device's name and kind.
func (d *Device) String() string { return fmt.Sprintf("%s (%v)", d.Name(), d.Kind()) }

// Info returns the device's limits and abilities.
func (d *Device) Info() Info {
	in, platform := &d.core().Describe().Info, Platform(d.core().Describe().Platform)
	platform.Extensions = slices.Clone(platform.Extensions)
	return Info{
		Vendor: in.Vendor, Driver: in.Driver, Version: in.Version, Platform: platform,
		ComputeUnits: in.ComputeUnits, Memory: in.Memory, MaxAllocation: in.MaxAllocation, LocalMemory: in.LocalMemory,
		MaxGroup: in.MaxGroup, MaxGroupSize: in.MaxGroupSize, SharedMemory: in.SharedMemory,
		Float64: in.Float64, Atomics64: in.Atomics64, ExactDivision: in.ExactDivision,
		Extensions: slices.Clone(in.Extensions),
	}
}
