package args

import (
	"slices"

	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A Bundle is a part of a launch's arena that comes in one piece, with its mirror: a kept graph, or the launch's pack.
// Bundles lie at the start of the arena, and their mirrors at the same offsets in the headers buffer.
type Bundle struct {
	*Walk                // nil where the device works on the host's memory
	Kept    *kept.Memory // nil for the pack, which is last
	Starts  []Target     // where the launch enters it
	Base    int          // in the arena
	Arena   int          // the node that the kernel's pointers into the arena name
	Written bool
}

// Name returns that of the first argument that leads to the bundle.
func (b *Bundle) Name() string { return b.Starts[0].Node.Argument }

// End returns the first offset that the next part of the arena can have.
func (b *Bundle) End() int {
	const alignment = 256
	return (b.Base + max(b.DataSize, b.MirrorSize) + alignment - 1) &^ (alignment - 1)
}

// BundleOf returns the bundle of some kept memory, or for nil the pack. It returns nil if there is none.
func (s *Set) BundleOf(m *kept.Memory) *Bundle {
	for i := range s.Bundles {
		if s.Bundles[i].Kept == m {
			return &s.Bundles[i]
		}
	}
	return nil
}

// Bundled returns the offset in the arena of a span's target, if a bundle has that.
func (s *Set) Bundled(t Target) (offset int, ok bool) {
	m := s.graphAt(t.Range())
	b := s.BundleOf(m)
	if b == nil || m == nil && !t.Node.packable() {
		return 0, false
	}
	offset = b.offset(t)
	return b.Base + offset, offset >= 0
}

// MirrorOf returns the offset in the headers buffer of a direct span that is Bundled.
func (s *Set) MirrorOf(span *Span) int {
	b := s.BundleOf(span.Kept)
	if b.Templated() {
		return b.Base + b.Kept.Offset(span.Start())
	}
	if b.Kept == nil {
		return b.Base + b.mirrors[span.Number]
	}
	// The walk may have started from more of the slice.
	root := b.starts[slices.IndexFunc(b.starts, func(t Target) bool { return t.Node == span.Node })]
	return b.Base + b.mirrors[span.Number] + int(uintptr(span.Links())-uintptr(root.Data))
}

// Joins reports whether the arena has several parts, which a device must copy together for the launch.
func (s *Set) Joins() bool {
	return len(s.Bundles) > 1 || len(s.Bundles) == 1 && slices.ContainsFunc(s.Spans[len(s.Layout.Nodes):], func(span Span) bool {
		return span.Kept == nil || span.Kept != s.Bundles[0].Kept
	})
}
