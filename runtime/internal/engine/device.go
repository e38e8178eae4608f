// Package engine is the part of a queue that is the same on every device: the order of work, the rules for memory,
// errors and cancellation. Packages runtime and gen1 are its two fronts.
//
// A call on a [Queue] settles at once, in the caller's goroutine, all that depends on when it was made: what the
// arguments are, and which of them are kept. The work itself is done there too if the device can take it without
// waiting, and otherwise by a goroutine that lives while there is a backlog.
package engine

import (
	"cmp"
	"slices"
	"sync"

	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/godevice"
	"github.com/gokernel/gokernel/runtime/internal/opencl"
)

// A Device is a device, and who is writing the memory kept on it. There is one for each, so they compare with ==.
type Device struct {
	backend device.Device
	writers writerTable
}

// Backend returns the device itself.
func (d *Device) Backend() device.Device { return d.backend }

// Describe returns what is known of the device.
func (d *Device) Describe() *device.Description { return d.backend.Describe() }

// Go returns the Go device. It loads no driver.
var Go = sync.OnceValue(func() *Device { return &Device{backend: godevice.New()} })

// All returns the devices, best first: by kind, then those with memory of their own, then by compute units.
var All = sync.OnceValue(func() []*Device {
	var all []*Device
	for _, d := range opencl.Installed().Devices {
		all = append(all, &Device{backend: d})
	}
	shared := map[bool]int{true: 1}
	slices.SortStableFunc(all, func(x, y *Device) int {
		a, b := x.Describe(), y.Describe()
		return cmp.Or(
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(shared[a.Info.SharedMemory], shared[b.Info.SharedMemory]),
			cmp.Compare(b.Info.ComputeUnits, a.Info.ComputeUnits))
	})
	return append(all, Go())
})

// Of returns the Device of a backend.
func Of(backend device.Device) *Device {
	if backend == Go().backend {
		return Go()
	}
	return All()[slices.IndexFunc(All(), func(d *Device) bool { return d.backend == backend })]
}
