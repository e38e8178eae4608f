package ir

import "go/types"

// A Space is where an object is.
type Space uint8

// The spaces.
const (
	Private  Space = iota // an item's own
	Local                 // a group's
	Partials              // a launch's own, in which one of its passes leaves results for the next
	Heap                  // an item's own, in a buffer that all such objects share; a Claim gives its offset there
	Constant              // fixed at generation
	Global                // a node of the launch's arguments
	Tag                   // no memory: a dynamic type or a function
	Opaque                // a value of the host's that a device cannot follow
)

// An Object is a piece of memory, or something else that a Ref can name.
type Object struct {
	ID    int // never 0, which is nil
	Space Space
	Name  string
	Go    types.Type // of an element
	Elem  int64      // bytes in an element
	Count int64      // elements, at most; -1 while not known

	Data []byte            // Constant: a pointer's word holds its offset alone
	Refs map[int64]*Object // Constant: the object of the pointer at each offset

	Scratch bool // Local: it starts with no contents, and not with zeros

	IsResult bool // Heap: its claims are InResults, where other items may reach them

	Untyped bool // accesses of different types may touch the same bytes

	// HasOriginal says that it is a copy of host memory. A Global object may lie there, so their addresses may prove equal.
	HasOriginal bool

	Host     Host   // Global
	ReadOnly Reason // why a kernel may not write it, if so; for Opaque, why it may not read it
}

// Size returns the object's bytes.
func (o *Object) Size() int64 { return o.Elem * o.Count }

// A Host knows the Go memory behind a Global object.
type Host interface {
	// Follow returns the objects that a word may name, of a header that starts somewhere among these offsets.
	Follow(word *Header, at Offsets) []*Object

	// Lift returns a load at a constant offset in terms of the launch's inputs, or nil if it cannot. From the Frozen
	// stage on, neither method changes the description of memory.
	Lift(b *Builder, load *Value) *Value

	// Changes reports whether the kernel may store a header of that type here, under this name or another.
	Changes(word *Header) bool

	// Fixed reports whether the object is a copy made at the launch, which nothing can change.
	Fixed() bool

	// Direct reports whether the object is a single pointer, slice or string with a buffer of its own.
	Direct() bool
}

// Offsets are At plus any multiple of Step, which may be 0.
type Offsets struct{ At, Step int64 }

// Plus returns o with any multiple of step added.
func (o Offsets) Plus(step int64) Offsets {
	for a := max(step, -step); a != 0; {
		o.Step, a = a, o.Step%a
	}
	if o.Step != 0 {
		o.At = (o.At%o.Step + o.Step) % o.Step
	}
	return o
}

// Join returns the fewest offsets that include o's and p's.
func (o Offsets) Join(p Offsets) Offsets { return o.Plus(p.Step).Plus(o.At - p.At) }

// Meets reports whether o and p may share an offset.
func (o Offsets) Meets(p Offsets) bool {
	return Offsets{o.At - p.At, o.Step}.Plus(p.Step).At == 0
}

// An Area is a part of the buffer behind [Heap] objects.
type Area = int64

// The areas.
const (
	OnHeap    Area = iota // it lasts as long as the item
	OnStack               // it lasts until an Unwind
	InResults             // it lasts as long as the launch, and the host may get a copy
)

// ClaimAlignment is what the bytes of every Claim are a multiple of, and so its offset.
const ClaimAlignment = 16
