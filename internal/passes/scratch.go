package passes

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gokernel/gokernel/internal/engine"
	"github.com/gokernel/gokernel/runtime"
)

// A Slot is one of a queue's pieces of scratch memory. Launches run in order, so each call can reuse them all.
type Slot int

// The slots for callers. This package takes those after them, one for each level of totals.
const (
	Keys Slot = iota
	Values
	Counts
	Strips
	State
	firstLevel
)

// Scratch returns n elements of device memory, with unspecified contents. They last until the next Wait, and only
// launches may touch them.
func Scratch[T any](q *runtime.Queue, slot Slot, n int) []T {
	core, element := (*engine.Queue)(q), reflect.TypeFor[T]()
	var address unsafe.Pointer
	err := core.CheckSlice(element, n)
	if err == nil {
		address, err = core.Scratch(int(slot), uintptr(n)*element.Size())
	}
	if err != nil {
		core.Fail(fmt.Errorf("scratch memory: %w", err))
		address = engine.NoScratch()
	}
	return unsafe.Slice((*T)(address), n)
}
