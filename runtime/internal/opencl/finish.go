package opencl

import (
	"errors"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// finish waits for the line's work and, unless it faulted, brings back what it wrote. The fault record and small
// results follow the kernels in the queue, so that the host waits only once.
func (l *line) finish(stop <-chan struct{}) (fault, err error) {
	record := l.memory[:faultBytes]
	if l.mayFault {
		if err := l.queue.StartRead(l.faults, 0, record, l.command()); err != nil {
			return nil, err
		}
	}
	gets := len(l.arrivals)
	for _, r := range l.dirty.Ranges() {
		l.fetch(r)
	}
	if _, err := l.startSmall(device.Downloaded); err != nil {
		return nil, err
	}
	if err := l.wait(stop); err != nil {
		return nil, err
	}
	if l.mayFault {
		fault = l.decodeFault(record)
	}
	if fault != nil {
		l.arrivals = slices.Delete(l.arrivals, gets, len(l.arrivals))
		l.transfer.reset()
	}
	if err := errors.Join(l.showPrints(), l.sync(nil)); err != nil {
		return fault, err
	}
	if l.mayFault = fault != nil; l.mayFault || l.mayPrint {
		if err := l.clearRecords(); err != nil {
			return fault, err
		}
	}
	return fault, l.bringBack(l.dirty.Ranges(), stop)
}

// faultSoFar waits for the launches that can fault, and returns their fault. It comes before a kernel that could run
// for ever, or harm the device, on what a faulting one left. Other kernels are not worth the wait.
func (l *line) faultSoFar(stop <-chan struct{}) error {
	if !l.mayFault {
		return nil
	}
	record := l.memory[:faultBytes]
	if err := l.queue.StartRead(l.faults, 0, record, l.command()); err != nil {
		return err
	}
	if err := l.sync(stop); err != nil {
		return err
	}
	fault := l.decodeFault(record)
	l.mayFault = fault != nil
	return fault
}

// clearRecords undoes what kernels may have recorded.
func (l *line) clearRecords() (err error) {
	if l.mayFault {
		err = l.queue.Zero(l.faults, 0, 8)
	}
	if l.mayPrint {
		err = errors.Join(err, l.queue.Zero(l.prints, 0, 8*format.PrintWords))
	}
	return err
}

// fetch adds a dirty range to the transfer, unless the device wrote it in place.
func (l *line) fetch(r region.Range) {
	if e := l.under(r)[0]; !e.block.wrapped {
		l.transfer.add(e.part(r.Start(), r.End()))
	}
}

// bringBack does the transfer of an idle line, and makes sure that the host sees the dirty ranges that are wrapped.
func (l *line) bringBack(dirty []region.Range, stop <-chan struct{}) error {
	if err := l.copyLarge(device.Downloaded, stop); err != nil || !l.wrapping {
		return err
	}
	for _, r := range dirty {
		// A driver may work on a copy of wrapped memory, until that is mapped.
		if e := l.under(r)[0]; e.block.wrapped {
			mapped, err := l.queue.Map(e.block.Buffer, e.at(r.Start()), int(r.Size), false)
			if err != nil {
				return err
			}
			l.command()
			if err := l.queue.Unmap(e.block.Buffer, mapped); err != nil {
				return err
			}
		}
	}
	return l.wait(nil)
}

// settle makes the host's bytes of r current, and the only copy that the line has.
func (l *line) settle(r region.Range, stop <-chan struct{}) error {
	extents := l.under(r)
	if len(extents) == 0 && !l.arriving(r) {
		return nil
	}
	if err := l.sync(stop); err != nil {
		return err
	}
	var dirty []region.Range
	for _, e := range extents {
		all := l.dirty.Ranges()
		for i := region.Search(all, e.Start()); i < len(all) && all[i].Overlaps(e.Range); i++ {
			dirty = append(dirty, all[i])
			l.fetch(all[i])
		}
	}
	if err := l.bringBack(dirty, stop); err != nil {
		return err
	}
	for _, e := range extents {
		l.dirty.Remove(e.Range)
		l.drop(e.block)
	}
	l.extents = slices.DeleteFunc(l.extents, func(e extent) bool { return e.Overlaps(r) })
	return nil
}
