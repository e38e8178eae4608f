package kernel

import (
	"sync/atomic"
	"unsafe"
)

// A Word is an integer that atomic operations can work on.
type Word interface {
	~int32 | ~uint32 | ~int64 | ~uint64 | ~int | ~uint | ~uintptr
}

// AtomicMin atomically sets *p to min(*p, v), and returns the old value. As in min, a NaN wins, and -0 is less than +0.
func AtomicMin[T Word | ~float32 | ~float64](p *T, v T) (old T) {
	old, _ = update(p, func(x T) T { return min(x, v) })
	return old
}

// AtomicMax atomically sets *p to max(*p, v), and returns the old value. As in max, a NaN wins, and -0 is less than +0.
func AtomicMax[T Word | ~float32 | ~float64](p *T, v T) (old T) {
	old, _ = update(p, func(x T) T { return max(x, v) })
	return old
}

// AtomicXor atomically sets *p to *p ^ v, and returns the old value.
func AtomicXor[T Word](p *T, v T) (old T) {
	old, _ = update(p, func(x T) T { return x ^ v })
	return old
}

// AtomicAdd atomically adds v to *p, and returns the new value, as [atomic.AddInt32] does. Items add in any order,
// so the sum's rounding differs from run to run. In a kernel with the fastmath option, a GPU may first add up those
// whose results are unused, which is much faster on a few addresses.
func AtomicAdd[T ~float32 | ~float64](p *T, v T) T {
	_, sum := update(p, func(x T) T { return x + v })
	return sum
}

// update swaps bits, not values, so that it ends on a NaN too.
func update[T Word | ~float32 | ~float64](p *T, f func(T) T) (before, after T) {
	if unsafe.Sizeof(before) == 4 {
		for word := (*uint32)(unsafe.Pointer(p)); ; {
			bits := atomic.LoadUint32(word)
			before = *(*T)(unsafe.Pointer(&bits))
			after = f(before)
			if atomic.CompareAndSwapUint32(word, bits, *(*uint32)(unsafe.Pointer(&after))) {
				return before, after
			}
		}
	}
	for word := (*uint64)(unsafe.Pointer(p)); ; {
		bits := atomic.LoadUint64(word)
		before = *(*T)(unsafe.Pointer(&bits))
		after = f(before)
		if atomic.CompareAndSwapUint64(word, bits, *(*uint64)(unsafe.Pointer(&after))) {
			return before, after
		}
	}
}
