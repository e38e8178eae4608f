//go:build !linux

package godevice

// hostMemory returns 0, since the standard library cannot tell here.
func hostMemory() int64 { return 0 }
