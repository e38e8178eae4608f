package opencl

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// This file holds what the host must know of particular drivers. PoCL has a file of its own.

// rusticlName is the name of Mesa's platform.
const rusticlName = "rusticl"

// RusticlAdvice says how to make Mesa's driver offer a GPU.
const RusticlAdvice = "Mesa offers only the devices that RUSTICL_ENABLE names: " +
	"set it to radeonsi for a Radeon, iris for Intel's graphics, or asahi for Apple silicon"

// driverMajor returns the first number of the driver's version, or 0 if that has another form.
func (d *Device) driverMajor() int {
	major, _, _ := strings.Cut(d.Info.Driver, ".")
	n, _ := strconv.Atoi(major)
	return n
}

// isLLVMpipe reports whether the device is Mesa's on the CPU, whose faults no C is known to avoid. Version 22 leaves
// all loops of a thread once they have run 65,535 iterations together. Version 25.0 gets the corpus's twinLoops wrong,
// or never ends it, and crashes on large kernels.
func (d *Device) isLLVMpipe() bool { return strings.HasPrefix(d.Name, "llvmpipe") }

// elapsed converts a reading of the device's clock. OpenCL asks for nanoseconds, and Apple's own GPUs give the ticks
// of a 24 MHz counter.
func (d *Device) elapsed(reading time.Duration) time.Duration {
	if d.Platform.Name == "Apple" && d.Info.Vendor == "Apple" && d.Kind == device.GPU {
		return reading * 125 / 3
	}
	return reading
}

// adopt takes a variant's entry point from its built program, unless the build turns out to be of no use.
func (b *build) adopt(d *Device, v *format.Variant) error {
	vectorized, err := b.program.Vectorized(d.id)
	if vectorized {
		err = fmt.Errorf("%w: the driver was loaded with its vectoriser on, which gives wrong results; start the program with %s=false",
			cl.BuildFailure, cl.IntelVectorizer)
	}
	if err == nil {
		err = b.open(d, b.program, v.Entry)
	}
	if errors.Is(err, cl.BuildFailure) {
		return device.Unfitf("building its %s variant for %s: %w", v.Name, d.Name, err)
	}
	return err
}
