package args

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A Collector finds the memory of one queue's launches.
type Collector struct {
	Kept    *kept.Table
	Written *region.Set // the host memory that launches write, since the last Wait
	InPlace bool        // the device works on the host's memory, and needs no packs or mirrors
	Exact   bool        // all memory needs its span

	// Until the next Wait, nobody may change what a launch has read, so later ones can share these.
	packs []*Walk
	made  *Made
}

// Rest notes that all the launches so far are over.
func (c *Collector) Rest() { c.packs, c.made = region.Empty(c.packs), nil }

// fewLinks is how many links a launch may have before packing is worth its fixed costs.
const fewLinks = 512

// Collect finds all that the argument struct at root leads to. Even after an error, the first span is the struct's.
func (c *Collector) Collect(s *Set, layout *Layout, root unsafe.Pointer) error {
	for {
		if err := c.collect(s, layout.tags.latest.Load(), root); err == nil || !errors.Is(err, errNewLayout) {
			return err
		}
	}
}

func (c *Collector) collect(s *Set, layout *Layout, root unsafe.Pointer) error {
	f := finder{Set: s, Collector: c, budget: fewLinks}
	if c.Exact || c.InPlace && (layout.clips || layout.roomy && !c.Kept.IsEmpty()) {
		f.budget = math.MaxInt
	}
	made := c.madeFor(layout)
	if layout.roomy && !c.Kept.IsEmpty() {
		made = cmp.Or(made, new(Made))
		made.clips = &clips{table: c.Kept, found: map[Header]int{}}
		defer func() { made.clips.table = nil }()
	}
	if f.find(layout, root, made); f.budget < 0 {
		f.err = c.collectMany(s, layout, root, made)
	}
	differs := func(span Span) bool { return span.Kept != nil && span.linksDiffer() }
	if f.err == nil && f.hasGraphs && (slices.ContainsFunc(s.Spans, differs) || !c.InPlace && s.comparesCopies()) {
		// Another argument may be the same memory, and must then have the same links and the same address.
		if len(s.Bundles) > 0 {
			f = finder{Set: s, Collector: c, budget: math.MaxInt, unbundled: true}
			f.find(layout, root, made)
		}
		s.Unbundled = true
	}
	if f.err != nil {
		return f.err
	}
	return c.completeBundles(s)
}

// collectMany fills the set with a pack if it can, and otherwise with spans.
func (c *Collector) collectMany(s *Set, layout *Layout, root unsafe.Pointer, made *Made) error {
	f := finder{Set: s, Collector: c, budget: math.MaxInt, packing: true}
	if f.find(layout, root, made); f.err == nil && len(f.pack) > 0 && !f.addPack() {
		f = finder{Set: s, Collector: c, budget: math.MaxInt}
		f.find(layout, root, made)
	}
	return f.err
}

// madeFor returns a launch's Made. What lies behind a variable may change at any time, so no other launch shares that.
func (c *Collector) madeFor(layout *Layout) *Made {
	if !layout.forms {
		return nil
	}
	if c.InPlace && !c.Exact && !layout.clips && !layout.Nodes[0].writes && c.Kept.IsEmpty() {
		return &Made{noTables: true}
	}
	if c.made == nil {
		c.made = new(Made)
	}
	table, shared := c.Kept, c.made
	return &Made{ask: func(value unsafe.Pointer, build func() unsafe.Pointer) unsafe.Pointer {
		for graph := range table.Graphs {
			if g, _ := graph.(*Graph); g.made.find(value) != nil {
				return g.made.find(value)
			}
		}
		if layout.Nodes[0].variables {
			return build()
		}
		return shared.Once(value, build)
	}}
}

// completeBundles gives the bundles their walks and places.
func (c *Collector) completeBundles(s *Set) (err error) {
	base := 0
	for i := range s.Bundles {
		b := &s.Bundles[i]
		if b.Kept != nil {
			b.Written = slices.ContainsFunc(b.Starts, func(t Target) bool { return t.Node.writes }) ||
				slices.ContainsFunc(s.Spans, func(span Span) bool { return span.Written && span.Kept == b.Kept })
		}
		if c.InPlace {
			continue
		}
		if b.Kept != nil {
			if b.Walk, err = GraphOf(b.Kept).walk(s.Layout, b.Starts); err != nil {
				return fmt.Errorf("argument %s: %w", b.Name(), err)
			}
		}
		b.Base, b.Arena, s.Longest = base, s.Layout.arena, max(s.Longest, b.longest)
		base, s.Unknown = b.End(), cmp.Or(s.Unknown, b.unknown)
	}
	return nil
}

// A finder is one attempt to fill a set.
type finder struct {
	*Set
	*Collector
	budget  int  // links; it gives up once this is negative
	packing bool // it leaves to a pack all that one can hold

	unbundled bool // it leaves nothing to a graph

	pack      []Target
	hasGraphs bool
	seen      map[visit]bool
	err       error
}

// A visit is a span that has been followed. Arguments can share memory, and link in cycles.
type visit struct {
	node *Node
	ptr  unsafe.Pointer
	len  int
}

func (f *finder) find(layout *Layout, root unsafe.Pointer, made *Made) {
	if len(f.Spans) > 0 {
		f.Reset()
	}
	f.Layout, f.Made, f.hasGraphs = layout, made, f.Collector.Kept.HasGraphs()
	for i := range layout.Nodes {
		f.Spans = append(f.Spans, Span{Node: &layout.Nodes[i]})
	}
	f.add(Target{Node: &layout.Nodes[0], Data: root, Len: 1}, nil)
	f.descendFrom(len(layout.Nodes))
}

func (f *finder) descendFrom(first int) {
	for i := first; i < len(f.Spans) && f.budget >= 0 && f.err == nil; i++ {
		f.descend(f.Spans[i])
	}
}

// add notes a target, whose link lies in that graph or in none. It descends at once only into direct ones, since a list
// of the others may be very long.
func (f *finder) add(t Target, from *kept.Memory) {
	n := t.Node
	if n == nil {
		return
	}
	span := Span{Range: t.Range(), Node: n, Len: t.Len, Spare: t.Spare}
	if f.Longest = max(f.Longest, t.Len); span.Size > 0 && !n.Copied {
		if span.Kept = f.graphOf(span.Range); span.Kept != nil && span.Kept != from {
			f.entries[slices.Index(f.graphs, span.Kept)]++
		}
		span.Bundled = f.bundle(t, span.Kept)
	}
	switch {
	case n.Direct:
		if f.Spans[n.Number] = span; !span.Bundled {
			f.descend(span)
		}
	case span.Size > 0 && !span.Bundled && (len(n.Pointers) == 0 || f.isNew(t)):
		f.Spans = append(f.Spans, span)
	}
}

func (f *finder) isNew(t Target) bool {
	v := visit{t.Node, t.Data, t.Len}
	if f.seen[v] {
		return false
	}
	if f.seen == nil {
		f.seen = map[visit]bool{}
	}
	f.seen[v] = true
	return true
}

func (f *finder) descend(span Span) {
	if len(span.Pointers) == 0 || span.Size == 0 {
		return
	}
	if f.budget -= span.Len * len(span.Pointers); f.budget < 0 {
		return
	}
	from := span.Links()
	for j := range span.Pointers {
		for i := range uintptr(span.Len) {
			t, err := span.Pointers[j].Follow(unsafe.Add(from, i*span.Stride), f.Made)
			if err == nil {
				f.add(t, span.Kept)
			} else if f.err = note(&f.Unknown, err); f.err != nil {
				return
			}
		}
	}
}

// graphOf returns the kept graph that holds r, if any.
func (f *finder) graphOf(r region.Range) *kept.Memory {
	if !f.hasGraphs {
		return nil
	}
	m := f.graphAt(r)
	if m == nil {
		if m = f.Collector.Kept.FindGraph(r); m != nil {
			f.graphs, f.entries, f.Set.Kept = append(f.graphs, m), append(f.entries, 0), append(f.Set.Kept, m)
		}
	}
	return m
}

// bundle reports whether a bundle takes a target, which lies in that graph or in none.
func (f *finder) bundle(t Target, graph *kept.Memory) bool {
	n := t.Node
	if graph == nil {
		if f.packing && n.packable() {
			f.pack = append(f.pack, t)
			return true
		}
		return false
	}
	// The Go device compares what lies behind a variable with its kept copy.
	if !n.walkable || len(n.Pointers) == 0 || f.Exact || f.unbundled || n.unkept || f.InPlace && n.variables {
		return false
	}
	if f.BundleOf(graph) == nil {
		f.Bundles = append(f.Bundles, Bundle{Kept: graph})
	}
	b := f.BundleOf(graph)
	b.Starts = append(b.Starts, t)
	return true
}

// Unpack gives spans to the memory of the set's pack, for a device that works in place and has to clip capacities.
func (s *Set) Unpack() error {
	b := s.BundleOf(nil)
	if b == nil {
		return nil
	}
	f, first, starts := finder{Set: s, Collector: new(Collector), budget: math.MaxInt}, len(s.Spans), b.Starts
	s.Bundles = s.Bundles[:len(s.Bundles)-1]
	for _, t := range starts {
		if !t.Node.Direct {
			f.add(t, nil)
			continue
		}
		s.Spans[t.Node.Number].Bundled = false
		f.descend(s.Spans[t.Node.Number])
	}
	f.descendFrom(first)
	return f.err
}
