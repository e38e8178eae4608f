package standin

import "unsafe"

// Move stands in for the runtime's memmove.
func Move(to, from unsafe.Pointer, n uintptr) {
	copy(unsafe.Slice((*byte)(to), n), unsafe.Slice((*byte)(from), n))
}

// Clear stands in for the runtime's memclrNoHeapPointers.
func Clear(p unsafe.Pointer, n uintptr) { clear(unsafe.Slice((*byte)(p), n)) }

// Same stands in for the runtime's memequal.
func Same(a, b unsafe.Pointer, n uintptr) bool {
	return unsafe.String((*byte)(a), n) == unsafe.String((*byte)(b), n)
}

// Bit stands in for a function that Go's compiler makes a conversion of a bool.
func Bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}
