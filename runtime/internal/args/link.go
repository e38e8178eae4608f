package args

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/hashmap"
	"github.com/gokernel/gokernel/internal/region"
)

// A Link is a value in an element that a device cannot use as the host has it, and so loads from the headers buffer.
// Every walk knows a link by two methods: Follow and Mirror.
type Link struct {
	Offset uintptr
	Kind   reflect.Kind
	Type   reflect.Type
	To     *Node // of a pointer, slice or string
	Form   Form  // of any other kind
}

// A Form is a kind of link other than a pointer, slice or string. Many goroutines use it at once.
type Form interface {
	// Nodes returns those that Follow may give. They are in the arena.
	Nodes() []*Node

	// Follow returns what the value at that address refers to. It gives the same each time, so memory that it must
	// build comes from made. After an [Unknown], a walk goes on.
	Follow(at unsafe.Pointer, made *Made) (Target, error)

	// Mirror returns the device's form of the value. Pointer is that of t's address, and 0 if t has none.
	Mirror(t Target, pointer uint64) Words
}

// A Target is what a link refers to. Its Data is nil if that is no memory.
type Target struct {
	Node  *Node
	Data  unsafe.Pointer
	Len   int
	Spare int    // how many of those are a slice's spare capacity
	Tag   uint64 // for the link's Form, such as the number of a dynamic type
}

// Range returns the target's bytes.
func (t Target) Range() region.Range {
	if t.Data == nil {
		return region.Range{}
	}
	return region.Range{Ptr: t.Data, Size: uintptr(t.Len) * t.Node.Stride}
}

// Words are a link in the headers buffer. Those beyond the link's size are zero.
type Words struct{ First, Second, Third uint64 }

// A Header is a slice as Go lays it out. A string has the first two fields, and a pointer the first.
type Header struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// A bareHeader is the start of a slice or a string, as numbers.
type bareHeader struct{ address, len uintptr }

// Load reads a pointer, slice or string from the element at p. It gives a pointer the length 1 unless it is nil, and
// an empty string no address.
func (l *Link) Load(p unsafe.Pointer) Header {
	at := unsafe.Add(p, l.Offset)
	if l.Kind == reflect.Slice {
		return *(*Header)(at)
	}
	if l.Kind == reflect.String {
		if s := *(*string)(at); s != "" {
			return Header{unsafe.Pointer(unsafe.StringData(s)), len(s), len(s)}
		}
	} else if data := *(*unsafe.Pointer)(at); data != nil {
		return Header{data, 1, 1}
	}
	return Header{}
}

// plain reports whether Load gives all there is to know of the link.
func (l *Link) plain() bool { return l.Form == nil && !l.To.Roomy }

// Follow returns what the link in the element at p refers to.
func (l *Link) Follow(p unsafe.Pointer, made *Made) (Target, error) {
	if l.Form != nil {
		return l.Form.Follow(unsafe.Add(p, l.Offset), made)
	}
	h := l.Load(p)
	if l.To.Roomy {
		return made.roomy(l.To, h), nil
	}
	return Target{Node: l.To, Data: h.Data, Len: h.Len}, nil
}

// Peek is Follow for an element in a snapshot. The collector does not follow that, so the address of an empty target
// may have become free, and Peek gives another.
func (l *Link) Peek(p unsafe.Pointer, made *Made) (Target, error) {
	// The target of a Roomy node has a span unless it has no bytes at all.
	if l.Form != nil || l.To.Roomy && l.To.Stride > 0 && *(*int)(unsafe.Add(p, l.Offset+2*wordSize)) > 0 {
		return l.Follow(p, made)
	}
	t, at := Target{Node: l.To, Len: 1}, unsafe.Add(p, l.Offset)
	if l.Kind != reflect.Pointer {
		t.Len = *(*int)(unsafe.Add(at, wordSize))
	}
	if l.To.Roomy {
		room := *(*int)(unsafe.Add(at, 2*wordSize))
		t.Len, t.Spare = room, room-t.Len
	}
	switch address := *(*uintptr)(at); {
	case address == 0 || l.Kind == reflect.String && t.Len == 0:
		t.Len = 0
	case t.Len == 0 || l.To.Stride == 0:
		t.Data = unsafe.Pointer(l)
	default:
		t.Data = pointerTo(address)
	}
	return t, nil
}

// Mirror returns the device's form of the link, given where its target starts in its object.
func (l *Link) Mirror(t Target, offset int) (w Words) {
	if t.Data != nil {
		w.First = format.Pointer(t.Node.Object, int64(offset))
	}
	switch {
	case l.Form != nil:
		return l.Form.Mirror(t, w.First)
	case l.Kind == reflect.Slice:
		w.Second, w.Third = uint64(t.Len-t.Spare), uint64(t.Len)
	case l.Kind == reflect.String:
		w.Second = uint64(t.Len)
	}
	return w
}

// Words returns how many words the link takes.
func (l *Link) Words() int {
	switch l.Kind {
	case reflect.Slice:
		return 3
	case reflect.String, reflect.Interface:
		return 2
	default:
		return 1
	}
}

// Made is the host memory that is built to stand for other values, as a table does for a map. It lasts as long as the
// launch, pack or graph that needed it. The zero value is ready.
type Made struct {
	built sync.Map // of a value's address: a func() unsafe.Pointer

	// Ask, if set, comes in place of build, since another Made may have the value already.
	ask func(value unsafe.Pointer, build func() unsafe.Pointer) unsafe.Pointer

	clips *clips // nil unless some slice has Go's capacity, and some memory is kept

	noTables bool // Go's own code will read the maps, and nothing behind them matters to the launch
}

// Once returns the memory that stands for the value at that address. It calls build if there is none yet.
func (m *Made) Once(value unsafe.Pointer, build func() unsafe.Pointer) unsafe.Pointer {
	if p := m.find(value); p != nil {
		return p
	}
	m.built.LoadOrStore(value, sync.OnceValue(func() unsafe.Pointer {
		if m.ask != nil {
			return m.ask(value, build)
		}
		return build()
	}))
	return m.find(value)
}

func (m *Made) find(value unsafe.Pointer) unsafe.Pointer {
	get, _ := m.built.Load(value)
	if once, ok := get.(func() unsafe.Pointer); ok {
		return once()
	}
	return nil
}

// Table returns the [hashmap.Table] of the map of type t that is at that address, or nil for a nil map.
func (m *Made) Table(t reflect.Type, at unsafe.Pointer) unsafe.Pointer {
	value := *(*unsafe.Pointer)(at)
	if value == nil || m.noTables {
		return nil
	}
	if p := m.find(value); p != nil {
		return p
	}
	return m.Once(value, func() unsafe.Pointer { return hashmap.Of(reflect.NewAt(t, at).Elem()) })
}
