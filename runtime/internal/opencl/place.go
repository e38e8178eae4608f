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
//
// Placing a launch costs time and room in proportion to that launch's own memory, on average, whatever came before it.
type placer struct {
	queue   *commandQueue
	copier  copier
	nothing cl.Buffer // stands for an empty argument

	// Until the next Finish:
	residents region.Tree[resident] // memory that is not kept, and is on the device
	dirty     region.Set            // of that, what is newer there
	stale     region.Set            // and what is newer on the host, which happens only to snapshots
	open      *block                // its free end takes small pieces
	headers   *block
	packs     []packed
	wrapping  bool // the device works on host memory in place

	placement
}

// A resident is an extent, and the bytes around it in its block that it may grow into.
type resident struct {
	extent
	below, above uintptr
	grown        bool
}

// A placement is the state of the launch that a placer is preparing.
type placement struct {
	filled   region.Set // what the launch overwrites unread, and so needs no upload
	raw      bool       // the kernel takes no offsets, so memory had best start its buffer
	places   []place    // of each of the launch's regions
	arena    *block
	borrowed []extent // sorted: copies in the arena, which serve this launch alone
	temps    []*block
	mirrors  *block  // the headers buffer, unless it is empty
	homes    []place // the places before placeBundles moved any
	returns  []move  // that bring back what the launch writes there

	wanted  []args.Region
	slots   []slot
	weights map[*block]uintptr
	image   []byte // of the mirrors in the headers buffer
	pieces  []mirror
}

// A place is where a launch finds one of its regions.
type place struct {
	extent
	mirrored bool // it is in the arena, and the kernel follows its links
	mirror   int  // where in the image that is
}

// under returns the first resident that overlaps r.
func (p *placer) under(r region.Range) (resident, bool) { return p.residents.First(r.Start(), r.End()) }

// home returns where r is on the device, if all of it is in one place.
func (p *placer) home(r region.Range, m *kept.Memory) (extent, bool) {
	if m != nil {
		return stored(m, m.Offset(r.Start()), r), true
	}
	if e, ok := p.under(r); ok && e.Contains(r) {
		return e.part(r.Start(), r.End()), true
	}
	return extent{}, false
}

// locate returns where the launch finds r, which is in one of its regions.
func (p *placer) locate(r region.Range) extent {
	return p.places[region.Search(p.places, r.Start())].part(r.Start(), r.End())
}

// source returns the host memory that has the bytes of r. A snapshot is placed like any other memory, under its own
// address, so the device can hold it beside the original.
func source(r args.Region) region.Range {
	return region.Range{Ptr: cmp.Or(r.Copy, r.Ptr), Size: r.Size}
}

// want lists in wanted all that the launch needs on the device, by its source.
func (p *placer) want(set *args.Set, regions []args.Region) {
	p.wanted = region.Empty(p.wanted)
	for _, r := range regions {
		r.Range, r.Arena = source(r), r.Arena && !inBundle(set, r)
		p.wanted = append(p.wanted, r)
	}
	for _, r := range set.Live {
		p.wanted = append(p.wanted, args.Region{Range: r})
	}
	for i := range set.Spans {
		if span := &set.Spans[i]; span.Copied && span.Read && span.Copy != nil {
			p.wanted = append(p.wanted, args.Region{Range: span.Value(), Copy: span.Copy})
		}
	}
}

// place brings a launch's regions to the device. Growing can move any resident and gathering some, so those steps come
// first and last, and the places are read off at the end.
func (p *placer) place(set *args.Set, regions []args.Region, stop <-chan struct{}) error {
	if err := p.refresh(stop); err != nil {
		return err
	}
	p.want(set, regions)
	for _, r := range p.wanted {
		if err := p.prepare(r, stop); err != nil {
			return err
		}
	}
	for i, r := range p.wanted {
		if !r.Arena {
			if _, err := p.gather(p.wanted[i:i+1], stop); err != nil {
				return err
			}
		}
	}
	arena := slices.DeleteFunc(p.wanted, func(r args.Region) bool { return !r.Arena })
	slices.SortFunc(arena, func(a, b args.Region) int { return cmp.Compare(a.Start(), b.Start()) })
	var err error
	if p.arena, err = p.gather(arena, stop); err != nil {
		return tooLarge(set.Largest(), err)
	}
	for _, r := range regions {
		e := p.find(source(r), r.Kept)
		p.places = append(p.places, place{extent: extent{r.Range, e.block, e.offset}})
	}
	return p.copyLive(set)
}

// find returns where the launch has a source that it wanted.
func (p *placer) find(r region.Range, m *kept.Memory) extent {
	if i := region.Search(p.borrowed, r.Start()); i < len(p.borrowed) && p.borrowed[i].Contains(r) {
		return p.borrowed[i].part(r.Start(), r.End())
	}
	e, _ := p.home(r, m)
	return e
}

// prepare leaves r either whole on the device, or only on the host.
func (p *placer) prepare(r args.Region, stop <-chan struct{}) error {
	if r.Kept != nil {
		return p.allocateScratch(r.Kept, stop)
	}
	if p.queue.ring.arriving(r.Range) {
		if err := p.queue.sync(stop); err != nil {
			return err
		}
	}
	if e, ok := p.under(r.Range); ok && !e.Contains(r.Range) {
		return p.grow(r.Range, stop)
	}
	return nil
}

// allocateScratch gives storage to m, if it is scratch memory in its first use.
func (p *placer) allocateScratch(m *kept.Memory, stop <-chan struct{}) error {
	if m == nil || m.Storage != nil {
		return nil
	}
	b, err := p.queue.device.allocate(m.Room(), func() error { return p.queue.sync(stop) }, stop)
	if err == nil {
		m.Storage = b
	}
	return err
}

// noteChange hears that a part of a snapshot has new bytes.
func (p *placer) noteChange(r region.Range) {
	if _, ok := p.under(r); ok {
		p.stale.Add(r)
	}
}

// refresh uploads what has changed in snapshots, behind the kernels that read the old bytes.
func (p *placer) refresh(stop <-chan struct{}) error {
	for r := range p.stale.All() {
		for e := range p.residents.Between(r.Start(), r.End()) {
			p.copier.transfer.add(e.part(r.Start(), r.End()))
			if err := p.copier.uploadInOrder(stop); err != nil {
				return err
			}
		}
	}
	p.stale.Reset()
	return nil
}

// copyLive puts what earlier launches wrote in place of a snapshot's outdated bytes.
func (p *placer) copyLive(set *args.Set) error {
	for _, r := range set.Live {
		home, _ := p.home(r, nil)
		for _, at := range p.places[region.Search(p.places, r.Start()):] {
			if !at.Overlaps(r) {
				break
			}
			if err := p.copier.copyWithin(at.part(r.Start(), r.End()), home.part(at.Start(), at.End())); err != nil {
				return err
			}
		}
	}
	return nil
}

// canWrap reports whether the device can use a region that it lacks in place. A snapshot changes while kernels run.
func (p *placer) canWrap(r args.Region) bool {
	d := p.queue.device
	return d.inPlace() && r.Size >= minWrap && r.Start()%d.alignment == 0 && int64(r.Size) <= d.Info.MaxAllocation &&
		r.Kept == nil && r.Copy == nil && !r.Spare && wrappings.allows(d, r.Range)
}

// wrap returns no block if another queue has wrapped a part of r since canWrap was asked.
func (p *placer) wrap(r region.Range) (*block, error) {
	buffer, err := wrappings.acquire(p.queue.device, r)
	if buffer == 0 {
		return nil, err
	}
	b := p.queue.inUse.wrapper()
	b.Buffer, b.host = buffer, r.Start()
	b.pinner.Pin(r.Ptr)
	p.wrapping = true
	p.commit(resident{extent: extent{r, b, 0}})
	return b, nil
}

// commit adds a resident, in place of those that it has taken in.
func (p *placer) commit(e resident) {
	e.block.users++
	for old := range p.residents.Between(e.Start(), e.End()) {
		p.evict(old)
	}
	p.residents.Insert(e.Start(), e.End(), e)
}

func (p *placer) evict(e resident) {
	p.residents.Delete(e.Start())
	p.queue.inUse.drop(e.block)
}

// leave ends a launch's placement, whether or not it ran.
func (p *placer) leave(set *args.Set) {
	for _, m := range set.Kept {
		p.queue.inUse.hold(m, false)
	}
	for i := range set.Spans {
		if span := &set.Spans[i]; span.Written && span.Kept != nil {
			p.queue.inUse.hold(span.Kept, true)
			span.Kept.Revise()
		}
	}
	for _, b := range set.Bundles {
		if b.Written {
			p.queue.inUse.hold(b.Kept, true)
		}
	}
	p.homes, p.returns = region.Empty(p.homes), region.Empty(p.returns)
	for _, b := range p.temps {
		p.queue.inUse.drop(b)
	}
	p.filled.Reset()
	p.mirrors = nil
	p.copier.transfer.reset()
	p.arena, p.raw, p.borrowed, p.temps = nil, false, region.Empty(p.borrowed), region.Empty(p.temps)
	p.wanted, p.places, p.slots = region.Empty(p.wanted), region.Empty(p.places), region.Empty(p.slots)
	if cap(p.image) > ringSize {
		p.image, p.pieces = nil, nil
	}
}

// prompt reports whether placing a launch's memory would take no waiting.
func (p *placer) prompt(set *args.Set, regions []args.Region) bool {
	if !p.stale.IsEmpty() || slices.ContainsFunc(set.Kept, func(m *kept.Memory) bool { return !m.Idle() }) {
		return false
	}
	p.want(set, regions)
	defer func() { p.wanted = region.Empty(p.wanted) }()
	var size uintptr
	for _, r := range p.wanted {
		if _, present := p.home(r.Range, r.Kept); present {
			continue
		}
		if _, grows := p.under(r.Range); grows || p.queue.ring.arriving(r.Range) {
			return false
		}
		if r.Arena || !p.canWrap(r) {
			size += r.Size + ringAlignment
		}
	}
	for i := range set.Spans {
		span := &set.Spans[i]
		if span.Headers && !span.Bundled || i == 0 && span.Read {
			size += 2*span.Size + ringAlignment
		}
		if span.Headers && !span.Direct {
			size += ringSize / maxSmallSegments // each may travel by itself, or with a gap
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
		// Spare capacity comes back only where it differs from what went up.
		if r := plan.regions[region.Search(plan.regions, span.Start())]; r.Used == 1 && !r.Spare {
			p.filled.Add(region.Range{Ptr: span.Ptr, Size: uintptr(min(count.Lo, int64(span.Len))) * span.Stride})
		}
	}
}

// reset forgets all places. The queue frees their blocks when it next frees any.
func (p *placer) reset() {
	for e := range p.residents.All() {
		p.queue.inUse.drop(e.block)
	}
	for _, known := range p.packs {
		p.queue.inUse.drop(known.block)
	}
	p.packs = region.Empty(p.packs)
	p.replace(&p.open, nil)
	p.replace(&p.headers, nil)
	p.wrapping = false
	p.residents.Reset()
	p.dirty.Reset()
	p.stale.Reset()
	p.copier.transfer.reset()
}
