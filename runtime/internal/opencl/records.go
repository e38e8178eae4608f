package opencl

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

const faultBytes = 8 * format.FaultWords

// records are the buffers in which a command queue's kernels leave their first fault, and what they print.
type records struct {
	queue          *commandQueue
	faults, prints cl.Buffer

	// Until the next Finish:
	kernels            []*device.Kernel // a record's launch is an index here
	mayFault, mayPrint bool
	exhausted          format.Resource // by the item whose fault was last read
	limit              int64           // of an item's stack and allocations
	results            int64           // and of the launch's results
}

func (r *records) open(q *commandQueue) (err error) {
	r.queue = q
	if r.faults, err = q.device.context.NewBuffer(faultBytes); err != nil {
		return err
	}
	return q.handle.Zero(r.faults, 0, faultBytes)
}

func (r *records) destroy() error { return errors.Join(r.faults.Release(), r.prints.Release()) }

func (r *records) reset() { r.kernels, r.mayFault, r.mayPrint = region.Empty(r.kernels), false, false }

// number returns what tells a kernel's records from the others'.
func (r *records) number(k *device.Kernel) uint64 {
	i := slices.Index(r.kernels, k)
	if i < 0 {
		i, r.kernels = len(r.kernels), append(r.kernels, k)
	}
	return uint64(i)
}

func (r *records) printLog() (argument, error) {
	if r.prints == 0 {
		log, err := r.queue.device.context.NewBuffer(8 * format.PrintWords)
		if err != nil {
			return argument{}, err
		}
		if err := r.queue.handle.Zero(log, 0, 8*format.PrintWords); err != nil {
			return argument{}, errors.Join(err, log.Release())
		}
		r.prints = log
	}
	r.mayPrint = true
	return bufferArgument(r.prints), nil
}

// faultSoFar waits for the launches that can fault, and returns their fault. It comes before a kernel that could run
// for ever, or harm the device, on what a faulting one left. Other kernels are not worth the wait.
func (r *records) faultSoFar(stop <-chan struct{}) error {
	if !r.mayFault {
		return nil
	}
	record := r.queue.ring.record()
	if err := r.queue.handle.StartRead(r.faults, 0, record, r.queue.command()); err != nil {
		return err
	}
	if err := r.queue.sync(stop); err != nil {
		return err
	}
	fault := r.decodeFault(record)
	r.mayFault = fault != nil
	return fault
}

// clear undoes what kernels may have recorded.
func (r *records) clear() (err error) {
	if r.mayFault {
		err = r.queue.handle.Zero(r.faults, 0, 8)
	}
	if r.mayPrint {
		err = errors.Join(err, r.queue.handle.Zero(r.prints, 0, 8*format.PrintWords))
	}
	return err
}

func (r *records) decodeFault(record []byte) error {
	in := reader{data: record}
	f, err := in.record(r.kernels)
	if f == nil {
		return err
	}
	f.Message, r.exhausted = strings.TrimPrefix(f.Message, "runtime error: "), in.site.Exhausts
	if r.exhausted == format.ResultSpace {
		f.Message += fmt.Sprintf("; what the launch stores in its arguments needs more than the %d bytes that the device has for it, "+
			"which runtime.Heap does not change; launch fewer items at a time", r.results)
	} else if r.exhausted != "" {
		f.Message += fmt.Sprintf("; an item's stack and allocations need more than the limit of %d bytes, which the option runtime.Heap sets", r.limit)
	}
	return f
}

// showPrints writes the print log of an idle queue to standard error, as Go's print does.
func (r *records) showPrints() error {
	if !r.mayPrint {
		return nil
	}
	var count [8]byte
	if err := r.queue.handle.Read(r.prints, 0, count[:]); err != nil {
		return err
	}
	claimed := binary.LittleEndian.Uint64(count[:])
	if claimed == 0 {
		return nil
	}
	in := reader{data: make([]byte, 8*min(claimed, format.PrintWords-1))}
	if err := r.queue.handle.Read(r.prints, 8, in.data); err != nil {
		return err
	}
	var text strings.Builder
	for {
		f, err := in.record(r.kernels)
		if err != nil {
			return err
		}
		if f == nil {
			break
		}
		text.WriteString(f.Message)
	}
	if claimed >= format.PrintWords {
		fmt.Fprintf(&text, "\ngokernel: the rest was dropped; kernels can print %d KiB of records between two Waits\n", format.PrintWords*8>>10)
	}
	_, _ = os.Stderr.WriteString(text.String()) // print has no way to fail either
	return nil
}
