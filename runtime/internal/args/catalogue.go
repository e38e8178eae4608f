package args

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/dynamic"
	"github.com/gokernel/gokernel/internal/region"
)

// A catalogue is what a kernel's stored pointers may name, other than its nodes. All its launches share it.
type catalogue struct {
	results   map[int]*blueprint // by Ref
	constants map[int]*constant
	originals []format.Original
	located   sync.Once

	types     sync.Map // of a heldKey: a *held
	functions sync.Map // of a Ref: a function value of the host's that has had it

	// The constants become Go's memory as launches reach their parts, and then stay.
	mu   sync.Mutex
	maps madeMaps
	err  error // that has left them incomplete
}

// A blueprint is an element of memory that a kernel has made.
type blueprint struct {
	size     uintptr
	pointers []bool              // by word; nil if it has none
	typ      func() reflect.Type // with those pointers, if it has any
}

// A constant is a piece that every launch has.
type constant struct {
	piece
	host      atomic.Pointer[byte]
	originals []original // by offset
}

// An original is the host's memory that a constant stands for, from an offset on.
type original struct {
	offset uintptr
	host   region.Range
}

func (o original) End() uintptr { return o.offset + o.host.Size }

func newCatalogue(k *format.Kernel) *catalogue {
	c := &catalogue{results: map[int]*blueprint{}, constants: map[int]*constant{}, originals: k.Originals}
	for _, r := range k.Results {
		c.results[r.Ref] = newBlueprint(r.Element)
	}
	for _, described := range k.Constants {
		own := &constant{piece: piece{blueprint: newBlueprint(described.Element), words: make([]uint64, (described.Size+7)/8)}}
		copy(region.Of(own.words).Bytes(), described.Data)
		own.piece.host, c.constants[described.Ref] = &own.host, own
	}
	return c
}

func newBlueprint(e format.Element) *blueprint {
	b := &blueprint{size: uintptr(e.Size)}
	if len(e.Pointers) == 0 {
		return b
	}
	b.pointers = make([]bool, (e.Size+7)/8)
	b.size = 8 * uintptr(len(b.pointers))
	for run := range slices.Chunk(e.Pointers, 2) {
		for i := range run[1] {
			b.pointers[run[0]+i] = true
		}
	}
	b.typ = sync.OnceValue(func() reflect.Type {
		var fields []reflect.StructField
		for rest := b.pointers; len(rest) > 0; {
			n, word := slices.Index(rest, !rest[0]), reflect.TypeFor[uint64]()
			if n < 0 {
				n = len(rest)
			}
			if rest[0] {
				word = reflect.TypeFor[unsafe.Pointer]()
			}
			fields, rest = append(fields, reflect.StructField{Name: fmt.Sprint("F", len(fields)), Type: reflect.ArrayOf(n, word)}), rest[n:]
		}
		return reflect.StructOf(fields)
	})
	return b
}

// FindOriginals follows the variables that the launcher assumes, which must have their initial values. Only the first
// call does anything.
func (l *Layout) FindOriginals(variable func(int) unsafe.Pointer) {
	c := l.tags.catalogue
	c.located.Do(func() {
		starts := make([]unsafe.Pointer, len(c.originals))
		for i, o := range c.originals {
			if o.Variable > 0 {
				starts[i] = variable(o.Variable - 1)
			} else if starts[o.From] != nil {
				if p := *(*unsafe.Pointer)(unsafe.Add(starts[o.From], o.At)); p != nil {
					starts[i] = unsafe.Add(p, -o.Back)
				}
			}
			if own := c.constants[o.Ref]; own != nil && starts[i] != nil {
				own.originals = append(own.originals, original{uintptr(o.Offset), region.Range{Ptr: starts[i], Size: uintptr(o.Size)}})
			}
		}
		for _, own := range c.constants {
			slices.SortFunc(own.originals, func(a, b original) int { return cmp.Compare(a.offset, b.offset) })
		}
	})
}

type heldKey struct {
	iface reflect.Type
	ref   int
}

// A held is a dynamic type, as one type of interface holds it.
type held struct {
	first unsafe.Pointer // word
	word  reflect.Type   // of the second
}

// held returns the dynamic type that has a Ref.
func (l *Layout) held(iface reflect.Type, ref int) (*held, error) {
	c, key := l.tags.catalogue, heldKey{iface, ref}
	known, _ := c.types.Load(key)
	if h, ok := known.(*held); ok {
		return h, nil
	}
	number := slices.IndexFunc(l.tags.described, func(tag format.Tag) bool { return tag.Ref == ref && tag.Shape != "" })
	if number < 0 {
		return nil, errBadLink
	}
	tag, t := l.tags.described[number], l.types[number]
	if t == nil {
		t = dynamic.Find(tag.Name, l.tags.own)
	}
	if t == nil {
		return nil, fmt.Errorf("it has stored a value of type %s, which the program cannot find by that name; "+
			"declare the type at the top level of the kernel's package", tag.Name)
	}
	shaped := t
	if t.Kind() == reflect.Pointer {
		shaped = t.Elem()
	}
	if dynamic.Shape(shaped) != tag.Shape || !t.Implements(iface) {
		return nil, fmt.Errorf("it has stored a value of type %v, which has changed; run go generate", t)
	}
	v := reflect.New(iface)
	v.Elem().Set(reflect.Zero(t))
	h := &held{*(*unsafe.Pointer)(v.UnsafePointer()), dynamic.Word(t)}
	c.types.Store(key, h)
	return h, nil
}

// function returns the function value that has a Ref.
func (l *Layout) function(ref int) (unsafe.Pointer, error) {
	known, _ := l.tags.catalogue.functions.Load(ref)
	if fn, ok := known.(unsafe.Pointer); ok {
		return fn, nil
	}
	number := slices.IndexFunc(l.tags.described, func(tag format.Tag) bool { return tag.Ref == ref && tag.Func })
	if number < 0 {
		return nil, errBadLink
	}
	return nil, fmt.Errorf("it has stored the function %s, and can store only those that a launch has brought; store a number that stands for it",
		ownPath.ReplaceAllString(l.tags.described[number].Name, "$1"))
}
