package godevice

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format/dynamic"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
)

// A kernel that stores links may store the addresses of shadows and of kept copies, also in memory of its own making.
// After the launch, each becomes the address that it stands for.

// typedShadows gives each region with links a shadow in which the collector sees the pointers that a kernel stores.
// Spans that overlap are parts of each other's elements, or of one array, so the largest element describes them all.
func (m *relocation) typedShadows(set *args.Set, regions []args.Region) {
	largest := make([]*args.Span, len(regions))
	for j := range set.Spans {
		span := &set.Spans[j]
		i := region.Search(regions, span.Start())
		if span.Size > 0 && !span.Copied && i < len(regions) && regions[i].Links && regions[i].Contains(span.Range) &&
			(largest[i] == nil || largest[i].Stride < span.Stride) && args.LinksOf(span.Type) != nil {
			largest[i] = span
		}
	}
	for i, span := range largest {
		if span == nil {
			continue
		}
		r := &regions[i]
		skew := (span.Stride - (span.Start()-r.Start())%span.Stride) % span.Stride
		n := int((skew + r.Size + span.Stride - 1) / span.Stride)
		m.addShadow(r, unsafe.Add(reflect.MakeSlice(reflect.SliceOf(span.Type), n, n).UnsafePointer(), skew))
	}
}

// noteLinks follows the redirection, so that what the kernel stores can be told from it.
func (m *relocation) noteLinks() {
	for i := range m.shadows {
		s := &m.shadows[i]
		s.before = bytes.Clone(unsafe.Slice((*byte)(s.copy), s.Size))
	}
}

// A homecoming is the way back from the addresses that a kernel has seen.
type homecoming struct {
	regions []args.Region                     // of the host's memory that the launch has
	copies  []placedCopy                      // sorted
	maps    map[unsafe.Pointer]unsafe.Pointer // the host's, by the one that stood for it

	seen  map[elements]bool
	stack []elements
}

// A placedCopy is a shadow of the memory at host, or else the storage of some kept memory.
type placedCopy struct {
	region.Range
	host func(offset uintptr) unsafe.Pointer
}

type elements struct {
	typ reflect.Type
	at  unsafe.Pointer
	n   int
}

// bringHome gives the host the links that the kernel has stored. Those in kept memory become the set's Edits.
func (m *relocation) bringHome(set *args.Set) {
	h := m.newHomecoming(set)
	for i := range set.Spans {
		span := &set.Spans[i]
		s := m.shadowOf(span.Range)
		for j := 0; j < len(span.Stores) && span.Size > 0; j++ {
			link := &span.Stores[j]
			for e := range span.Len {
				host := unsafe.Add(span.Element(e), link.Offset)
				if s == nil {
					h.mend(link, host)
					continue
				}
				offset := uintptr(host) - s.Start()
				now := unsafe.Slice((*byte)(unsafe.Add(s.copy, offset)), uintptr(link.Words())*unsafe.Sizeof(offset))
				if bytes.HasPrefix(s.before[offset:], now) {
					continue
				}
				v := h.value(link, unsafe.Pointer(&now[0]))
				if span.Kept != nil {
					set.Edits = append(set.Edits, args.Edit{At: uintptr(host), Value: v})
				} else {
					m.stored = append(m.stored, storedLink{host, v})
				}
			}
		}
	}
	h.drain()
}

// A storedLink is one for the host's memory.
type storedLink struct {
	at unsafe.Pointer
	args.Value
}

func (m *relocation) newHomecoming(set *args.Set) *homecoming {
	h := &homecoming{maps: map[unsafe.Pointer]unsafe.Pointer{}, seen: map[elements]bool{}}
	h.regions = slices.Clone(set.Merge(func(*args.Span) bool { return true }))
	for _, s := range m.shadows {
		h.copies = append(h.copies, placedCopy{region.Range{Ptr: s.copy, Size: s.Size}, func(offset uintptr) unsafe.Pointer { return unsafe.Add(s.Ptr, offset) }})
	}
	byTable := set.MapsByTable()
	for _, k := range set.Kept {
		s, _ := k.Storage.(*storage)
		var host func(offset uintptr) unsafe.Pointer
		if g := args.GraphOf(k); g != nil {
			host = func(offset uintptr) unsafe.Pointer { return g.HostOf(int(offset)).Ptr }
		} else {
			part := set.Spans[slices.IndexFunc(set.Spans, func(span args.Span) bool { return span.Kept == k })].Range
			host = func(offset uintptr) unsafe.Pointer { return unsafe.Add(part.Ptr, int(offset)-k.Offset(part.Start())) }
		}
		h.copies = append(h.copies, placedCopy{region.Of(s.words), host})
		s.mu.Lock()
		for table, made := range s.byTable {
			h.maps[made.UnsafePointer()] = byTable[host(uintptr(table))]
		}
		s.mu.Unlock()
	}
	slices.SortFunc(h.copies, func(a, b placedCopy) int { return cmp.Compare(a.Start(), b.Start()) })
	for table, made := range m.maps {
		home, _ := h.address(table)
		h.maps[made.UnsafePointer()] = byTable[home]
	}
	return h
}

// address returns the host's address for one that the kernel has seen, and whether that is the launch's memory.
func (h *homecoming) address(p unsafe.Pointer) (unsafe.Pointer, bool) {
	if i := region.Search(h.copies, uintptr(p)); i < len(h.copies) && h.copies[i].Start() <= uintptr(p) {
		return h.copies[i].host(uintptr(p) - h.copies[i].Start()), true
	}
	i := region.Search(h.regions, uintptr(p))
	return p, i < len(h.regions) && h.regions[i].Start() <= uintptr(p)
}

// value returns a link as the host must have it. What it leads to is right after drain.
func (h *homecoming) value(link *args.Link, at unsafe.Pointer) args.Value {
	v, t := args.LoadValue(link.Kind, at), link.Type
	if v.Data == nil {
		return v
	}
	if link.Kind == reflect.Interface {
		t = dynamic.Word(dynamic.Held(t, at))
	}
	next := elements{t, v.Data, max(v.Cap, 1)}
	switch t.Kind() {
	case reflect.Map:
		if host := h.maps[v.Data]; host != nil {
			v.Data = host
			return v
		}
	case reflect.Pointer, reflect.Slice, reflect.String:
		home, known := h.address(v.Data)
		if v.Data = cmp.Or(home, v.Data); known || t.Kind() == reflect.String || t.Kind() == reflect.Slice && v.Cap == 0 || args.LinksOf(t.Elem()) == nil {
			return v
		}
	default:
		return v
	}
	if !h.seen[next] {
		h.seen[next], h.stack = true, append(h.stack, next)
	}
	return v
}

// mend makes a link right where it is, and reports whether that has changed it.
func (h *homecoming) mend(link *args.Link, at unsafe.Pointer) bool {
	v := h.value(link, at)
	if v == args.LoadValue(link.Kind, at) {
		return false
	}
	v.Store(at)
	return true
}

func (h *homecoming) mendAll(t reflect.Type, at unsafe.Pointer, n int) (changed bool) {
	links := args.LinksOf(t)
	for i := range uintptr(n) {
		for j := range links {
			changed = h.mend(&links[j], unsafe.Add(at, i*t.Size()+links[j].Offset)) || changed
		}
	}
	return changed
}

// drain mends the memory that the kernel has made.
func (h *homecoming) drain() {
	for len(h.stack) > 0 {
		e := h.stack[len(h.stack)-1]
		if h.stack = h.stack[:len(h.stack)-1]; e.typ.Kind() != reflect.Map {
			h.mendAll(e.typ.Elem(), e.at, e.n)
			continue
		}
		m := reflect.NewAt(e.typ, unsafe.Pointer(&e.at)).Elem()
		for _, old := range m.MapKeys() {
			key, value := reflect.New(e.typ.Key()), reflect.New(e.typ.Elem())
			if key.Elem().Set(old); !m.MapIndex(old).IsValid() { // no look-up finds a NaN
				continue
			}
			value.Elem().Set(m.MapIndex(old))
			newKey := h.mendAll(e.typ.Key(), key.UnsafePointer(), 1)
			if h.mendAll(e.typ.Elem(), value.UnsafePointer(), 1) || newKey {
				m.SetMapIndex(old, reflect.Value{})
				m.SetMapIndex(key.Elem(), value.Elem())
			}
		}
	}
}
