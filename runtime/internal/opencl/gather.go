package opencl

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/runtime/internal/args"
)

// A slot is a place in the block that gather puts together.
type slot struct {
	extent
	from extent // where it is on the device, if it is
	way  way
}

// A way is how a slot gets its contents. Slots lie in this order: links come first, which keeps their mirror in one
// piece, and borrowed ones last, so that the next launch can have their room.
type way int

const (
	uploadedLinks way = iota
	uploaded
	moved    // a resident comes whole, and stays
	borrowed // kept memory, or a small part of a resident, is copied for one launch
)

// commandBytes is about as many bytes as could be moved for the cost of one more command.
const commandBytes = 4 << 10

// gather returns a block that holds all the sorted regions, each of which is on the device whole or not at all.
//
// It adds to the block that has most of them, if that has the room. Otherwise all go to another block, with room to
// spare if some had to be copied, so that a table that many launches share is seldom copied again.
func (p *placer) gather(regions []args.Region, stop <-chan struct{}) (*block, error) {
	b, together := p.survey(regions)
	if together {
		return b, nil
	}
	if len(regions) == 1 && b == nil && p.canWrap(regions[0]) {
		if wrapper, err := p.wrap(regions[0].Range); wrapper != nil || err != nil {
			return wrapper, err
		}
	}
	offset, fits := 0, false
	if b != nil && !b.wrapped {
		offset, fits = b.room(p.layOut(regions, b))
	}
	if !fits {
		size, spare := p.layOut(regions, nil), 0
		if p.slots[0].way != borrowed && p.slots[len(p.slots)-1].way >= moved {
			spare = size / 4
		}
		var err error
		if b, offset, err = p.reserve(size, spare, stop); err != nil {
			return nil, err
		}
	}
	for i := range p.slots {
		s := &p.slots[i]
		if s.block, s.offset = b, offset+s.offset; s.way <= uploaded {
			p.addUnfilled(s.extent)
		}
	}
	if err := p.upload(b, stop); err != nil {
		return nil, err
	}
	if err := p.copySlots(); err != nil {
		return nil, err
	}
	for _, s := range p.slots {
		if s.way == borrowed {
			p.borrowed = append(p.borrowed, s.extent)
		} else {
			b.used = s.offset + int(s.Size)
			p.commit(resident{extent: s.extent})
		}
	}
	return b, nil
}

// survey returns the block that holds all the regions and true, or else the placer's block that has most of their
// bytes, if any has some.
func (p *placer) survey(regions []args.Region) (b *block, together bool) {
	var first, heaviest *block
	together, p.weights = true, emptied(p.weights)
	for _, r := range regions {
		e, ok := p.home(r.Range, r.Kept)
		first = cmp.Or(first, e.block)
		if together = together && ok && e.block == first; !ok || r.Kept != nil {
			continue
		}
		if p.weights[e.block] += r.Size; p.weights[e.block] > p.weights[heaviest] {
			heaviest = e.block
		}
	}
	if together {
		return first, true
	}
	return heaviest, false
}

// layOut makes slots for the regions that are not in the block to, from offset 0, and returns their total size.
func (p *placer) layOut(regions []args.Region, to *block) (size int) {
	p.slots = p.slots[:0]
	var n int // of the regions that a round has placed
	for ; len(regions) > 0; regions = regions[n:] {
		r := regions[0]
		if n = 1; r.Kept != nil {
			p.borrow(regions[:n])
			continue
		}
		e, present := p.under(r.Range)
		if !present {
			s := slot{extent: extent{Range: r.Range}, way: uploaded}
			if r.Links {
				s.way = uploadedLinks
			}
			p.slots = append(p.slots, s)
			continue
		}
		cost := r.Size + commandBytes // of borrowing
		for ; n < len(regions) && regions[n].Kept == nil && e.Contains(regions[n].Range); n++ {
			cost += regions[n].Size + commandBytes
		}
		switch {
		case e.block == to:
		case e.Size/2 <= cost:
			p.slots = append(p.slots, slot{extent{Range: e.Range}, e.extent, moved})
		default:
			p.borrow(regions[:n])
		}
	}
	slices.SortFunc(p.slots, func(a, b slot) int { return cmp.Or(cmp.Compare(a.way, b.way), cmp.Compare(a.Start(), b.Start())) })
	for i := range p.slots {
		s := &p.slots[i]
		s.offset = size + int((s.Start()-uintptr(size))%8)
		size = s.offset + int(s.Size)
	}
	return size
}

func (p *placer) borrow(regions []args.Region) {
	for _, r := range regions {
		home, _ := p.home(r.Range, r.Kept)
		p.slots = append(p.slots, slot{extent{Range: r.Range}, home, borrowed})
	}
}

// copySlots fills the slots that are on the device already. It joins copies that continue each other, with the padding
// between their slots.
func (p *placer) copySlots() error {
	var dst, src extent
	for _, s := range p.slots {
		if s.way < moved {
			continue
		}
		if step := s.offset - dst.offset; s.from.block == src.block && s.from.offset == src.offset+step {
			src.Size = uintptr(step) + s.Size
			continue
		}
		if err := p.copier.copyWithin(dst, src); err != nil {
			return err
		}
		dst, src = s.extent, s.from
	}
	return p.copier.copyWithin(dst, src)
}
