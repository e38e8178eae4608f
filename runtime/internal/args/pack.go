package args

import (
	"errors"
	"slices"

	"github.com/gokernel/gokernel/internal/region"
)

// MaxPacks is how many packs a queue remembers until its next Wait.
const MaxPacks = 16

// addPack adds the bundle for the finder's pack, and reports true, unless the kernel could tell that from the original.
// It also reports false for a link that cannot be followed, whose error the next attempt will meet.
func (f *finder) addPack() bool {
	b := Bundle{Starts: f.pack}
	if !f.InPlace || !f.Collector.Kept.IsEmpty() {
		if b.Walk = f.walkPack(); b.Walk == nil || f.shows(b.Walk) {
			return false
		}
	}
	f.Bundles = append(f.Bundles, b)
	return true
}

func (f *finder) walkPack() *Walk {
	for _, w := range f.packs {
		if w.layout == f.Layout && slices.Equal(w.starts, f.pack) {
			return w
		}
	}
	w, err := newWalk(f.Layout, f.pack, nil, f.Made, nil)
	if err != nil {
		return nil
	}
	if w.layOut(); len(f.packs) == MaxPacks {
		f.packs = slices.Delete(f.packs, 0, 1)
	}
	f.packs = append(f.packs, w)
	return w
}

// A hazard is addresses that a space of a pack must not have, and of which it has a granule.
type hazard struct {
	space      *space
	start, end uintptr
}

// maxHazards is how many may all be bad luck. With more, some are real.
const maxHazards = 64

var errHazard = errors.New("the pack overlaps memory that has a place of its own")

// shows reports whether the launch could see that a pack is a copy. It can if the pack has memory that is kept, that
// this launch or an earlier one writes, that has another mirror, or that it compares with the original.
func (f *finder) shows(w *Walk) bool {
	var hazards []hazard
	for i, s := range w.spaces {
		if s.addressed && slices.ContainsFunc(w.spaces[:i], func(other *space) bool { return other.addressed && other.granules.meets(&s.granules) }) {
			return true
		}
		for start, end := range f.apart(s) {
			if s.granules.hasAny(start/granule, (end-1)/granule) {
				if hazards = append(hazards, hazard{s, start, end}); len(hazards) > maxHazards {
					return true
				}
			}
		}
	}
	if len(hazards) == 0 {
		return false
	}
	// Small allocations share granules, so only the links can tell.
	_, err := newWalk(f.Layout, f.pack, nil, w.made, func(n *Node, r region.Range) error {
		s := w.nodes[n.Number].space
		if slices.ContainsFunc(hazards, func(h hazard) bool { return h.space == s && h.start < r.End() && r.Start() < h.end }) {
			return errHazard
		}
		return nil
	})
	return err != nil
}

// apart yields the intervals of addresses that a space must not overlap.
func (f *finder) apart(s *space) func(yield func(start, end uintptr) bool) {
	return func(yield func(start, end uintptr) bool) {
		for i := range f.Spans {
			span := &f.Spans[i]
			if span.Size > 0 && !span.Copied && (s.addressed && span.addressed || span.Written || !span.Direct) &&
				!yield(span.Start(), span.End()) {
				return
			}
		}
		for _, c := range s.granules.chunks {
			// The chunk's first address need not be in any allocation, so it cannot be a pointer.
			start, end := c.first*granule, c.first*granule+chunkBytes
			for r := range f.Written.Between(start, end) {
				if !f.InPlace && !yield(max(start, r.Start()), min(end, r.End())) {
					return
				}
			}
			for from, to := range f.Collector.Kept.Between(start, end) {
				if !yield(max(start, from), min(end, to)) {
					return
				}
			}
		}
	}
}
