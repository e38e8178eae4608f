package gen1

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gokernel/gokernel/internal/engine"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime"
)

// Scratch returns n elements of device memory, with unspecified contents, that last until the next Wait and are never
// copied. Only launches may use them: except on the Go device, there is no host memory behind the slice.
//
// A queue has slots 0 to 15, and asking for one again reuses its memory. T must hold no pointers.
func Scratch[T any](q *runtime.Queue, slot, n int) []T {
	core, element := (*engine.Queue)(q), reflect.TypeFor[T]()
	var address unsafe.Pointer
	err := core.CheckSlice(element, n)
	if err == nil {
		address, err = core.Scratch(slot, uintptr(n)*element.Size())
	}
	if err != nil {
		core.Fail(fmt.Errorf("scratch memory: %w", err))
		address = engine.NoScratch()
	}
	return unsafe.Slice((*T)(address), max(n, 0))
}

// Reads returns the memory that the Go device works on for s: its kept copy, or s itself. Only a function passed to
// [Do] may touch that.
func Reads[T any](q *runtime.Queue, s []T) []T { return view(q, s, false) }

// Writes is [Reads] for memory that is also written.
func Writes[T any](q *runtime.Queue, s []T) []T { return view(q, s, true) }

func view[T any](q *runtime.Queue, s []T, written bool) []T {
	return unsafe.Slice((*T)((*engine.Queue)(q).View(region.Of(s), written).Ptr), len(s))
}

// Do enqueues, on the Go device, a call of f for each part from 0 to parts-1, on all cores. It counts as a launch of
// a kernel of that name, so a panic becomes a [runtime.Fault], whose item is the part.
func Do(q *runtime.Queue, name string, parts int, f func(part int)) {
	(*engine.Queue)(q).Do(name, parts, f)
}
