// Package opencl runs kernels on OpenCL devices.
//
// A [Device] holds what its queues share: the context, built programs, a pool of buffers, and queues for large copies.
// A [Stream] is one queue's side. For each launch it picks a variant (plan.go), gives the arguments a place on the
// device (place.go), and enqueues the kernel (launch.go), in pieces if it is long (pieces.go).
// Apart from wrapped memory on a CPU, the driver sees host memory only during a call, so that abandoned work can run
// out by itself.
package opencl

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// A Survey is what the system's drivers offer.
type Survey struct {
	Devices   []*Device
	Platforms int
	Problems  []error // why a platform or device is left out
}

// AllProblems returns Problems, and what will keep a device that was found from building kernels.
func (s Survey) AllProblems() []error {
	for _, d := range s.Devices {
		if err := poclCacheProblem(d.Platform.Name); err != nil {
			return append(slices.Clone(s.Problems), err)
		}
	}
	return s.Problems
}

// Installed returns the process's one survey.
var Installed = sync.OnceValue(Discover)

// Discover asks the drivers anew. One that fails does not hide the others.
func Discover() Survey {
	platforms, err := cl.Platforms()
	if err != nil {
		return Survey{Problems: []error{err}}
	}
	s := Survey{Platforms: len(platforms)}
	for i, p := range platforms {
		if name, err := s.addPlatform(p); err != nil {
			s.Problems = append(s.Problems, fmt.Errorf("OpenCL platform %d %q: %w", i, name, err))
		}
	}
	return s
}

func (s *Survey) addPlatform(p cl.Platform) (name string, err error) {
	platform := device.Platform{
		Name:       cl.Collect(&err, p, cl.PlatformName),
		Vendor:     cl.Collect(&err, p, cl.PlatformVendor),
		Version:    cl.Collect(&err, p, cl.PlatformVersion),
		Extensions: strings.Fields(cl.Collect(&err, p, cl.PlatformExtensions)),
	}
	if err = cmp.Or(err, cl.AdaptToPoCL(platform.Version)); err != nil {
		return platform.Name, err
	}
	ids, err := p.Devices()
	if err == nil && len(ids) == 0 {
		err = fmt.Errorf("its driver finds no device: %w", cl.DeviceNotFound)
		if platform.Name == rusticlName {
			err = fmt.Errorf("%w; %s", err, RusticlAdvice)
		}
	}
	if err != nil {
		err = cmp.Or(poclCacheProblem(platform.Name), err)
	}
	for _, id := range ids {
		d := &Device{platform: p, id: id}
		d.Platform = platform
		if err := d.describe(); err != nil {
			s.Problems = append(s.Problems, fmt.Errorf("OpenCL device %q: %w", d.Name, err))
			continue
		}
		d.copyQueues.init()
		s.Devices = append(s.Devices, d)
	}
	return platform.Name, err
}

func (d *Device) describe() (err error) {
	number := func(p cl.Param[cl.Device, int64]) int64 { return cl.Collect(&err, d.id, p) }
	text := func(p cl.Param[cl.Device, string]) string { return cl.Collect(&err, d.id, p) }
	d.Name = text(cl.DeviceName)
	extensions := strings.Fields(text(cl.DeviceExtensions))
	has := func(name string) bool { return slices.Contains(extensions, name) }
	d.Info = device.Info{
		Vendor: text(cl.DeviceVendor), Driver: text(cl.DeviceDriver), Version: text(cl.DeviceVersion),
		ComputeUnits:  int(number(cl.DeviceComputeUnits)),
		Memory:        number(cl.DeviceMemory),
		MaxAllocation: number(cl.DeviceMaxAllocation),
		LocalMemory:   number(cl.DeviceLocalMemory),
		MaxGroup:      int(number(cl.DeviceMaxGroup)),
		SharedMemory:  number(cl.DeviceUnifiedMemory) != 0,
		Float64:       has("cl_khr_fp64"),
		Atomics64:     has("cl_khr_int64_base_atomics") && has("cl_khr_int64_extended_atomics"),
		ExactDivision: number(cl.DeviceFloatConfig)&cl.FloatExactDivision != 0,
		Extensions:    extensions,
	}
	sizes := cl.Collect(&err, d.id, cl.DeviceMaxGroupSizes)
	for dim := range min(len(sizes), 3) {
		d.Info.MaxGroupSize[dim] = int(sizes[dim])
	}
	switch kind := number(cl.DeviceType); {
	case kind&cl.TypeCPU != 0: // a simulator claims every kind
		d.Kind = device.CPU
	case kind&cl.TypeGPU != 0:
		d.Kind = device.GPU
	default:
		d.Kind = device.Accelerator
	}
	d.alignment = uintptr(max(number(cl.DeviceBaseAlignBits)/8, 8))
	if d.exact = d.Platform.Name == "Oclgrind"; d.exact {
		// It has no locks. Releasing a buffer, as the pool's timer does, frees tables that a running kernel is reading.
		cl.Serialize()
	}
	// Older drivers than this one are untried.
	if has("cl_nv_device_attribute_query") && d.driverMajor() >= 580 {
		d.eager = runtime.GOOS == "linux"
		capability := number(cl.DeviceNVIDIAMajor)
		if capability >= 8 {
			d.macros = append(d.macros, "-DGO_NAN_EXTREMES", tensorCores)
		}
		if capability >= 9 {
			d.macros = append(d.macros, "-DGO_VECTOR_ATOMICS")
		}
	}
	if d.Platform.Name == rusticlName {
		d.macros = append(d.macros, "-DGO_MESA")
	}

	requirements := []struct {
		met  bool
		lack string
	}{
		{number(cl.DeviceAvailable) != 0, "is not available"},
		{number(cl.DeviceHasCompiler) != 0, "has no compiler"},
		{number(cl.DeviceLittleEndian) != 0, "is big-endian"},
		{len(sizes) >= 3, "has fewer than three dimensions"},
		{!strings.HasPrefix(d.Info.Version, "OpenCL 1.0") && !strings.HasPrefix(d.Info.Version, "OpenCL 1.1"), "is older than OpenCL 1.2"},
		{!d.isLLVMpipe(), "is passed over, since llvmpipe gives wrong results for some loops; for OpenCL on the CPU, use PoCL"},
	}
	for _, r := range requirements {
		if err == nil && !r.met {
			return fmt.Errorf("it %s", r.lack)
		}
	}
	return err
}
