package collective

import (
	"reflect"
	"unsafe"

	"github.com/gokernel/gokernel/internal/bridge"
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
	SortedKeys
	SortedValues
	firstLevel
)

// Scratch returns n elements of device memory, with unspecified contents. They last until the next Wait, and only
// launches may touch them.
func Scratch[T any](q *runtime.Queue, slot Slot, n int) []T {
	return unsafe.Slice((*T)(bridge.QueueOf(q).Scratch(int(slot), reflect.TypeFor[T](), n)), n)
}
