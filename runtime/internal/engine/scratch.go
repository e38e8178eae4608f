package engine

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// ScratchSlots is how many pieces of scratch memory a queue has.
const ScratchSlots = 16

// Memory is known by its address, and scratch memory on an OpenCL device has no host memory. So each slot borrows
// addresses that no 64-bit system maps, and that the collector ignores.
const (
	scratchBase uint64 = 1 << 54
	slotBits           = 44
)

type scratch struct {
	memory *kept.Memory // on an OpenCL device, until Wait returns it to the device's pool
	words  []uint64     // on the Go device
}

func isScratch(r region.Range) bool { return (uint64(r.Start())-scratchBase)>>slotBits < ScratchSlots }

// Scratch returns the address of n elements in a slot, which hold anything and last until the next Wait. If they
// cannot be had the queue fails, so that nothing will use the address, but callers may go on to slice it.
func (q *Queue) Scratch(slot int, element reflect.Type, n int) unsafe.Pointer {
	var address unsafe.Pointer
	err := q.CheckSlice(element, n)
	if err == nil && region.HasPointers(element) {
		err = fmt.Errorf("%v holds pointers, which mean nothing on a device", element)
	}
	if err == nil {
		address, err = q.scratchBytes(slot, uintptr(n)*element.Size())
	}
	if err != nil {
		q.Fail(fmt.Errorf("scratch memory: %w", err))
		return scratchAddress(0)
	}
	return address
}

func (q *Queue) scratchBytes(slot int, size uintptr) (unsafe.Pointer, error) {
	if !q.enter() {
		return nil, errShared
	}
	defer q.leave()
	s := q.state
	if slot < 0 || slot >= ScratchSlots {
		return nil, fmt.Errorf("there is no slot %d", slot)
	}
	s.catchUp(false)
	own := &s.scratch[slot]
	if s.device == Go() {
		if words := int(size/8) + 1; len(own.words) < words {
			own.words = make([]uint64, words)
		}
		return unsafe.Pointer(&own.words[0]), nil
	}
	r := region.Range{Ptr: scratchAddress(slot), Size: size}
	if s.idle() || own.memory != nil && own.memory.Size >= size {
		return r.Ptr, nil
	}
	m, err := s.device.backend.NewMemory(r.Start(), r.Size)
	if err != nil {
		return nil, err
	}
	if m.Ready(nil); own.memory != nil {
		own.memory.Release()
	}
	own.memory = m
	return r.Ptr, nil
}

func scratchAddress(slot int) unsafe.Pointer {
	return unsafe.Add(nil, scratchBase+uint64(slot)<<slotBits)
}

func (s *state) findScratch(r region.Range) (*kept.Memory, error) {
	m := s.scratch[(uint64(r.Start())-scratchBase)>>slotBits].memory
	if m == nil || !m.Contains(r) {
		return nil, errors.New("it is scratch memory of another queue, or from before the last Wait")
	}
	m.Retain()
	return m, nil
}

func (s *state) releaseScratch() {
	for i := range s.scratch {
		if own := &s.scratch[i]; own.memory != nil {
			own.memory.Release()
			own.memory = nil
		}
	}
}
