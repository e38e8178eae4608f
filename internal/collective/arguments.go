package collective

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/gokernel/gokernel/internal/bridge"
	"github.com/gokernel/gokernel/runtime"
)

// Refuse reports whether any of a call's problems is not nil, and leaves the first for Wait to return.
func Refuse(q *runtime.Queue, call string, problems ...error) bool {
	err := cmp.Or(problems...)
	if err != nil {
		bridge.QueueOf(q).Fail(fmt.Errorf("%s: %w", call, err))
	}
	return err != nil
}

// Present returns an error if a pointer for a result is nil.
func Present[T any](name string, p *T) error {
	if p == nil {
		return fmt.Errorf("%s is nil", name)
	}
	return nil
}

// SameLength returns an error if the lengths of a and b differ.
func SameLength[A, B any](aName string, a []A, bName string, b []B) error {
	if len(a) != len(b) {
		return fmt.Errorf("%s has length %d, but %s has length %d", aName, len(a), bName, len(b))
	}
	return nil
}

// Apart returns an error if a and b overlap.
func Apart[A, B any](aName string, a []A, bName string, b []B) error {
	aStart, aEnd := extent(a)
	bStart, bEnd := extent(b)
	if max(aStart, bStart) < min(aEnd, bEnd) {
		return fmt.Errorf("%s overlaps %s", aName, bName)
	}
	return nil
}

// Aligned returns an error unless each element of dst can be computed from that of src while the others are.
func Aligned[U, T any](dst []U, src []T) error {
	if err := SameLength("dst", dst, "src", src); err != nil {
		return err
	}
	dstStart, dstEnd := extent(dst)
	srcStart, srcEnd := extent(src)
	if err := Apart("dst", dst, "src", src); err != nil && (dstStart != srcStart || dstEnd != srcEnd) {
		return fmt.Errorf("%w in part; they must be the same slice, or apart", err)
	}
	return nil
}

func extent[T any](s []T) (start, end uintptr) {
	start = uintptr(unsafe.Pointer(unsafe.SliceData(s)))
	return start, start + uintptr(len(s))*unsafe.Sizeof(s[0])
}
