package interp

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A register holds a Ref as the object's number and, above that, the number of an instance. It holds a Ptr as a Ref
// above an offset.
const (
	objectBits   = 20
	objectMask   = 1<<objectBits - 1
	offsetBits   = 28
	maxBytes     = 1 << offsetBits
	maxInstances = 1<<(64-offsetBits-objectBits) - 1
)

func pack(ref, offset int64) int64 { return ref<<offsetBits | offset }

// A store is a thread's private memory, or a group's local memory.
type store struct {
	places    []place // by object
	instances []instance
	pool      []*cells
	used      int
}

// A place is where an object is when it is named directly.
type place struct {
	*cells
	latest   int64 // instance
	elements int64 // that the last Alloc or Reserve asked for
}

// An instance is what one Alloc or Snapshot made.
type instance struct {
	*cells
	size int64 // -1 if it has no limit
}

// Cells are bytes and their taints. They grow as they are written.
type cells struct{ data, taints []byte }

func (s *store) reset(objects int) {
	s.places = slices.Grow(s.places[:0], objects)[:objects]
	clear(s.places)
	s.instances, s.used = s.instances[:0], 0
}

func (s *store) fresh() *cells {
	if s.used == len(s.pool) {
		s.pool = append(s.pool, new(cells))
	}
	c := s.pool[s.used]
	s.used++
	c.data, c.taints = c.data[:0], c.taints[:0]
	return c
}

func (s *store) place(object int64) *place {
	p := &s.places[object]
	if p.cells == nil {
		p.cells = s.fresh()
	}
	return p
}

func (c *cells) grow(size int64, with taint) {
	if size > maxBytes/16 {
		giveUp("an allocation that is too large")
	}
	for int64(len(c.data)) < size {
		c.data, c.taints = append(c.data, 0), append(c.taints, with)
	}
}

// allocate begins an instance with n elements.
func (t *thread) allocate(in *instruction, n int64) int64 {
	o, s := &t.objects[in.n], &t.private
	if n < 0 {
		t.trap(in, "it allocates %d elements", n)
	}
	if len(s.instances) == maxInstances || o.Elem > 0 && n > maxBytes/o.Elem {
		giveUp("an allocation that is too large")
	}
	// The lowering may fill an instance before its Alloc, and names the object to do so.
	p := s.place(in.n)
	made := instance{p.cells, n * o.Elem}
	if o.spacious {
		made.size = -1
	}
	if !o.named {
		p.cells = nil
	}
	s.instances = append(s.instances, made)
	p.latest, p.elements = int64(len(s.instances)), n
	return p.latest<<objectBits | in.n
}

func (t *thread) reserve(in *instruction, n int64) {
	if o := &t.objects[in.n]; o.size >= 0 && o.Elem > 0 && n > o.size/o.Elem {
		t.trap(in, "%s needs %d elements, and has room for %d", o.Name, n, o.size/o.Elem)
	}
	t.private.places[in.n].elements = n
}

// capacity looks ahead to the size that a later pass gives the object, so that all stages agree.
func (t *thread) capacity(ref int64) int64 {
	return max(t.private.places[ref&objectMask].elements, t.object(ref).Count)
}

func (t *thread) snapshot(in *instruction, source, offset, n int64) int64 {
	size := n * t.objects[in.n].Elem
	if n < 0 || size == 0 {
		return t.allocate(in, n)
	}
	var copied cells
	copied.grow(size, 0)
	switch o := t.follow(in, source); o.Space {
	case ir.Global:
		t.copyArgument(in, o, offset, copied.data)
	case ir.Constant:
		copy(copied.data, t.constant(in, o, offset, size))
	default:
		c, at := t.cells(in, o, source, offset, size)
		copy(copied.data, c.data[at:])
		copy(copied.taints, c.taints[at:])
	}
	t.Steps += size / 8
	ref := t.allocate(in, n)
	*t.private.instances[ref>>objectBits-1].cells = copied
	return ref
}

// cells returns the private or local memory that ref names, which has size bytes at that offset, and where they are.
func (t *thread) cells(in *instruction, o *binding, ref, offset, size int64) (*cells, int64) {
	var c *cells
	limit, unwritten := o.size, undefined
	switch number := ref >> objectBits; {
	case o.claimed:
		return t.claimed(in, o, offset, size)
	case o.Space == ir.Local:
		if c = t.local.place(ref).cells; !o.Scratch {
			unwritten = 0
		}
	case o.Space == ir.Partials:
		c = t.partials.place(ref).cells
	case number == 0:
		c = t.private.place(ref).cells
	default:
		t.current(in, o, ref)
		c, limit = t.private.instances[number-1].cells, t.private.instances[number-1].size
	}
	if offset < 0 || offset > maxBytes || limit >= 0 && offset+size > limit {
		t.outside(in, o, offset, size)
	}
	if offset+size > int64(len(c.data)) {
		c.grow(offset+size, unwritten)
	}
	return c, offset
}

// current traps if ref names an instance whose place another has taken.
func (t *thread) current(in *instruction, o *binding, ref int64) {
	if number := ref >> objectBits; t.launch.OnePlace && o.Elem > 0 && number != 0 && number != t.private.places[ref&objectMask].latest {
		t.trap(in, "it uses a stale instance of %s, whose place a later one has taken", o.Name)
	}
}
