package godevice

import "syscall"

// hostMemory returns the bytes of the system's memory and swap, or 0 if it does not say.
func hostMemory() int64 {
	var info syscall.Sysinfo_t
	if err := syscall.Sysinfo(&info); err != nil {
		return 0
	}
	return (int64(info.Totalram) + int64(info.Totalswap)) * int64(info.Unit)
}
