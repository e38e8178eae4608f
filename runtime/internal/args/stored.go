package args

import (
	"cmp"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/region"
)

// Unmirrored is the first word in the headers buffer of a link that the kernel may store and does not load. No pointer
// has that form, so any store shows.
const Unmirrored = ^uint64(0)

// An Outcome is what a launch that stores links has left on a device.
type Outcome struct {
	// Mirror returns a span's part of the headers buffer, as it was before the launch and as it is after.
	Mirror func(*Span) (before, after []byte)

	Arena []Placed // the regions there

	Results      []uint64 // see [format.ResultHeader]
	ResultsStart int      // in the Heap buffer
}

// A Placed is host memory, and its offset in the arena.
type Placed struct {
	region.Range
	Offset int
}

// Follows reports whether collecting a launch of l may read a link that a launch of another layout stores.
func (l *Layout) Follows(other *Layout) bool {
	same := func(a, b *Link) bool {
		return a.Kind == b.Kind && (a.Kind != reflect.Pointer && a.Kind != reflect.Slice || a.Type.Elem().Size() == b.Type.Elem().Size())
	}
	for _, n := range l.Nodes[1:] {
		for i := range n.Pointers {
			if !n.Copied && other.storesLink(func(stored *Link) bool { return same(&n.Pointers[i], stored) }) {
				return true
			}
		}
	}
	// A layout gains the links of a dynamic type only when a launch brings that.
	return l.forms
}

func (l *Layout) storesLink(matches func(*Link) bool) bool {
	for i := range l.Nodes {
		for j := range l.Nodes[i].Stores {
			if matches(&l.Nodes[i].Stores[j]) {
				return true
			}
		}
	}
	return false
}

// EditsKept reports whether the launch may store links in kept memory.
func (s *Set) EditsKept() bool {
	return s.Layout.Stores && slices.ContainsFunc(s.Spans, func(span Span) bool { return span.Kept != nil && len(span.Stores) > 0 })
}

// A run is elements of a span.
type run struct {
	span       *Span
	first, end int
}

// Relink gives the host the links that a launch has stored, with all that they lead to. Those in kept memory become the
// set's Edits.
func (s *Set) Relink(o *Outcome) error {
	slices.SortFunc(o.Arena, func(a, b Placed) int { return cmp.Compare(a.Offset, b.Offset) })
	h, err := newHarvest(s, o)
	if err != nil {
		return err
	}
	var jobs [][]run
	for i, room := 0, 0; i < len(s.Spans); i++ {
		span := &s.Spans[i]
		for first := 0; len(span.Stores) > 0 && first < span.Len; {
			if room == 0 {
				jobs, room = append(jobs, nil), batch
			}
			n := min(room, span.Len-first)
			jobs[len(jobs)-1] = append(jobs[len(jobs)-1], run{span, first, first + n})
			first, room = first+n, room-n
		}
	}
	workers := make([]decoder, runtime.GOMAXPROCS(0))
	for i := range workers {
		workers[i] = decoder{harvest: h, maps: &h.maps}
	}
	err = inParallel(len(workers), len(jobs), func(worker, i int) error {
		for _, r := range jobs[i] {
			if err := workers[worker].relink(r); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	h.maps.fill()
	for i := range workers {
		s.Edits = append(s.Edits, workers[i].edits...)
	}
	return nil
}

// relink decodes the links of a run that have changed.
func (d *decoder) relink(r run) error {
	const taken = Unmirrored - 1 // by one of several spans that overlap
	before, after := d.Mirror(r.span)
	for i := r.first; i < r.end; i++ {
		for j := range r.span.Stores {
			link := &r.span.Stores[j]
			at := uintptr(i)*r.span.Stride + link.Offset
			old, now := wordsAt(before[at:], link), wordsAt(after[at:], link)
			first := atomic.SwapUint64(&now[0], taken)
			if first == taken || first == old[0] && slices.Equal(old[1:], now[1:]) {
				continue
			}
			v, err := d.value(link.Type, first, now[1:])
			if err == nil {
				err = d.drain()
			}
			switch host := unsafe.Add(r.span.Ptr, at); {
			case err != nil:
				return err
			case r.span.Kept != nil:
				d.edits = append(d.edits, Edit{uintptr(host), v})
			default:
				v.Store(host)
			}
		}
	}
	return nil
}

func wordsAt(b []byte, link *Link) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(&b[0])), link.Words())
}

// A harvest is what the decoders of one launch share.
type harvest struct {
	*Set
	*Outcome

	starts []uint32               // of each piece of the results: the unit of its header
	hosts  []atomic.Pointer[byte] // and its memory, once it has some
	maps   madeMaps

	hostMaps func() map[unsafe.Pointer]unsafe.Pointer // by table
}

const unitWords = format.HeapUnit / 8

func newHarvest(s *Set, o *Outcome) (*harvest, error) {
	h := &harvest{Set: s, Outcome: o, hostMaps: sync.OnceValue(s.MapsByTable)}
	for word := 0; word < len(o.Results); {
		bytes := o.Results[word]
		if h.starts = append(h.starts, uint32(word/unitWords)); bytes%format.HeapUnit != 0 || bytes/8 > uint64(len(o.Results)-word-unitWords) {
			return nil, errBadLink
		}
		word += format.ResultHeader/8 + int(bytes/8)
	}
	h.hosts = make([]atomic.Pointer[byte], len(h.starts))
	return h, nil
}

// result returns the piece of the results around an offset in the Heap buffer, and the offset in that.
func (h *harvest) result(b *blueprint, offset uintptr) (_ piece, within uintptr, ok bool) {
	offset -= uintptr(h.ResultsStart)
	if offset/8 >= uintptr(len(h.Results)) {
		return piece{}, 0, false
	}
	i, isHeader := slices.BinarySearch(h.starts, uint32(offset/format.HeapUnit))
	if isHeader {
		return piece{}, 0, false
	}
	words := h.Results[int(h.starts[i-1])*unitWords:]
	p := piece{b, words[format.ResultHeader/8:][:words[0]/8], &h.hosts[i-1]}
	return p, offset - uintptr(h.starts[i-1])*format.HeapUnit - format.ResultHeader, true
}

// hostMemory returns the address of the bytes at an offset from a node's object, or nil if the launch has none such.
func (h *harvest) hostMemory(n *Node, offset, size uintptr) unsafe.Pointer {
	within := func(r region.Range, at uintptr) unsafe.Pointer {
		if at > r.Size || size > r.Size-at {
			return nil
		}
		return unsafe.Add(r.Ptr, at)
	}
	if n.Direct {
		return within(h.Spans[n.Number].Range, offset)
	}
	for i := range h.Bundles {
		b := &h.Bundles[i]
		switch at := int(offset) - b.Base; {
		case at < 0 || at >= b.DataSize:
		case b.graph == nil:
			return b.packed(at, int(size))
		default:
			return within(b.graph.HostOf(at), 0)
		}
	}
	i, found := slices.BinarySearchFunc(h.Arena, int(offset), func(p Placed, offset int) int { return cmp.Compare(p.Offset, offset) })
	if !found {
		i--
	}
	if i < 0 {
		return nil
	}
	return within(h.Arena[i].Range, offset-uintptr(h.Arena[i].Offset))
}

// packed returns the address of the bytes at an offset of a pack, or nil if they are not adjacent on the host.
func (w *Walk) packed(offset, size int) unsafe.Pointer {
	for _, s := range w.spaces {
		address := func(offset int) (uintptr, bool) {
			n, ok := s.granules.ranked((offset - s.offset) / granule)
			return n*granule + uintptr(offset%granule), ok && offset >= s.offset
		}
		if first, ok := address(offset); ok {
			if last, ok := address(offset + size - 1); ok && last-first == uintptr(size-1) {
				return pointerTo(first)
			}
		}
	}
	return nil
}

// MapsByTable returns the host's maps that the launch has tables for.
func (s *Set) MapsByTable() map[unsafe.Pointer]unsafe.Pointer {
	maps := map[unsafe.Pointer]unsafe.Pointer{}
	all := []*Made{s.Made}
	for _, b := range s.Bundles {
		if b.Walk != nil && b.Kept == nil {
			all = append(all, b.made)
		}
	}
	for _, m := range s.graphs {
		all = append(all, GraphOf(m).made)
	}
	for _, made := range all {
		if made == nil {
			continue
		}
		for key := range made.built.Range {
			value, _ := key.(unsafe.Pointer)
			maps[made.find(value)] = value
		}
	}
	return maps
}
