package opencl

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// An argument is a kernel parameter's value: a number of that size, or that much local memory, or bytes.
type argument struct {
	number
	local, buffer bool
	bytes         []byte
}

type number struct {
	bits uint64
	size int
}

func bufferArgument(b cl.Buffer) argument {
	return argument{number: number{uint64(b), 8}, buffer: true}
}

// localArgument asks for at least one byte, as OpenCL requires.
func localArgument(size int) argument {
	return argument{number: number{size: max(size, 1)}, local: true}
}

// set gives the kernel its arguments. It skips the numbers that it has already, but never a buffer, whose handle may
// have been released and used again.
func (e *entry) set(arguments []argument) (err error) {
	if e.numbers == nil {
		e.numbers = make([]number, len(arguments))
	}
	for i, a := range arguments {
		switch {
		case a.local:
			err = e.kernel.SetLocal(i, a.size)
		case a.bytes != nil:
			err = e.kernel.SetBytes(i, a.bytes)
		case a.buffer || a.number != e.numbers[i]:
			err = e.kernel.SetNumber(i, a.bits, a.size)
		}
		if e.numbers[i] = a.number; err != nil {
			e.numbers = nil
			return fmt.Errorf("argument %d: %w", i, err)
		}
	}
	return nil
}

// bind works out the variant's arguments, apart from the origins and the heap.
func (s *Stream) bind(launch *device.Launch, b *build, stop <-chan struct{}) error {
	places, records := &s.work.placer, &s.work.records
	set, params := &launch.Args, s.variant.Params
	nodes := len(set.Layout.Nodes)
	s.mirrors = slices.Grow(s.mirrors[:0], nodes)[:nodes]
	clear(s.mirrors)
	headers := places.nothing
	if slices.ContainsFunc(params, func(p format.Param) bool { return p.Kind == format.Headers }) {
		var err error
		if headers, err = places.sendHeaders(set, s.mirrors, stop); err != nil {
			return err
		}
	}
	s.arguments = s.arguments[:0]
	for _, p := range params {
		a := argument{number: number{size: cmp.Or(p.Size, 8)}}
		var err error
		switch p.Kind {
		case format.Value:
			a.bits = uint64(s.inputs[p.Index])
		case format.Computed:
			a.bits = uint64(s.results[p.Index].Hi)
		case format.Heap: // until an attempt has one, if the kernel claims any
			a = bufferArgument(places.nothing)
		case format.Origin, format.StackBytes, format.HeapStart, format.HeapUnits, format.ResultsStart, format.ResultUnits:
		case format.Buffer:
			a, err = places.buffer(&set.Spans[p.Index], stop)
		case format.Offset:
			a.bits = uint64(places.offset(&set.Spans[p.Index]))
		case format.Arena:
			if a = bufferArgument(places.nothing); places.arena != nil {
				a = bufferArgument(places.arena.Buffer)
			}
		case format.Table:
			if a = bufferArgument(places.nothing); b.table != 0 {
				a = bufferArgument(b.table)
			}
		case format.Headers:
			a = bufferArgument(headers)
		case format.HeadersOffset:
			a.bits = uint64(s.mirrors[p.Index])
		case format.LocalMemory:
			a = localArgument(int(s.results[p.Index].Hi))
		case format.Partials:
			if a = bufferArgument(places.nothing); s.division.Parts > 0 {
				a, err = s.work.partialsBuffer(stop)
			}
		case format.Faults:
			a, records.mayFault = bufferArgument(records.faults), records.mayFault || !s.variant.Quiet || !s.device.Info.Atomics64
		case format.Launch:
			a.bits = records.number(launch.Kernel)
		case format.Prints:
			a, err = records.printLog()
		default:
			err = fmt.Errorf("it has a parameter of the unknown kind %q; upgrade gokernel", p.Kind)
		}
		if (p.Kind == format.Offset || p.Kind == format.HeadersOffset) && a.size < 8 && a.bits>>(8*a.size-1) != 0 {
			err = fmt.Errorf("argument %s lies too far into its buffer; keep it by itself", set.Spans[p.Index].Name)
		}
		if err != nil {
			return err
		}
		s.arguments = append(s.arguments, a)
	}
	return nil
}

// bindValues takes up the inputs that have changed since bind.
func (s *Stream) bindValues() {
	for i, p := range s.variant.Params {
		if p.Kind == format.Value {
			s.arguments[i].bits = uint64(s.inputs[p.Index])
		}
	}
}
