package opencl

import (
	"context"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/channel"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// noteWrites follows a launch: it marks what must come back to the host, and copies home what was written elsewhere.
func (p *placer) noteWrites(set *args.Set) error {
	for _, r := range set.Merge(func(s *args.Span) bool { return s.Written }) {
		if r.Kept == nil && !r.Spare {
			p.dirty.Add(r.Range)
		}
		home, _ := p.home(r.Range, r.Kept)
		if at := p.locate(r.Range); at != home {
			if err := p.copier.copyWithin(home, at); err != nil {
				return err
			}
		}
	}
	if set.Appends() {
		set.Claims(func(span *args.Span, r region.Range) {
			if span.Kept == nil {
				p.dirty.Add(r)
			}
		})
	}
	return nil
}

// fetch adds a dirty range to the transfer, unless the device wrote it in place.
func (p *placer) fetch(r region.Range) {
	if e, _ := p.under(r); !e.block.wrapped {
		p.copier.transfer.add(e.part(r.Start(), r.End()))
	}
}

// bringBack does the transfer of an idle queue, and makes sure that the host sees what is dirty and wrapped
// within a range.
func (p *placer) bringBack(within region.Range, stop <-chan struct{}) error {
	if err := p.copier.copyLarge(device.Downloaded, stop); err != nil || !p.wrapping {
		return err
	}
	if err := p.queue.device.awaitTurn(stop); err != nil {
		return err
	}
	for r := range p.dirty.Over(within) {
		// A driver may work on a copy of wrapped memory, until that is mapped.
		if e, _ := p.under(r); e.block.wrapped {
			if channel.Closed(stop) {
				return context.Canceled
			}
			mapped, err := p.queue.handle.Map(e.block.Buffer, e.at(r.Start()), int(r.Size), false)
			if err != nil {
				return err
			}
			p.queue.command()
			if err := p.queue.handle.Unmap(e.block.Buffer, mapped); err != nil {
				return err
			}
		}
	}
	return p.queue.wait(stop)
}

// settle makes the host's bytes of r current, and the only copy that the placer has.
func (p *placer) settle(r region.Range, stop <-chan struct{}) error {
	if _, present := p.under(r); !present && !p.queue.ring.arriving(r) {
		return nil
	}
	if err := p.queue.sync(stop); err != nil {
		return err
	}
	whole := r
	for e := range p.residents.Between(r.Start(), r.End()) {
		whole = whole.Union(e.Range)
	}
	for d := range p.dirty.Over(whole) {
		p.fetch(d)
	}
	if err := p.bringBack(whole, stop); err != nil {
		return err
	}
	p.dirty.Remove(whole)
	for e := range p.residents.Between(r.Start(), r.End()) {
		p.evict(e)
	}
	if p.wrapping {
		return p.queue.sync(stop) // the host's bytes may now change, so no later launch must find their wrapper
	}
	return nil
}

// copyKept does a Put or a Get.
func (p *placer) copyKept(kind device.EventKind, c device.Copy, stop <-chan struct{}) error {
	if err := p.settle(c.Host, stop); err != nil {
		return err
	}
	if p.queue.crowded() {
		if err := p.queue.sync(stop); err != nil {
			return err
		}
	}
	if err := p.allocateScratch(c.Memory, stop); err != nil {
		return err
	}
	if kind == device.Uploaded {
		c.Memory.Revise()
	}
	defer p.copier.transfer.reset()
	p.copier.transfer.add(stored(c.Memory, c.Offset, c.Host))
	if small, err := p.copier.startSmall(kind); small {
		p.queue.inUse.hold(c.Memory, kind == device.Uploaded)
		return err
	}
	if err := p.queue.sync(stop); err != nil {
		return err
	}
	return p.copier.copyLarge(kind, stop)
}

// promptCopy reports whether copyKept would take no waiting.
func (p *placer) promptCopy(c device.Copy) bool {
	ring := &p.queue.ring
	_, present := p.under(c.Host)
	return c.Host.Size < ringSize && ring.fits(int(c.Host.Size)+ringAlignment) &&
		!p.queue.crowded() && !ring.arriving(c.Host) && !present
}
