package args

import (
	"errors"
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/hashmap"
	"github.com/gokernel/gokernel/internal/region"
)

// Each allocation of a kernel's that a stored link leads to becomes one of Go's, so sharing, interior pointers and cycles
// stay. Its blueprint tells the collector where the pointers are, and its other words are copied at once. A pointer is
// filled in when some link's type shows what it is; one that none shows, no Go code can reach.

var errBadLink = errors.New("it has stored a pointer that leads to no memory of its type; its items may have raced to store it")

// A piece is one allocation of a kernel's.
type piece struct {
	*blueprint
	words []uint64 // in the device's form; whoever decodes a link clears its first word
	host  *atomic.Pointer[byte]
}

// memory returns the piece's memory, which many goroutines may ask for at once.
func (p piece) memory() unsafe.Pointer {
	if known := p.host.Load(); known != nil {
		return unsafe.Pointer(known)
	}
	var own unsafe.Pointer
	if p.pointers == nil {
		words := make([]uint64, len(p.words))
		copy(words, p.words)
		own = unsafe.Pointer(&words[0])
	} else {
		n := len(p.words) / len(p.pointers)
		if n == 1 {
			own = reflect.New(p.typ()).UnsafePointer()
		} else {
			own = reflect.MakeSlice(reflect.SliceOf(p.typ()), n, n).UnsafePointer()
		}
		for i := range n * len(p.pointers) {
			if !p.pointers[i%len(p.pointers)] {
				*(*uint64)(unsafe.Add(own, 8*i)) = p.words[i]
			}
		}
	}
	p.host.CompareAndSwap(nil, (*byte)(own))
	return unsafe.Pointer(p.host.Load())
}

// bytes returns the size of the piece's whole elements.
func (p piece) bytes() uintptr {
	if p.pointers == nil {
		return 8 * uintptr(len(p.words))
	}
	return 8 * uintptr(len(p.words)) / p.size * p.size
}

// A decoder is one worker of a harvest.
type decoder struct {
	*harvest
	maps      *madeMaps
	constants bool // it holds the catalogue's lock

	views []view
	edits []Edit
	_     [128]byte // keeps workers off each other's cache lines
}

// A view is elements of a piece whose links are yet to be decoded.
type view struct {
	piece
	links               []Link
	offset, end, stride uintptr
}

// nothing is where a pointer to no bytes leads.
var nothing = unsafe.Pointer(new(struct{}))

// value returns the link of type t that has those words on the device. It is complete after drain.
func (d *decoder) value(t reflect.Type, first uint64, rest []uint64) (v Value, err error) {
	ref := int(first >> format.OffsetBits)
	if v.Kind = t.Kind(); ref == 0 {
		return v, nil
	}
	switch v.Kind {
	case reflect.String:
		if v.Len = int(rest[0]); v.Len != 0 {
			v.Data, err = d.elements(first, reflect.TypeFor[byte](), rest[0])
		}
	case reflect.Slice:
		if rest[0] > rest[1] {
			return v, errBadLink
		}
		v.Len, v.Cap = int(rest[0]), int(rest[1])
		v.Data, err = d.elements(first, t.Elem(), rest[1])
	case reflect.Pointer:
		v.Data, err = d.elements(first, t.Elem(), 1)
	case reflect.Map:
		v.Data, err = d.mapOf(t, first)
	case reflect.Func:
		v.Data, err = d.Layout.function(ref)
	case reflect.Interface:
		h, err := d.Layout.held(t, ref)
		if err != nil {
			return v, err
		}
		second, err := d.value(h.word, rest[0], nil)
		v.Type, v.Data = h.first, second.Data
		return v, err
	default:
		err = errBadLink
	}
	return v, err
}

// elements returns the address of the n elements of type t to which a device's pointer leads.
func (d *decoder) elements(pointer uint64, t reflect.Type, n uint64) (unsafe.Pointer, error) {
	if n == 0 || t.Size() == 0 {
		return nothing, nil
	}
	if n > format.MaxLength/uint64(t.Size()) {
		return nil, errBadLink
	}
	ref, offset, size := int(pointer>>format.OffsetBits), uintptr(pointer%format.MaxLength), uintptr(n)*t.Size()
	c := d.Layout.tags.catalogue
	if b := c.results[ref]; b != nil {
		if p, within, ok := d.result(b, offset); ok {
			return d.enter(p, within, size, t)
		}
	} else if own := c.constants[ref]; own != nil {
		return d.constant(own, offset, size, t)
	} else if 1 < ref && ref <= len(d.Layout.Nodes) {
		if p := d.hostMemory(&d.Layout.Nodes[ref-1], offset, size); p != nil {
			return p, nil
		}
	}
	return nil, errBadLink
}

// enter returns the address of some elements of type t in a piece, and leaves their links to drain.
func (d *decoder) enter(p piece, offset, size uintptr, t reflect.Type) (unsafe.Pointer, error) {
	if offset+size > p.bytes() {
		return nil, errBadLink
	}
	if t.Kind() > reflect.Complex128 {
		if links := LinksOf(t); links != nil {
			d.views = append(d.views, view{p, links, offset, offset + size, t.Size()})
		}
	}
	return unsafe.Add(p.memory(), offset), nil
}

// drain decodes the links of all the views.
func (d *decoder) drain() error {
	for len(d.views) > 0 {
		v := d.views[len(d.views)-1]
		d.views = d.views[:len(d.views)-1]
		for ; v.offset < v.end; v.offset += v.stride {
			for i := range v.links {
				if err := d.fill(v.piece, v.offset+v.links[i].Offset, &v.links[i]); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// fill decodes the link at an offset of a piece, unless that is done.
func (d *decoder) fill(p piece, offset uintptr, link *Link) error {
	words := p.words[offset/8:][:link.Words()]
	first := atomic.SwapUint64(&words[0], 0)
	if first>>format.OffsetBits == 0 {
		return nil
	}
	v, err := d.value(link.Type, first, words[1:])
	if err != nil {
		return err
	}
	set := func(offset uintptr, pointer unsafe.Pointer) {
		if p.pointers != nil && p.pointers[offset%p.size/8] {
			*(*unsafe.Pointer)(unsafe.Add(p.memory(), offset)) = pointer
		} else if pointer != nil {
			err = errBadLink
		}
	}
	if link.Kind == reflect.Interface {
		set(offset, v.Type)
		offset += 8
	}
	set(offset, v.Data)
	return err
}

// constant is elements for those in a constant.
func (d *decoder) constant(c *constant, offset, size uintptr, t reflect.Type) (p unsafe.Pointer, err error) {
	if i := region.Search(c.originals, offset); i < len(c.originals) && c.originals[i].offset <= offset && offset+size <= c.originals[i].End() {
		return unsafe.Add(c.originals[i].host.Ptr, offset-c.originals[i].offset), nil
	}
	if d.constants || c.pointers == nil {
		return d.enter(c.piece, offset, size, t)
	}
	return d.inConstants(func(d *decoder) (unsafe.Pointer, error) { return d.enter(c.piece, offset, size, t) })
}

// inConstants completes what decode starts before another launch can see it.
func (d *decoder) inConstants(decode func(*decoder) (unsafe.Pointer, error)) (p unsafe.Pointer, _ error) {
	c := d.Layout.tags.catalogue
	c.mu.Lock()
	defer c.mu.Unlock()
	own := &decoder{harvest: d.harvest, maps: &c.maps, constants: true}
	if c.err == nil {
		p, c.err = decode(own)
	}
	if c.err == nil {
		c.err = own.drain()
	}
	if c.err == nil {
		c.maps.fill()
	}
	return p, c.err
}

// mapOf returns the map of type t whose table a device's pointer leads to.
func (d *decoder) mapOf(t reflect.Type, pointer uint64) (unsafe.Pointer, error) {
	ref := int(pointer >> format.OffsetBits)
	if d.Layout.tags.catalogue.constants[ref] != nil && !d.constants {
		return d.inConstants(func(d *decoder) (unsafe.Pointer, error) { return d.mapOf(t, pointer) })
	}
	table, err := d.elements(pointer, hashmap.TypeOf(t), 1)
	switch {
	case err != nil:
		return nil, err
	case ref > len(d.Layout.Nodes):
		return d.maps.of(t, table), nil
	case d.hostMaps()[table] == nil:
		return nil, errBadLink
	}
	return d.hostMaps()[table], nil
}

// madeMaps are Go's maps for a kernel's own tables. They get their entries last, since a key's hash depends on what
// it leads to.
type madeMaps struct {
	mu      sync.Mutex
	byTable map[unsafe.Pointer]reflect.Value
	empty   []unsafe.Pointer
}

func (m *madeMaps) of(t reflect.Type, table unsafe.Pointer) unsafe.Pointer {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byTable == nil {
		m.byTable = map[unsafe.Pointer]reflect.Value{}
	}
	if !m.byTable[table].IsValid() {
		m.byTable[table], m.empty = reflect.MakeMap(t), append(m.empty, table)
	}
	return m.byTable[table].UnsafePointer()
}

func (m *madeMaps) fill() {
	_ = InParallel(len(m.empty), func(i int) error { // nothing fails
		hashmap.Fill(m.byTable[m.empty[i]], m.empty[i])
		return nil
	})
	m.empty = nil
}
