package cl

import (
	"errors"
	"strconv"
)

// ErrNoLoader means that the program cannot call OpenCL at all.
var ErrNoLoader = errors.New("no OpenCL loader")

// A Status is an OpenCL error code. [errors.Is] finds it in an [Error].
type Status int32

// The codes that callers tell apart.
const (
	Success              Status = 0
	DeviceNotFound       Status = -1
	AllocationFailure    Status = -4
	OutOfResources       Status = -5
	OutOfHostMemory      Status = -6
	BuildFailure         Status = -11
	InvalidKernel        Status = -48
	InvalidWorkGroupSize Status = -54
	PlatformNotFound     Status = -1001
)

var statusNames = map[Status]string{
	-1: "DEVICE_NOT_FOUND", -2: "DEVICE_NOT_AVAILABLE", -3: "COMPILER_NOT_AVAILABLE",
	-4: "MEM_OBJECT_ALLOCATION_FAILURE", -5: "OUT_OF_RESOURCES", -6: "OUT_OF_HOST_MEMORY",
	-7: "PROFILING_INFO_NOT_AVAILABLE", -8: "MEM_COPY_OVERLAP", -11: "BUILD_PROGRAM_FAILURE", -12: "MAP_FAILURE",
	-14: "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", -19: "KERNEL_ARG_INFO_NOT_AVAILABLE",
	-30: "INVALID_VALUE", -31: "INVALID_DEVICE_TYPE", -32: "INVALID_PLATFORM", -33: "INVALID_DEVICE",
	-34: "INVALID_CONTEXT", -35: "INVALID_QUEUE_PROPERTIES", -36: "INVALID_COMMAND_QUEUE", -37: "INVALID_HOST_PTR",
	-38: "INVALID_MEM_OBJECT", -42: "INVALID_BINARY", -43: "INVALID_BUILD_OPTIONS", -44: "INVALID_PROGRAM",
	-45: "INVALID_PROGRAM_EXECUTABLE", -46: "INVALID_KERNEL_NAME", -47: "INVALID_KERNEL_DEFINITION",
	-48: "INVALID_KERNEL", -49: "INVALID_ARG_INDEX", -50: "INVALID_ARG_VALUE", -51: "INVALID_ARG_SIZE",
	-52: "INVALID_KERNEL_ARGS", -53: "INVALID_WORK_DIMENSION", -54: "INVALID_WORK_GROUP_SIZE",
	-55: "INVALID_WORK_ITEM_SIZE", -56: "INVALID_GLOBAL_OFFSET", -57: "INVALID_EVENT_WAIT_LIST", -58: "INVALID_EVENT",
	-59: "INVALID_OPERATION", -61: "INVALID_BUFFER_SIZE", -63: "INVALID_GLOBAL_WORK_SIZE", -64: "INVALID_PROPERTY",
	-1001: "PLATFORM_NOT_FOUND_KHR",
}

func (s Status) Error() string {
	if name, ok := statusNames[s]; ok {
		return "CL_" + name
	}
	return "OpenCL error " + strconv.Itoa(int(s))
}

// An Error is a call that failed.
type Error struct {
	Call   string
	Status Status
}

func (e *Error) Error() string { return e.Call + ": " + e.Status.Error() }
func (e *Error) Unwrap() error { return e.Status }
