package cl

import (
	"encoding/binary"
	"strings"
)

// A Param names a property of objects of type O, whose value has type T.
type Param[O Object, T Value] uint32

// An Object is something that has properties.
type Object interface {
	// query returns the function that reads them, and its arguments before the property's name.
	query() (*function, []uintptr)
}

// A Value is the type of a property. Every number, cl_bool too, is widened to int64.
type Value interface{ string | int64 | []int64 }

// The properties.
const (
	PlatformVersion    Param[Platform, string] = 0x0901
	PlatformName       Param[Platform, string] = 0x0902
	PlatformVendor     Param[Platform, string] = 0x0903
	PlatformExtensions Param[Platform, string] = 0x0904

	DeviceType          Param[Device, int64]   = 0x1000
	DeviceComputeUnits  Param[Device, int64]   = 0x1002
	DeviceMaxGroup      Param[Device, int64]   = 0x1004
	DeviceMaxGroupSizes Param[Device, []int64] = 0x1005
	DeviceMaxAllocation Param[Device, int64]   = 0x1010
	DeviceBaseAlignBits Param[Device, int64]   = 0x1019
	DeviceFloatConfig   Param[Device, int64]   = 0x101B
	DeviceMemory        Param[Device, int64]   = 0x101F
	DeviceLocalMemory   Param[Device, int64]   = 0x1023
	DeviceLittleEndian  Param[Device, int64]   = 0x1026
	DeviceAvailable     Param[Device, int64]   = 0x1027
	DeviceHasCompiler   Param[Device, int64]   = 0x1028
	DeviceName          Param[Device, string]  = 0x102B
	DeviceVendor        Param[Device, string]  = 0x102C
	DeviceDriver        Param[Device, string]  = 0x102D
	DeviceVersion       Param[Device, string]  = 0x102F
	DeviceExtensions    Param[Device, string]  = 0x1030
	DeviceUnifiedMemory Param[Device, int64]   = 0x1035
	DeviceNVIDIAMajor   Param[Device, int64]   = 0x4000 // of its compute capability; cl_nv_device_attribute_query

	ProgramKernelNames Param[Program, string] = 0x1168
	buildLog           Param[build, string]   = 0x1183

	KernelArgs          Param[Kernel, int64]     = 0x1191
	KernelMaxGroup      Param[KernelOn, int64]   = 0x11B0
	KernelRequiredGroup Param[KernelOn, []int64] = 0x11B1
	KernelLocalMemory   Param[KernelOn, int64]   = 0x11B2
	KernelGroupMultiple Param[KernelOn, int64]   = 0x11B3
	KernelPrivateMemory Param[KernelOn, int64]   = 0x11B4

	ArgSpace      Param[Arg, int64]  = 0x1196
	ArgType       Param[Arg, string] = 0x1198
	ArgQualifiers Param[Arg, int64]  = 0x1199
	ArgName       Param[Arg, string] = 0x119A
)

// Values and bits of the properties.
const (
	TypeCPU         = 1 << 1 // of DeviceType
	TypeGPU         = 1 << 2
	TypeAccelerator = 1 << 3

	FloatExactDivision = 1 << 7 // of DeviceFloatConfig

	SpaceGlobal   = 0x119B // of ArgSpace
	SpaceLocal    = 0x119C
	SpaceConstant = 0x119D
	SpacePrivate  = 0x119E

	QualifierConst = 1 // of ArgQualifiers
)

var (
	getPlatformInfo        = declare("clGetPlatformInfo")
	getDeviceInfo          = declare("clGetDeviceInfo")
	getProgramInfo         = declare("clGetProgramInfo")
	getProgramBuildInfo    = declare("clGetProgramBuildInfo")
	getKernelInfo          = declare("clGetKernelInfo")
	getKernelWorkGroupInfo = declare("clGetKernelWorkGroupInfo")
	getKernelArgInfo       = declare("clGetKernelArgInfo")
)

// KernelOn is a kernel as built for a device.
type KernelOn struct {
	Kernel Kernel
	Device Device
}

// An Arg is a parameter of a kernel that was built with -cl-kernel-arg-info.
type Arg struct {
	Kernel Kernel
	Index  int
}

type build struct {
	program Program
	device  Device
}

func (p Platform) query() (*function, []uintptr) { return getPlatformInfo, []uintptr{uintptr(p)} }
func (d Device) query() (*function, []uintptr)   { return getDeviceInfo, []uintptr{uintptr(d)} }
func (p Program) query() (*function, []uintptr)  { return getProgramInfo, []uintptr{uintptr(p)} }
func (k Kernel) query() (*function, []uintptr)   { return getKernelInfo, []uintptr{uintptr(k)} }

func (k KernelOn) query() (*function, []uintptr) {
	return getKernelWorkGroupInfo, []uintptr{uintptr(k.Kernel), uintptr(k.Device)}
}

func (a Arg) query() (*function, []uintptr) {
	return getKernelArgInfo, []uintptr{uintptr(a.Kernel), uintptr(a.Index)}
}

func (b build) query() (*function, []uintptr) {
	return getProgramBuildInfo, []uintptr{uintptr(b.program), uintptr(b.device)}
}

// Get returns a property of an object.
func Get[O Object, T Value](object O, param Param[O, T]) (value T, err error) {
	f := newFrame()
	defer f.free()
	fn, args := object.query()
	if err := f.call(fn, append(args, uintptr(param), 0, 0, f.word(0, 0))...); err != nil {
		return value, err
	}
	size := int(f.words[0])
	data := make([]byte, size+8)
	if err := f.call(fn, append(args, uintptr(param), uintptr(size), f.bytes(data), 0)...); err != nil {
		return value, err
	}
	switch v := any(&value).(type) {
	case *string:
		text, _, _ := strings.Cut(string(data), "\x00")
		*v = strings.TrimSpace(text)
	case *int64:
		*v = int64(binary.LittleEndian.Uint64(data))
	case *[]int64:
		for i := 0; i < size; i += 8 {
			*v = append(*v, int64(binary.LittleEndian.Uint64(data[i:])))
		}
	}
	if masked != nil {
		limit(masked, param, &value)
	}
	return value, nil
}

// Collect is [Get] for one of many properties: it keeps the first error in *err, and does nothing after it.
func Collect[O Object, T Value](err *error, object O, param Param[O, T]) (value T) {
	if *err == nil {
		value, *err = Get(object, param)
	}
	return value
}
