package opencl

import (
	"github.com/gokernel/gokernel/internal/region"
)

// grow joins r and the residents that it overlaps into one.
//
// The largest takes in the rest if it has the room, so a byte moves only when its resident doubles or outgrows its
// room. One that grows for the second time gets half its size again as room on that side, as append does for a slice.
// Windows that slide along an array, in any order, thus copy it only a logarithmic number of times.
func (p *placer) grow(r region.Range, stop <-chan struct{}) error {
	var largest resident
	whole := r
	for e := range p.residents.Between(r.Start(), r.End()) {
		if whole = whole.Union(e.Range); e.Size > largest.Size {
			largest = e
		}
	}
	if int64(whole.Size)+8 > p.queue.device.Info.MaxAllocation {
		return p.settle(r, stop) // the launch needs only r
	}
	down, up := largest.Start()-whole.Start(), whole.End()-largest.End()
	if down <= largest.below && up <= largest.above {
		e := extent{whole, largest.block, largest.offset - int(down)}
		// The sides go up apart, since an upload overwrites small gaps.
		for _, side := range [...]extent{e.part(e.Start(), largest.Start()), e.part(largest.End(), e.End())} {
			if err := p.fill(side, stop); err != nil {
				return err
			}
		}
		p.commit(resident{e, largest.below - down, largest.above - up, true})
		return nil
	}
	room := func(had, needed uintptr) uintptr {
		if needed <= had {
			return had - needed
		}
		if !largest.grown {
			return 0
		}
		return whole.Size / 2
	}
	e, err := p.reserveAround(whole, room(largest.below, down), room(largest.above, up), stop)
	if err != nil {
		return err
	}
	err = p.fill(e.extent, stop)
	if e.block.used = e.offset + int(e.Size+e.above); err == nil {
		p.commit(e)
	}
	return err
}

// reserveAround finds a place for r, with as much of the room that is wished for on each side as can be had.
func (p *placer) reserveAround(r region.Range, below, above uintptr, stop <-chan struct{}) (resident, error) {
	skew := r.Start() % 8
	size, spare := int(skew+r.Size), int(below+above)
	var b *block
	var offset int
	var err error
	if size+spare <= maxShared {
		b, offset, err = p.reserve(size+spare, 0, stop)
	} else {
		b, err = p.temporary(size, spare, stop)
	}
	if err != nil {
		return resident{}, err
	}
	if got := b.size - offset - size; got < spare {
		below, spare = uintptr(float64(below)*float64(got)/float64(spare)), got
	}
	below &^= 31
	return resident{extent{r, b, offset + int(below+skew)}, below, uintptr(spare) - below, true}, nil
}

// fill gives e its contents: those of the residents in it, and between them the host's.
func (p *placer) fill(e extent, stop <-chan struct{}) error {
	from := e.Start()
	for old := range p.residents.Between(e.Start(), e.End()) {
		p.addUnfilled(e.part(from, old.Start()))
		from = old.End()
	}
	p.addUnfilled(e.part(from, e.End()))
	// The upload comes first, since it may overwrite the places of what is on the device already.
	if err := p.upload(e.block, stop); err != nil {
		return err
	}
	for old := range p.residents.Between(e.Start(), e.End()) {
		if err := p.copier.copyWithin(e.part(old.Start(), old.End()), old.extent); err != nil {
			return err
		}
	}
	return nil
}

// addUnfilled adds e to the transfer, without what the launch overwrites.
func (p *placer) addUnfilled(e extent) {
	from := e.Start()
	for f := range p.filled.Over(e.Range) {
		p.copier.transfer.add(e.part(from, f.Start()))
		from = f.End()
	}
	p.copier.transfer.add(e.part(from, e.End()))
}

// upload does the transfer, which is into b.
func (p *placer) upload(b *block, stop <-chan struct{}) error {
	if b.used == 0 && b != p.open {
		return p.copier.upload(stop)
	}
	return p.copier.uploadInOrder(stop)
}
