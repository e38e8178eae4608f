package opencl

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// minWrap is the size from which a CPU device works on host memory in place. Below it a copy costs little, and
// spares a cancelled Wait from waiting for the kernel.
const minWrap = 256 << 10

// A placer gives host memory a place on the device, and brings back what kernels write there.
type placer struct {
	queue   *commandQueue
	copier  copier
	nothing cl.Buffer // stands for an empty argument

	// Until the next Finish:
	extents  []extent // sorted and disjoint: memory that is not kept, and is on the device
	dirty    region.Set
	wrapping bool // the device works on host memory in place

	placement
}

// A placement is the state of the launch that a placer is preparing.
type placement struct {
	filled   region.Set // what the launch overwrites unread, and so needs no upload
	arena    *block
	borrowed []extent // sorted: copies of kept memory in the arena
	temps    []*block

	wanted  []args.Region // of the arena
	written []region.Range
	slots   []slot
	image   []byte
}

// A slot is a place in a block that is being put together.
type slot struct {
	extent
	kept  *kept.Memory
	links bool
}

// under returns the extents that overlap r.
func (p *placer) under(r region.Range) []extent {
	i := region.Search(p.extents, r.Start())
	j := i
	for j < len(p.extents) && p.extents[j].Overlaps(r) {
		j++
	}
	return p.extents[i:j]
}

// home returns where r is on the device, if all of it is in one place.
func (p *placer) home(r region.Range, m *kept.Memory) (extent, bool) {
	if m != nil {
		return extent{r, storage(m), m.Offset(r.Start())}, true
	}
	if under := p.under(r); len(under) == 1 && under[0].Contains(r) {
		return under[0].part(r.Start(), r.End()), true
	}
	return extent{}, false
}

// locate returns where the launch finds r, which has been placed.
func (p *placer) locate(r region.Range, m *kept.Memory) extent {
	if i := region.Search(p.borrowed, r.Start()); m != nil && i < len(p.borrowed) && p.borrowed[i].Contains(r) {
		return p.borrowed[i].part(r.Start(), r.End())
	}
	e, _ := p.home(r, m)
	return e
}

// place brings a launch's regions to the device. Extents move only whole, and the arena comes last, so that no step
// undoes an earlier one.
func (p *placer) place(regions []args.Region, stop <-chan struct{}) error {
	for i, r := range regions {
		if err := p.allocateScratch(r.Kept, stop); err != nil {
			return err
		}
		if r.Kept == nil && p.queue.ring.arriving(r.Range) {
			if err := p.queue.sync(stop); err != nil {
				return err
			}
		}
		if r.Arena {
			p.wanted = append(p.wanted, r)
		} else if _, err := p.gather(regions[i:i+1], stop); err != nil {
			return err
		}
	}
	var err error
	p.arena, err = p.gather(p.wanted, stop)
	return err
}

// allocateScratch gives storage to m, if it is scratch memory in its first use.
func (p *placer) allocateScratch(m *kept.Memory, stop <-chan struct{}) error {
	if m == nil || m.Storage != nil {
		return nil
	}
	b, err := p.queue.device.allocate(m.Offset(m.End()), func() error { return p.queue.sync(stop) })
	if err == nil {
		m.Storage = b
	}
	return err
}

// gather returns a block that holds all the sorted regions.
func (p *placer) gather(regions []args.Region, stop <-chan struct{}) (*block, error) {
	if b, ok := p.together(regions); ok {
		return b, nil
	}
	if len(regions) == 1 && p.canWrap(regions[0].Range) {
		return p.wrap(regions[0].Range)
	}
	b, err := p.temporary(p.layOut(regions), stop)
	if err != nil {
		return nil, err
	}
	for i := range p.slots {
		p.slots[i].block = b
	}
	// The upload comes first, since it may overwrite the places of what is on the device already.
	p.addMissing()
	if err := p.copier.upload(stop); err != nil {
		return nil, err
	}
	if err := p.copyPresent(); err != nil {
		return nil, err
	}
	p.commit()
	return b, nil
}

func (p *placer) together(regions []args.Region) (b *block, ok bool) {
	for _, r := range regions {
		e, ok := p.home(r.Range, r.Kept)
		if !ok || b != nil && e.block != b {
			return nil, false
		}
		b = e.block
	}
	return b, true
}

// temporary returns a block that lasts for this launch, and longer if it gains other users.
func (p *placer) temporary(size int, stop <-chan struct{}) (*block, error) {
	b, err := p.queue.device.allocate(size, func() error { return p.queue.sync(stop) })
	if err == nil {
		b.users = 1
		p.temps = append(p.temps, b)
	}
	return b, err
}

func (p *placer) canWrap(r region.Range) bool {
	d := p.queue.device
	return d.inPlace() && r.Size >= minWrap && r.Start()%d.alignment == 0 &&
		int64(r.Size) <= d.Info.MaxAllocation && len(p.under(r)) == 0
}

func (p *placer) wrap(r region.Range) (b *block, err error) {
	b = p.queue.inUse.wrapper()
	if b.Buffer, err = p.queue.device.context.Wrap(r.Bytes()); err != nil {
		return nil, err
	}
	b.pinner.Pin(r.Ptr)
	b.users, p.wrapping = 1, true
	p.extents = slices.Insert(p.extents, region.Search(p.extents, r.Start()), extent{r, b, 0})
	return b, nil
}

// layOut makes a slot for each region, grown by the extents that it overlaps, and returns their total size.
// Slots with links come first, which keeps their mirror in the headers buffer small.
func (p *placer) layOut(regions []args.Region) (size int) {
	p.slots = region.Empty(p.slots)
	last := -1 // of the slots that are not kept
	for _, r := range regions {
		s := slot{extent{Range: r.Range}, r.Kept, r.Links}
		if r.Kept == nil {
			for _, e := range p.under(r.Range) {
				s.Range = s.Union(e.Range)
			}
			if last >= 0 && p.slots[last].Overlaps(s.Range) {
				p.slots[last].Range, p.slots[last].links = s.Union(p.slots[last].Range), s.links || p.slots[last].links
				continue
			}
			last = len(p.slots)
		}
		p.slots = append(p.slots, s)
	}
	for _, links := range [...]bool{true, false} {
		for i := range p.slots {
			if s := &p.slots[i]; s.links == links {
				s.offset = size + int((s.Start()-uintptr(size))%8)
				size = s.offset + int(s.Size)
			}
		}
	}
	return size
}

// addMissing adds to the transfer the parts of the slots that only the host has.
func (p *placer) addMissing() {
	for _, s := range p.slots {
		if s.kept != nil {
			continue
		}
		from := s.Start()
		for _, e := range p.under(s.Range) {
			p.addUnfilled(s.part(from, e.Start()))
			from = e.End()
		}
		p.addUnfilled(s.part(from, s.End()))
	}
}

func (p *placer) addUnfilled(e extent) {
	from := e.Start()
	for _, f := range p.filled.Ranges() {
		if f.Overlaps(e.Range) {
			p.copier.transfer.add(e.part(from, f.Start()))
			from = f.End()
		}
	}
	p.copier.transfer.add(e.part(from, e.End()))
}

// copyPresent copies into the slots what is on the device already, joining copies that continue each other.
func (p *placer) copyPresent() error {
	var dst, src extent
	add := func(to, from extent) error {
		if size := int(src.Size); from.block == src.block && from.offset == src.offset+size && to.offset == dst.offset+size {
			src.Size += from.Size
			return nil
		}
		err := p.copier.copyWithin(dst, src)
		dst, src = to, from
		return err
	}
	for _, s := range p.slots {
		if s.kept != nil {
			home, _ := p.home(s.Range, s.kept)
			if err := add(s.extent, home); err != nil {
				return err
			}
			continue
		}
		for _, e := range p.under(s.Range) {
			if err := add(s.part(e.Start(), e.End()), e); err != nil {
				return err
			}
		}
	}
	return p.copier.copyWithin(dst, src)
}

// commit makes the slots the placer's extents, in place of those that they took in.
func (p *placer) commit() {
	if s := p.slots[0]; len(p.slots) == 1 && s.kept == nil && len(p.under(s.Range)) == 0 {
		s.block.users++
		p.extents = slices.Insert(p.extents, region.Search(p.extents, s.Start()), s.extent)
		return
	}
	for _, s := range p.slots {
		if s.kept != nil {
			p.borrowed = append(p.borrowed, s.extent)
			continue
		}
		under := p.under(s.Range)
		for i := range under {
			p.queue.inUse.drop(under[i].block)
			under[i].block = nil
		}
	}
	p.extents = slices.DeleteFunc(p.extents, func(e extent) bool { return e.block == nil })
	for _, s := range p.slots {
		if s.kept == nil {
			s.block.users++
			p.extents = append(p.extents, s.extent)
		}
	}
	slices.SortFunc(p.extents, func(a, b extent) int { return cmp.Compare(a.Start(), b.Start()) })
}

// leave ends a launch's placement, whether or not it ran.
func (p *placer) leave(set *args.Set) {
	for _, m := range set.Kept {
		p.queue.inUse.hold(m, false)
	}
	for i := range set.Spans {
		if span := &set.Spans[i]; span.Written && span.Kept != nil {
			p.queue.inUse.hold(span.Kept, true)
		}
	}
	for _, b := range p.temps {
		p.queue.inUse.drop(b)
	}
	p.filled.Reset()
	p.copier.transfer.reset()
	p.arena, p.borrowed, p.temps = nil, region.Empty(p.borrowed), region.Empty(p.temps)
	p.wanted, p.written, p.slots = region.Empty(p.wanted), region.Empty(p.written), region.Empty(p.slots)
	if cap(p.image) > ringSize {
		p.image = nil
	}
}

// prompt reports whether placing a launch's memory would take no waiting.
func (p *placer) prompt(set *args.Set, regions []args.Region) bool {
	if slices.ContainsFunc(set.Kept, func(m *kept.Memory) bool { return !m.Idle() }) {
		return false
	}
	var size uintptr
	for _, r := range regions {
		if _, present := p.home(r.Range, r.Kept); !present {
			if p.queue.ring.arriving(r.Range) {
				return false
			}
			if !p.canWrap(r.Range) {
				size += r.Size + ringAlignment
			}
		}
	}
	for i := range set.Spans {
		if span := &set.Spans[i]; span.Headers || span.Copied && span.Read {
			size += 2*span.Size + ringAlignment
		}
	}
	return size < ringSize && p.queue.ring.fits(int(size))
}

// noteFills comes before place, and spares it the upload of what the planned launch overwrites.
func (p *placer) noteFills(set *args.Set, plan *planner) {
	for _, f := range plan.variant.Fills {
		span, count := &set.Spans[f.Node], plan.results[f.Count]
		if span.Size == 0 || span.Kept != nil || count.Lo != count.Hi || count.Lo <= 0 {
			continue
		}
		// Another argument over the same memory might read it.
		if plan.regions[region.Search(plan.regions, span.Start())].Used == 1 {
			p.filled.Add(region.Range{Ptr: span.Ptr, Size: uintptr(min(count.Lo, int64(span.Len))) * span.Stride})
		}
	}
}

// reset forgets all places. The queue frees their blocks when it next frees any.
func (p *placer) reset() {
	for _, e := range p.extents {
		p.queue.inUse.drop(e.block)
	}
	p.extents, p.wrapping = region.Empty(p.extents), false
	p.dirty.Reset()
	p.copier.transfer.reset()
}
