package opencl

import (
	"errors"
	"slices"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// A workspace is all that a stream has on the device. A stream that abandons its work hands the workspace to a
// goroutine, and takes another.
type workspace struct {
	queue   commandQueue
	placer  placer
	records records

	partials *block // for launches of several passes; nil until the first
}

// newWorkspace takes over a command queue, or makes one if that is 0. It waits for the device.
func newWorkspace(d *Device, queue cl.Queue, timed bool) (_ *workspace, err error) {
	if queue == 0 {
		if queue, err = d.context.NewQueue(d.id, timed); err != nil {
			return nil, err
		}
	}
	w := new(workspace)
	w.placer.queue, w.placer.copier.queue = &w.queue, &w.queue
	if err = w.queue.open(d, queue, timed); err == nil {
		w.placer.nothing, err = d.context.NewBuffer(8)
	}
	if err == nil {
		err = w.records.open(&w.queue)
	}
	if err == nil {
		// A driver allocates at the first use, which must not be a launcher's.
		err = queue.Zero(w.placer.nothing, 0, 8)
	}
	if err != nil {
		return nil, errors.Join(err, w.destroy())
	}
	return w, nil
}

func (w *workspace) partialsBuffer(stop <-chan struct{}) (_ argument, err error) {
	if w.partials == nil {
		if w.partials, err = w.queue.device.allocate(format.MaxPartials, func() error { return nil }, stop); err != nil {
			return argument{}, err
		}
	}
	return bufferArgument(w.partials.Buffer), nil
}

func (w *workspace) freePartials() {
	if w.partials != nil {
		w.partials.Free()
		w.partials = nil
	}
}

func (w *workspace) destroy() error {
	defer w.freePartials()
	return errors.Join(w.queue.destroy(), w.records.destroy(), w.placer.nothing.Release())
}

// reset makes an idle workspace as good as new.
func (w *workspace) reset() error {
	w.placer.reset()
	w.records.reset()
	w.freePartials()
	return w.queue.free()
}

// beforePlacing comes before a launch's regions are placed. A cancelled Wait must wait for commands on wrapped memory,
// so none is enqueued while other queues keep the device from starting it.
func (w *workspace) beforePlacing(regions []args.Region, stop <-chan struct{}) error {
	d := w.queue.device
	if !d.inPlace() || !w.queue.othersBusy() || !w.placer.wrapping &&
		!slices.ContainsFunc(regions, func(r args.Region) bool { return r.Kept == nil && r.Size >= minWrap }) {
		return nil
	}
	return d.awaitTurn(stop)
}

// finish waits for the work and, unless it faulted, brings back what it wrote. The fault record and small
// results follow the kernels in the queue, so that the host waits only once.
func (w *workspace) finish(stop <-chan struct{}) (fault, err error) {
	q, places, records := &w.queue, &w.placer, &w.records
	record := q.ring.record()
	if records.mayFault {
		if err := q.handle.StartRead(records.faults, 0, record, q.command()); err != nil {
			return nil, err
		}
	}
	gets := len(q.ring.arrivals)
	for r := range places.dirty.All() {
		places.fetch(r)
	}
	if _, err := places.copier.startSmall(device.Downloaded); err != nil {
		return nil, err
	}
	if err := q.wait(stop); err != nil {
		return nil, err
	}
	if records.mayFault {
		fault = records.decodeFault(record)
	}
	if fault != nil {
		q.ring.arrivals = slices.Delete(q.ring.arrivals, gets, len(q.ring.arrivals))
		places.copier.transfer.reset()
	}
	if err := errors.Join(records.showPrints(), q.sync(nil)); err != nil {
		return fault, err
	}
	if records.mayFault = fault != nil; records.mayFault || records.mayPrint {
		if err := records.clear(); err != nil {
			return fault, err
		}
	}
	return fault, places.bringBack(region.Everything, stop)
}
