package opencl

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A kernel has one arena and one headers buffer. Most often a single bundle is all of both. Otherwise the launch gets
// blocks of its own, and the parts are copied there within the device.

// A stretch is bytes of a block that stand for no one range of the host's.
type stretch struct {
	block        *block
	offset, size int
}

func (s stretch) extent() extent {
	return extent{region.Range{Size: uintptr(s.size)}, s.block, s.offset}
}

// A packed is the data or a mirror of a pack, which later launches can use until the next Finish.
type packed struct {
	stretch
	walk *args.Walk
	base int // of a mirror; -1 for the data
}

// A move is a copy within the device.
type move struct{ to, from stretch }

func (p *placer) move(moves []move) error {
	for _, m := range moves {
		if err := p.copier.copyWithin(m.to.extent(), m.from.extent()); err != nil {
			return err
		}
	}
	return nil
}

// placeBundles follows place, and completes the arena.
func (p *placer) placeBundles(set *args.Set, regions []args.Region, stop <-chan struct{}) (err error) {
	if len(set.Bundles) == 0 {
		return nil
	}
	first, last := &set.Bundles[0], &set.Bundles[len(set.Bundles)-1]
	if home := p.data(first); !set.Joins() && home.block != nil && home.offset == 0 {
		p.arena = home.block
		return nil
	}
	spans, size := p.spansInArena(set, regions), last.Base+last.DataSize
	moved := stretch{offset: last.End() + spans.offset%128, size: spans.size}
	if spans.block != nil {
		size = moved.offset + moved.size
	}
	if p.arena, err = p.temporary(size, 0, stop); err != nil {
		return tooLarge(slices.MaxFunc(set.Bundles, func(a, b args.Bundle) int { return a.DataSize - b.DataSize }).Starts[0].Node, err)
	}
	var moves []move
	for i := range set.Bundles {
		b := &set.Bundles[i]
		to, home := stretch{p.arena, b.Base, b.DataSize}, p.data(b)
		if home.block == nil {
			if err := p.queue.device.fill(to, b.Data(), p.queue.log, stop); err != nil {
				return err
			}
			p.remember(packed{to, b.Walk, -1})
			continue
		}
		if moves = append(moves, move{to, home}); b.Written {
			p.returns = append(p.returns, move{home, to})
		}
	}
	moved.block = p.arena
	p.movePlaces(set, regions, move{moved, spans})
	return p.move(append(moves, move{moved, spans}))
}

func tooLarge(n *args.Node, err error) error {
	if !errors.Is(err, device.ErrOutOfMemory) {
		return err
	}
	return fmt.Errorf("argument %s, with all that it reaches: %w", n.Argument, err)
}

// data returns where a bundle's data is on the device. It has no block if that is nowhere.
func (p *placer) data(b *args.Bundle) stretch {
	if b.Kept != nil {
		return stretch{stored(b.Kept, 0, region.Range{}).block, 0, b.DataSize}
	}
	for _, known := range slices.Backward(p.packs) {
		if known.base < 0 && known.walk.SameData(b.Walk) {
			return known.stretch
		}
	}
	return stretch{}
}

func (p *placer) remember(known packed) {
	if known.block.users++; len(p.packs) == 2*args.MaxPacks {
		p.queue.inUse.drop(p.packs[0].block)
		p.packs = slices.Delete(p.packs, 0, 1)
	}
	p.packs = append(p.packs, known)
}

// spansInArena returns the part of the block from gather that has the arena's regions.
func (p *placer) spansInArena(set *args.Set, regions []args.Region) stretch {
	s, end := stretch{block: p.arena}, 0
	for i, r := range regions {
		if at := p.places[i]; r.Arena && !inBundle(set, r) {
			if end == 0 || at.offset < s.offset {
				s.offset = at.offset
			}
			end = max(end, at.offset+int(at.Size))
		}
	}
	s.size = end - s.offset
	return s
}

// inBundle reports whether a region is part of a graph that the launch has whole.
func inBundle(set *args.Set, r args.Region) bool { return r.Kept != nil && set.BundleOf(r.Kept) != nil }

// movePlaces has the launch find in its own arena all that is copied there.
func (p *placer) movePlaces(set *args.Set, regions []args.Region, spans move) {
	var written []move
	private := true // no other queue can be writing between the regions
	p.homes = append(p.homes, p.places...)
	for i, r := range regions {
		at := &p.places[i]
		switch {
		case inBundle(set, r):
			at.block, at.offset = p.arena, set.BundleOf(r.Kept).Base+r.Kept.Offset(r.Start())
		case at.block == spans.from.block && at.offset >= spans.from.offset && at.offset < spans.from.offset+spans.from.size:
			home := stretch{at.block, at.offset, int(at.Size)}
			at.block, at.offset = p.arena, at.offset+spans.to.offset-spans.from.offset
			if r.Written {
				written = append(written, move{home, stretch{at.block, at.offset, home.size}})
			}
			if r.Kept != nil && stored(r.Kept, 0, r.Range).block == home.block {
				private = false
			}
		}
	}
	if private && written != nil {
		written = []move{{spans.from, spans.to}}
	}
	p.returns = append(p.returns, written...)
}

// returnBundles follows a launch, and undoes placeBundles.
func (p *placer) returnBundles() error {
	copy(p.places, p.homes)
	return p.move(p.returns)
}

// mirror returns where a bundle's mirror is on the device, and makes it if need be: at to, if that has a block.
func (p *placer) mirror(b *args.Bundle, to stretch, stop <-chan struct{}) (_ stretch, err error) {
	if b.Kept != nil {
		return p.keptMirror(b, stop)
	}
	for _, known := range p.packs {
		if known.walk == b.Walk && known.base == b.Base {
			return known.stretch, nil
		}
	}
	if to.block == nil {
		if to.block, err = p.temporary(to.size, 0, stop); err != nil {
			return to, tooLarge(b.Starts[0].Node, err)
		}
	}
	if err = p.fillMirror(b, to, stop); err == nil {
		p.remember(packed{to, b.Walk, b.Base})
	}
	return to, err
}

// A mirrorKey tells a graph's mirrors apart.
type mirrorKey struct {
	walk        *args.Walk
	arena, base int
}

// bundlesReady reports whether a launch's bundles take no work: it has none, or one graph whose mirror is all its headers.
func bundlesReady(set *args.Set) bool {
	if len(set.Bundles) == 0 {
		return true
	}
	b := &set.Bundles[0]
	if b.Kept == nil || set.Joins() || slices.ContainsFunc(set.Spans, func(span args.Span) bool { return span.Headers && span.Size > 0 && !span.Bundled }) {
		return false
	}
	m := b.Kept.Mirror(mirrorKey{b.Walk, b.Arena, b.Base})
	if m != nil {
		m.Release()
	}
	return m != nil
}

// keptMirror is mirror for a graph, whose mirrors serve all queues.
func (p *placer) keptMirror(b *args.Bundle, stop <-chan struct{}) (stretch, error) {
	k := mirrorKey{b.Walk, b.Arena, b.Base}
	if m := b.Kept.Mirror(k); m != nil {
		defer m.Release()
		p.queue.inUse.hold(m, false)
		return stretch{stored(m, 0, region.Range{}).block, 0, b.MirrorSize}, nil
	}
	own, err := p.queue.device.allocate(b.MirrorSize, func() error { return p.queue.sync(stop) }, stop)
	if err != nil {
		return stretch{}, tooLarge(b.Starts[0].Node, err)
	}
	m, home := kept.New(0, uintptr(b.MirrorSize)), stretch{own, 0, b.MirrorSize}
	m.Storage = own
	defer m.Release()
	if p.queue.inUse.hold(m, false); b.Templated() {
		err = p.applyTemplate(b, own, stop)
	} else {
		err = p.fillMirror(b, home, stop)
	}
	if err == nil {
		b.Kept.AddMirror(k, m)
	}
	return home, err
}

// joinMirrors returns a headers buffer with the bundles' mirrors, and after them the pieces, which end at size.
func (p *placer) joinMirrors(set *args.Set, size int, stop <-chan struct{}) (*block, error) {
	if b := &set.Bundles[0]; size == b.MirrorSize && len(p.pieces) == 0 {
		if home, err := p.mirror(b, stretch{size: size}, stop); err != nil || home.offset == 0 {
			return home.block, err
		}
	}
	headers, err := p.temporary(size, 0, stop)
	if err != nil {
		return nil, tooLarge(set.Bundles[0].Starts[0].Node, err)
	}
	// The pieces go first, since an upload overwrites small gaps.
	p.addPieces(headers)
	if err := p.copier.upload(stop); err != nil {
		return nil, err
	}
	var moves []move
	for i := range set.Bundles {
		b := &set.Bundles[i]
		if b.MirrorSize == 0 {
			continue
		}
		to := stretch{headers, b.Base, b.MirrorSize}
		home, err := p.mirror(b, to, stop)
		if err != nil {
			return nil, err
		}
		if home != to {
			moves = append(moves, move{to, home})
		}
	}
	return headers, p.move(moves)
}
