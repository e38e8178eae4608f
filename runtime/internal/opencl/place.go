package opencl

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// minWrap is the size from which a CPU device works on host memory in place. Below it a copy costs little, and
// spares a cancelled Wait from waiting for the kernel.
const minWrap = 256 << 10

// A placement is the state of the launch that a line is preparing.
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
func (l *line) under(r region.Range) []extent {
	i := region.Search(l.extents, r.Start())
	j := i
	for j < len(l.extents) && l.extents[j].Overlaps(r) {
		j++
	}
	return l.extents[i:j]
}

// home returns where r is on the device, if all of it is in one place.
func (l *line) home(r region.Range, m *kept.Memory) (extent, bool) {
	if m != nil {
		return extent{r, storage(m), m.Offset(r.Start())}, true
	}
	if under := l.under(r); len(under) == 1 && under[0].Contains(r) {
		return under[0].part(r.Start(), r.End()), true
	}
	return extent{}, false
}

// locate returns where the launch finds r, which has been placed.
func (l *line) locate(r region.Range, m *kept.Memory) extent {
	if i := region.Search(l.borrowed, r.Start()); m != nil && i < len(l.borrowed) && l.borrowed[i].Contains(r) {
		return l.borrowed[i].part(r.Start(), r.End())
	}
	e, _ := l.home(r, m)
	return e
}

// place brings a launch's regions to the device. Extents move only whole, and the arena comes last, so that no step
// undoes an earlier one.
func (l *line) place(regions []args.Region, stop <-chan struct{}) error {
	for i, r := range regions {
		if err := l.allocateScratch(r.Kept, stop); err != nil {
			return err
		}
		if r.Kept == nil && l.arriving(r.Range) {
			if err := l.sync(stop); err != nil {
				return err
			}
		}
		if r.Arena {
			l.wanted = append(l.wanted, r)
		} else if _, err := l.gather(regions[i:i+1], stop); err != nil {
			return err
		}
	}
	var err error
	l.arena, err = l.gather(l.wanted, stop)
	return err
}

// allocateScratch gives storage to m, if it is scratch memory in its first use.
func (l *line) allocateScratch(m *kept.Memory, stop <-chan struct{}) error {
	if m == nil || m.Storage != nil {
		return nil
	}
	b, err := l.device.allocate(m.Offset(m.End()), func() error { return l.sync(stop) })
	if err == nil {
		m.Storage = b
	}
	return err
}

// gather returns a block that holds all the sorted regions.
func (l *line) gather(regions []args.Region, stop <-chan struct{}) (*block, error) {
	if b, ok := l.together(regions); ok {
		return b, nil
	}
	if len(regions) == 1 && l.canWrap(regions[0].Range) {
		return l.wrap(regions[0].Range)
	}
	b, err := l.temporary(l.layOut(regions), stop)
	if err != nil {
		return nil, err
	}
	for i := range l.slots {
		l.slots[i].block = b
	}
	// The upload comes first, since it may overwrite the places of what is on the device already.
	l.addMissing()
	if err := l.upload(stop); err != nil {
		return nil, err
	}
	if err := l.copyPresent(); err != nil {
		return nil, err
	}
	l.commit()
	return b, nil
}

func (l *line) together(regions []args.Region) (b *block, ok bool) {
	for _, r := range regions {
		e, ok := l.home(r.Range, r.Kept)
		if !ok || b != nil && e.block != b {
			return nil, false
		}
		b = e.block
	}
	return b, true
}

// temporary returns a block that lasts for this launch, and longer if it gains other users.
func (l *line) temporary(size int, stop <-chan struct{}) (*block, error) {
	b, err := l.device.allocate(size, func() error { return l.sync(stop) })
	if err == nil {
		b.users = 1
		l.temps = append(l.temps, b)
	}
	return b, err
}

func (l *line) canWrap(r region.Range) bool {
	d := l.device
	return d.inPlace() && r.Size >= minWrap && r.Start()%d.alignment == 0 &&
		int64(r.Size) <= d.Info.MaxAllocation && len(l.under(r)) == 0
}

func (l *line) wrap(r region.Range) (b *block, err error) {
	if n := len(l.wrappers); n > 0 {
		b, l.wrappers = l.wrappers[n-1], l.wrappers[:n-1]
	} else {
		b = &block{wrapped: true}
	}
	if b.Buffer, err = l.device.context.Wrap(r.Bytes()); err != nil {
		return nil, err
	}
	b.pinner.Pin(r.Ptr)
	b.users, l.wrapping = 1, true
	l.extents = slices.Insert(l.extents, region.Search(l.extents, r.Start()), extent{r, b, 0})
	return b, nil
}

// layOut makes a slot for each region, grown by the extents that it overlaps, and returns their total size.
// Slots with links come first, which keeps their mirror in the headers buffer small.
func (l *line) layOut(regions []args.Region) (size int) {
	l.slots = region.Empty(l.slots)
	last := -1 // of the slots that are not kept
	for _, r := range regions {
		s := slot{extent{Range: r.Range}, r.Kept, r.Links}
		if r.Kept == nil {
			for _, e := range l.under(r.Range) {
				s.Range = s.Union(e.Range)
			}
			if last >= 0 && l.slots[last].Overlaps(s.Range) {
				l.slots[last].Range, l.slots[last].links = s.Union(l.slots[last].Range), s.links || l.slots[last].links
				continue
			}
			last = len(l.slots)
		}
		l.slots = append(l.slots, s)
	}
	for _, links := range [...]bool{true, false} {
		for i := range l.slots {
			if s := &l.slots[i]; s.links == links {
				s.offset = size + int((s.Start()-uintptr(size))%8)
				size = s.offset + int(s.Size)
			}
		}
	}
	return size
}

// addMissing adds to the transfer the parts of the slots that only the host has.
func (l *line) addMissing() {
	for _, s := range l.slots {
		if s.kept != nil {
			continue
		}
		from := s.Start()
		for _, e := range l.under(s.Range) {
			l.addUnfilled(s.part(from, e.Start()))
			from = e.End()
		}
		l.addUnfilled(s.part(from, s.End()))
	}
}

func (l *line) addUnfilled(e extent) {
	from := e.Start()
	for _, f := range l.filled.Ranges() {
		if f.Overlaps(e.Range) {
			l.transfer.add(e.part(from, f.Start()))
			from = f.End()
		}
	}
	l.transfer.add(e.part(from, e.End()))
}

// copyPresent copies into the slots what is on the device already, joining copies that continue each other.
func (l *line) copyPresent() error {
	var dst, src extent
	add := func(to, from extent) error {
		if size := int(src.Size); from.block == src.block && from.offset == src.offset+size && to.offset == dst.offset+size {
			src.Size += from.Size
			return nil
		}
		err := l.copyWithin(dst, src)
		dst, src = to, from
		return err
	}
	for _, s := range l.slots {
		if s.kept != nil {
			home, _ := l.home(s.Range, s.kept)
			if err := add(s.extent, home); err != nil {
				return err
			}
			continue
		}
		for _, e := range l.under(s.Range) {
			if err := add(s.part(e.Start(), e.End()), e); err != nil {
				return err
			}
		}
	}
	return l.copyWithin(dst, src)
}

func (l *line) copyWithin(dst, src extent) error {
	if src.Size == 0 {
		return nil
	}
	return l.queue.Copy(dst.block.Buffer, dst.offset, src.block.Buffer, src.offset, int(src.Size), l.command())
}

// commit makes the slots the line's extents, in place of those that they took in.
func (l *line) commit() {
	if s := l.slots[0]; len(l.slots) == 1 && s.kept == nil && len(l.under(s.Range)) == 0 {
		s.block.users++
		l.extents = slices.Insert(l.extents, region.Search(l.extents, s.Start()), s.extent)
		return
	}
	for _, s := range l.slots {
		if s.kept != nil {
			l.borrowed = append(l.borrowed, s.extent)
			continue
		}
		under := l.under(s.Range)
		for i := range under {
			l.drop(under[i].block)
			under[i].block = nil
		}
	}
	l.extents = slices.DeleteFunc(l.extents, func(e extent) bool { return e.block == nil })
	for _, s := range l.slots {
		if s.kept == nil {
			s.block.users++
			l.extents = append(l.extents, s.extent)
		}
	}
	slices.SortFunc(l.extents, func(a, b extent) int { return cmp.Compare(a.Start(), b.Start()) })
}

// leave ends a launch's placement, whether or not it ran.
func (l *line) leave(set *args.Set) {
	for _, m := range set.Kept {
		l.hold(m, false)
	}
	for i := range set.Spans {
		if span := &set.Spans[i]; span.Written && span.Kept != nil {
			l.hold(span.Kept, true)
		}
	}
	for _, b := range l.temps {
		l.drop(b)
	}
	l.filled.Reset()
	l.transfer.reset()
	l.arena, l.borrowed, l.temps = nil, region.Empty(l.borrowed), region.Empty(l.temps)
	l.wanted, l.written, l.slots = region.Empty(l.wanted), region.Empty(l.written), region.Empty(l.slots)
	if cap(l.image) > ringSize {
		l.image = nil
	}
}
